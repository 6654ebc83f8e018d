// Package history follows the cost of a start through a repository's commits, without checking any out.
package history

import (
	"cmp"
	"context"
	"fmt"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/git"
	"rulekeeper/internal/rules"
)

// Read measures the committed start files of a project's launch folder along HEAD's first parents.
// It calls progress after each commit.
func Read(ctx context.Context, project *rules.Project, progress func(commits int, date string)) (*History, error) {
	if project.GitDir == "" {
		return nil, fmt.Errorf("history needs git, and %s is not in a repository", project.Launch)
	}
	exists, shallow, err := git.Head(ctx, project.Checkout)
	if err != nil {
		return nil, fmt.Errorf("history needs git: %w", err)
	}
	if !exists {
		return &History{}, nil
	}
	tree, err := git.OpenSnapshot(ctx, project.Checkout, rules.MaxFileSize)
	if err != nil {
		return nil, err
	}
	defer tree.Close()

	// With one memo for all commits, a load parses only the files that have changed.
	options := rules.Options{Source: tree, View: rules.Repository, Memo: &cache.Memo{}, Tokenizer: project.Tokenizer}
	tally := newTally(shallow)
	err = git.Log(ctx, project.Checkout, func(commit git.Commit) error {
		if tree.Apply(commit.Changes) || tally.Commits == 0 {
			loaded, err := rules.Load(rules.Place{Launch: project.Launch}, options)
			if err := cmp.Or(tree.Err(), err); err != nil {
				return fmt.Errorf("commit %s: %w", short(commit.ID), err)
			}
			tally.measure(commit, loaded)
		}
		tally.pass(commit)
		progress(tally.Commits, commit.Date)
		return nil
	})
	return tally.finish(), err
}

func short(id string) string { return id[:min(len(id), 8)] }
