// Package history follows the cost of a start through a repository's commits, without checking any out.
package history

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"strings"

	"rulekeeper/internal/git"
	"rulekeeper/internal/rules"
)

// By how many commits the log, and the fetching of changed files, may be ahead of the measuring.
const (
	logAhead   = 8192
	fetchAhead = 32
)

// Read measures the committed start files of a project's launch folder along HEAD's first parents.
// It calls progress after each commit.
func Read(ctx context.Context, project *rules.Project, progress func(commits int, date string)) (*History, error) {
	if project.GitDir == "" {
		return nil, fmt.Errorf("history needs git, and %s is not in a repository", project.Launch)
	}
	state, err := git.Output(ctx, project.Root, "", "rev-parse", "--is-shallow-repository", "--verify", "--quiet", "HEAD")
	if unborn, ok := errors.AsType[*exec.ExitError](err); ok && unborn.ExitCode() == 1 {
		return newTally(false).finish(), nil
	}
	if err != nil {
		return nil, fmt.Errorf("history needs git: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	objects, err := openStore(ctx, project.Root)
	if err != nil {
		return nil, err
	}
	defer objects.close()

	commits, logged := make(chan commit, logAhead), make(chan error, 1)
	go func() {
		logged <- readLog(ctx, project.Root, commits)
		close(commits)
	}()
	model, tally := newFollower(project, objects), newTally(strings.HasPrefix(state, "true"))
	for next := range announced(commits, model.tree.expect) {
		changed, err := model.advance(next)
		if err != nil {
			return nil, fmt.Errorf("commit %s: %w", short(next.id), err)
		}
		if changed {
			tally.measure(next, model.project)
		}
		tally.pass(next)
		progress(tally.Commits, next.date)
	}
	return tally.finish(), <-logged
}

// announced yields the commits, each some time after it was given to announce.
func announced(commits <-chan commit, announce func(commit)) iter.Seq[commit] {
	return func(yield func(commit) bool) {
		var queue []commit
		for open := true; open || len(queue) > 0; {
			var next commit
			if next, open = <-commits; open {
				announce(next)
				queue = append(queue, next)
			}
			if len(queue) > fetchAhead || !open && len(queue) > 0 {
				if !yield(queue[0]) {
					return
				}
				queue = queue[1:]
			}
		}
	}
}

func short(id string) string { return id[:min(len(id), 8)] }
