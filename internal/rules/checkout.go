package rules

import (
	"path/filepath"
	"slices"
	"strings"
)

// Checkout is the git working tree around the launch folder.
type Checkout struct {
	Root   string // its top, or the launch folder outside git
	GitDir string // empty outside git
	Main   string // the main working tree: Root, unless that is a linked worktree
}

func (t tree) checkout(launch string) Checkout {
	for _, dir := range slices.Backward(ancestors(launch)) {
		if found, ok := t.checkoutAt(dir); ok {
			return found
		}
	}
	return Checkout{Root: launch, Main: launch}
}

func (t tree) checkoutAt(dir string) (Checkout, bool) {
	marker := t.resolve(child(dir, ".git"))
	found := Checkout{Root: dir, GitDir: marker.real, Main: dir}
	if marker.Type != Regular {
		return found, marker.Type == Folder
	}
	text, _ := t.source.Read(marker.real, 4096)
	gitDir, ok := strings.CutPrefix(strings.TrimSpace(text), "gitdir: ")
	if found.GitDir = filepath.Clean(gitDir); !filepath.IsAbs(gitDir) {
		found.GitDir = filepath.Join(dir, gitDir)
	}
	if main, linked := strings.CutSuffix(filepath.Dir(found.GitDir), separator+".git"+separator+"worktrees"); linked {
		found.Main = main
	}
	return found, ok
}

// Worktree gives the root of the host's own worktree, .claude/worktrees/NAME, that path lies in.
func Worktree(launch, path string) (string, bool) {
	dir := child(child(launch, ".claude"), "worktrees")
	relative, ok := Within(dir, path)
	name, _, _ := strings.Cut(relative, "/")
	return child(dir, name), ok && name != ""
}

// FindCheckout gives the checkout around a launch folder on the disk.
func FindCheckout(launch string) Checkout { return newTree(Disk{}, nil, launch).checkout(launch) }
