// Package history follows the cost of a start through a repository's commits, without checking any out.
package history

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/repo"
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
	state, err := repo.Output(ctx, project.Root, "", "rev-parse", "--is-shallow-repository", "--verify", "--quiet", "HEAD")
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
	tree, tally := newSnapshot(project.Root, objects), newTally(strings.HasPrefix(state, "true"))
	options := rules.Options{Source: tree, Memo: &cache.Memo{}, Tokenizer: project.Tokenizer}
	for next := range announced(commits, tree.expect) {
		for _, change := range next.changes {
			tree.apply(change)
		}
		if tree.stale {
			clear(tree.asked)
			then, err := rules.Load(rules.Place{Launch: project.Launch}, options)
			if err = errors.Join(err, tree.err); err != nil {
				return nil, fmt.Errorf("commit %s: %w", short(next.id), err)
			}
			tree.stale = false
			tally.measure(next, then)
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
