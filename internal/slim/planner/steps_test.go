package planner

import (
	"fmt"
	"testing"
)

func TestStepsAreNotParted(t *testing.T) {
	for _, c := range []struct {
		head, first, second string
		apart               bool
	}{
		{head: "Adding a feature", first: "1. Plan", second: "2. Send"},
		{head: "A feature\n\nDo all steps in order.", first: "Plan", second: "Send"},
		{head: "A feature", first: "Phase A", second: "Phase B"},
		{head: "A feature", first: "第一步", second: "第二步"},
		{head: "A feature", first: "ステップ1", second: "ステップ2"},
		{head: "A feature", first: "First: plan", second: "Then:"},
		{head: "Setup", first: "1. Plan", second: "2. Send"},
		{head: "A feature", first: "Step 01", second: "Step 02"},
		{head: "A feature", first: "步骤一", second: "步骤二"},
		{head: "Parts", first: "1. `tools/`", second: "2. Letters", apart: true},
		{head: "Parts", first: "Desk", second: "Letters", apart: true},
		{head: "Parts\n" + story(30), first: "1. Desk", second: "2. Letters", apart: true},
	} {
		project := files{"CLAUDE.md": top + "## About\n" + story(25) +
			fmt.Sprintf("## %s\n\n### %s\n\nFIRST\n\n### %s `src/mail/`\n\nSECOND\n", c.head, c.first, c.second) + story(60)}
		plan := propose(t, open(t, project), 0)
		if apart := fate(t, plan, project, "FIRST").To != fate(t, plan, project, "SECOND").To; apart != c.apart {
			t.Errorf("%+v: got apart = %t", c, apart)
		}
	}
}
