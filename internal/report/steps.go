package report

import (
	"rulekeeper/internal/workspace"
)

// Step is a command that makes the start cheaper.
type Step struct {
	Tokens  int    `json:"tokens"`
	Path    string `json:"path"`
	What    string `json:"what"`
	Command string `json:"command"`
}

func bestSteps(*workspace.Workspace, []Section, string) []Step { return []Step{} }
