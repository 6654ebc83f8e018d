package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
)

// Checkout is the git working tree around the launch folder.
type Checkout struct {
	Root   string // its top, or the launch folder outside git
	GitDir string // empty outside git
	Main   string // Root or, for a linked worktree, the main working tree or bare repository
}

// FindCheckout returns the working tree around a folder.
func FindCheckout(t fsys.Tree, launch string) Checkout {
	for _, dir := range slices.Backward(fsys.Ancestors(launch)) {
		if found, ok := CheckoutAt(t, dir); ok {
			return found
		}
	}
	return Checkout{Root: launch, Main: launch}
}

// CheckoutAt returns the working tree whose top is dir, if there is one.
func CheckoutAt(t fsys.Tree, dir string) (Checkout, bool) {
	marker := t.Resolve(fsys.Child(dir, ".git"))
	found := Checkout{Root: dir, GitDir: marker.Real, Main: dir}
	if marker.Type != fsys.Regular {
		return found, marker.Type == fsys.Folder
	}
	text, _ := t.Source.Read(marker.Real, 4096)
	gitDir, ok := strings.CutPrefix(strings.TrimSpace(text), "gitdir: ")
	found.GitDir = filepath.Clean(gitDir)
	if !filepath.IsAbs(gitDir) {
		found.GitDir = filepath.Join(dir, gitDir)
	}
	if common, ok := strings.CutSuffix(filepath.Dir(found.GitDir), fsys.Separator+"worktrees"); ok {
		found.Main = strings.TrimSuffix(common, fsys.Separator+".git")
	}
	return found, ok
}

// Worktrees lists the tops of the repository's other working trees.
func Worktrees(ctx context.Context, checkout Checkout) ([]string, error) {
	listing, err := ask("worktree", "list", "--porcelain").output(ctx, checkout)
	var roots []string
	for line := range strings.SplitSeq(listing, "\n") {
		if root, ok := strings.CutPrefix(line, "worktree "); ok && filepath.Clean(root) != checkout.Root {
			roots = append(roots, filepath.Clean(root))
		}
	}
	return roots, err
}
