package watch

import (
	"testing"

	"rulekeeper/internal/cache/cachetest"
)

func TestEveryFieldIsStored(t *testing.T) {
	cachetest.RoundTrip(t, (*Snapshot).Fields)
	cachetest.RoundTrip(t, (*fileStates).fields)
}
