package doctor

import (
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/install"
	"rulekeeper/internal/rules/settings"
)

// Report is the diagnosis.
type Report struct {
	Healthy       bool           `json:"healthy"`
	Registrations []Registration `json:"registrations"`
	Problems      []string       `json:"problems"` // Each of these makes it unhealthy.
	Notes         []string       `json:"notes"`
}

// Registration is one command in one file, and what came back when it was run.
type Registration struct {
	Scope   settings.Scope `json:"scope"`
	Path    string         `json:"path"`
	Events  []string       `json:"events"`
	Command string         `json:"command"`
	Args    []string       `json:"args"`
	Warning string         `json:"warning,omitempty"`
}

// Draw writes the report for a person.
func (r Report) Draw(page *display.Page) {
	shown := false
	for _, found := range r.Registrations {
		page.Linef("Registered in %s (%s)", found.Path, found.Scope)
		page.Linef("  events:  %s", strings.Join(found.Events, ", "))
		page.Linef("  command: %s", install.Handler{Command: found.Command, Args: found.Args})
		page.Blank()
		if found.Warning != "" && !shown {
			shown = true
			page.Linef("As a test, it was told of a broken rule in a scratch project. It warned:")
			for line := range strings.SplitSeq(strings.TrimSpace(found.Warning), "\n") {
				page.Linef("  %s", line)
			}
			page.Blank()
		}
	}
	for _, note := range r.Notes {
		page.Linef("note: %s", note)
	}
	for _, problem := range r.Problems {
		page.Linef("problem: %s", problem)
	}
	if r.Healthy {
		page.Linef("rulekeeper is healthy. Claude Code runs it from its next start.")
	}
}
