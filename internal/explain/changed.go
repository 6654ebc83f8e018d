package explain

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/git"
	"rulekeeper/internal/rules"
)

// Changed lists the files beneath the launch folder that have changed since the work left ref, untracked ones
// included. A range such as v1..v2 means what it does to git diff, and leaves the working tree out.
func Changed(ctx context.Context, project *rules.Project, ref string) ([]string, error) {
	if project.GitDir == "" {
		return nil, fmt.Errorf("--diff needs git, and %s is not in a repository", project.Launch)
	}
	ask := func(args ...string) (string, error) {
		out, err := git.Output(ctx, project.Launch, "", args...)
		return strings.TrimSpace(out), err
	}
	isRange := strings.Contains(ref, "..")
	if !isRange {
		if _, err := ask("rev-parse", "--git-dir"); err != nil {
			return nil, err
		}
		commit, err := ask("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
		if err != nil && ref != "HEAD" {
			return nil, fmt.Errorf("--diff: git knows no commit %q", ref)
		}
		if err != nil { // before the first commit, compare with the empty tree
			if ref, err = ask("hash-object", "-t", "tree", "--stdin"); err != nil {
				return nil, err
			}
		} else if ref, err = ask("merge-base", commit, "HEAD"); err != nil {
			ref = commit // the two share no history
		}
	}
	names, err := git.Paths(ctx, project.Launch, "",
		"diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--relative", "--end-of-options", ref, "--")
	if err == nil && !isRange {
		var untracked []string
		untracked, err = git.Paths(ctx, project.Launch, "", "ls-files", "-z", "--others", "--exclude-standard")
		names = append(names, untracked...)
	}
	for i, name := range names {
		names[i] = filepath.Join(project.Launch, name)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
