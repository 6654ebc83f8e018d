// Package e2e tests rulekeeper as users meet it: installed, and run by the real Claude Code.
package e2e

import (
	"testing"

	"rulekeeper/internal/hosttest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }
