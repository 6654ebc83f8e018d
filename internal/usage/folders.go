package usage

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
)

// checkouts are the working trees whose conversations count: the launch folder's, and those that were made from it.
type checkouts struct {
	*rules.Project
	linked []string // git's other worktrees
}

func findCheckouts(ctx context.Context, project *rules.Project) (checkouts, error) {
	found := checkouts{Project: project}
	if project.GitDir == "" || project.Root != project.Main {
		return found, nil
	}
	linked, err := git.Worktrees(ctx, project.Checkout)
	// The longest comes first, because one may lie in another.
	found.linked = order.Sorted(slices.Values(linked), func(a, b string) int { return len(b) - len(a) })
	return found, err
}

// original returns the path in the launch folder's own working tree that stands for a path in one made from it.
func (c checkouts) original(path string) string {
	root, ok := rules.Worktree(c.Root, path) // Once the host has removed it, git has forgotten it.
	roots := c.linked
	if ok {
		roots = []string{root}
	}
	for _, root := range roots {
		if relative, ok := fsys.Within(root, path); ok {
			return filepath.Join(c.Root, relative)
		}
	}
	return path
}

// mayHold reports whether a folder of transcripts, by its name, is worth a look.
func (c checkouts) mayHold(name string) bool {
	if name == filepath.Base(c.SessionsFolder(c.Launch)) || // The user can choose this name.
		hasSlug(name, filepath.Join(c.Root, ".claude", "worktrees")+string(filepath.Separator)) {
		return true
	}
	subfolder, _ := fsys.Within(c.Root, c.Launch)
	return slices.ContainsFunc(append([]string{c.Root}, c.linked...), func(root string) bool {
		launch := filepath.Join(root, subfolder)
		return hasSlug(name, launch) && (len(name) > rules.MaxSlug || len(name) == len(rules.Slug(launch)))
	})
}

// hasSlug ignores letter case, in which Windows and macOS keep the spelling that they saw first.
func hasSlug(name, dir string) bool {
	slug := rules.Slug(dir)
	slug = slug[:min(len(slug), rules.MaxSlug)]
	return len(name) >= len(slug) && strings.EqualFold(name[:len(slug)], slug)
}

// owns reports whether a transcript that begins in cwd is of this launch folder. The name of its folder does not
// tell: a-b, a_b and a/b share one.
func (c checkouts) owns(folder, cwd string) bool {
	subfolder, inside := fsys.Within(c.Launch, c.original(cwd))
	// A launch in a subfolder has another slug, so here the conversation went there by itself.
	wandered := len(folder) <= rules.MaxSlug && folder == rules.Slug(c.Launch) && (inside || cwd == "")
	return inside && subfolder == "" || wandered
}
