package cli

import (
	"context"
	"errors"
	"runtime/debug"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// open reads the project for a launch in dir. Unlike the hook, a command refuses a faulty configuration.
func open(dir string) (*workspace.Workspace, error) {
	place, err := rules.Locate(dir)
	if err != nil {
		return nil, err
	}
	opened, err := workspace.Open(place, checks.IDs()...)
	opened.FindMisnamed()
	return opened, errors.Join(err, configFaults(opened))
}

// collectSooner is for the planner. Most of what it allocates is garbage at once, and fresh memory is slow.
func collectSooner() { debug.SetGCPercent(200) }

// openListed opens the project while git lists its files.
func openListed(ctx context.Context, dir string) (*workspace.Workspace, lint.Lister, error) {
	// A run is short and keeps most of what it allocates, so collecting early only costs time. The limit is soft:
	// past it the collector runs as often as it must.
	debug.SetGCPercent(1600)
	debug.SetMemoryLimit(200 << 20)
	place, err := rules.Locate(dir)
	if err != nil {
		return nil, nil, err
	}
	listing := lint.StartListing(ctx, place.FindCheckout())
	project, err := open(dir)
	return project, listing, err
}

// openForVerdict is openListed with the configuration of the repository alone, so that every clone is judged alike.
// Where a file outside the repository is named, the user's configuration counts too.
func openForVerdict(ctx context.Context, dir string, named ...string) (*workspace.Workspace, lint.Lister, error) {
	opened, listing, err := openListed(ctx, dir)
	if opened == nil {
		return nil, nil, err
	}
	for _, name := range named {
		real, _ := opened.Resolve(opened.Abs(name))
		if !opened.InRepository(real) || opened.InRepository(opened.ConfigDir) && fsys.Holds(opened.ConfigDir, real) {
			return opened, listing, err
		}
	}
	if len(named) == 0 { // Git leaves a core idle meanwhile.
		go func() { lint.ParseMarkdown(opened.Files(), opened.Skills()) }()
	}
	opened.PrepareShared(ctx)
	// What went wrong so far may lie in the user's own files. If not, it comes up again.
	listed, err := listing()
	if err != nil {
		return nil, nil, err
	}
	team, err := opened.WithSharedConfig(ctx, listed, checks.IDs())
	return team, listing, errors.Join(err, configFaults(team))
}

func configFaults(opened *workspace.Workspace) (err error) {
	for _, problem := range opened.Problems {
		problem.Path = opened.Show(problem.Path)
		err = errors.Join(err, problem)
	}
	return err
}
