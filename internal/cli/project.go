package cli

import (
	"errors"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// open reads the project for a launch in dir. Unlike the hook, a command refuses a faulty configuration.
func open(dir string) (*workspace.Workspace, error) {
	place, err := rules.Locate(dir)
	if err != nil {
		return nil, err
	}
	opened, err := workspace.Open(place, "", checks.IDs()...)
	opened.FindMisnamed()
	for _, problem := range opened.Problems {
		problem.Path = place.Show(problem.Path)
		err = errors.Join(err, problem)
	}
	return opened, err
}
