package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Changed lists the files that have changed since the work left ref, untracked ones included, sorted and relative to
// the root. A range such as v1..v2 means what it does to git diff, and leaves the working tree out.
func Changed(ctx context.Context, checkout Checkout, ref string) ([]string, error) {
	if strings.Contains(ref, "..") {
		return diffNames("--end-of-options", ref, "--").list(ctx, checkout)
	}
	base, err := forkPoint(ctx, checkout, ref)
	if err != nil {
		return nil, err
	}
	return changedSince(ctx, checkout, base)
}

func diffNames(args ...string) query {
	return ask(append([]string{"diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--no-relative"}, args...)...)
}

func changedSince(ctx context.Context, checkout Checkout, base string) ([]string, error) {
	// Against the working tree, git diff would write the index. So git status answers for that part.
	staged, err := diffNames("--cached", base, "--").list(ctx, checkout)
	if err != nil {
		return nil, err
	}
	unstaged, err := unstagedFiles(ctx, checkout)
	return slices.Compact(slices.Sorted(slices.Values(append(staged, unstaged...)))), err
}

// forkPoint returns the last commit that HEAD shares with ref. Before the first commit, that is the empty tree.
func forkPoint(ctx context.Context, checkout Checkout, ref string) (string, error) {
	commit, err := ask("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}").line(ctx, checkout)
	switch {
	case foundNothing(err) && ref == "HEAD":
		return ask("hash-object", "-t", "tree", "--stdin").line(ctx, checkout)
	case foundNothing(err) && strings.Contains(ref, ".."):
		return "", fmt.Errorf("%q is a range; name only the commit to compare with", ref)
	case foundNothing(err):
		return "", fmt.Errorf("git knows no commit %q; in a shallow clone, fetch it first", ref)
	case err != nil:
		return "", err
	}
	if shared, err := ask("merge-base", commit, "HEAD").line(ctx, checkout); err == nil {
		return shared, nil
	}
	return commit, nil // The two share no history.
}

func unstagedFiles(ctx context.Context, checkout Checkout) ([]string, error) {
	// To compare a file, git would run its clean filter, which is any program that the settings name.
	filters, err := ask("config", "-z", "--name-only", "--get-regexp", `^filter\.`).list(ctx, checkout)
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	status := ask("status", "-z", "--porcelain", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	status.env = []string{"RULEKEEPER_EMPTY="}
	for _, key := range filters {
		status.options = append(status.options, "--config-env="+key+"=RULEKEEPER_EMPTY")
	}
	entries, err := status.list(ctx, checkout)
	var names []string
	for _, entry := range entries {
		if entry[1] != ' ' {
			names = append(names, strings.TrimSuffix(entry[len("XY "):], "/"))
		}
	}
	return names, err
}
