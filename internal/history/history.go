// Package history follows the cost of a start through a repository's commits, without checking any out.
package history

import (
	"context"
	"fmt"

	"rulekeeper/internal/git"
	"rulekeeper/internal/rules"
)

// fetchAhead is by how many commits git may be ahead of the measuring, so that neither waits for the other.
const fetchAhead = 32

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

	follower := &follower{
		Snapshot: tree, project: project, aside: map[string]bool{}, texts: map[uint64]bool{}, reached: map[string]bool{},
	}
	tally := &tally{History: History{Shallow: shallow}, files: map[string]*File{}, months: map[string]int{}}
	var queue []git.Commit
	measureAllBut := func(ahead int) error {
		for ; len(queue) > ahead; queue = queue[1:] {
			commit := queue[0]
			loaded, before, err := follower.advance(commit)
			if err != nil {
				return fmt.Errorf("commit %s: %w", short(commit.ID), err)
			}
			if loaded != nil {
				tally.measure(commit, loaded, before)
			}
			tally.count(commit)
			progress(tally.Commits, commit.Date)
		}
		return nil
	}
	err = git.Log(ctx, project.Checkout, func(commit git.Commit) error {
		tree.Expect(commit.Changes)
		queue = append(queue, commit)
		return measureAllBut(fetchAhead)
	})
	if err == nil {
		err = measureAllBut(0)
	}
	return tally.finish(), err
}

func short(id string) string { return id[:min(len(id), 8)] }
