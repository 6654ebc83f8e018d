// Package git asks git about the repository around a repo.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"rulekeeper/internal/cache"
)

// Command prepares git for a working tree, set so that it runs no helper that the repository names and takes no lock.
func Command(ctx context.Context, root string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "git", append([]string{"-C", root, "--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
}

// Output runs git and returns what it prints. Its complaint becomes the error.
func Output(ctx context.Context, root, stdin string, args ...string) (string, error) {
	command := Command(ctx, root, args...)
	if stdin != "" {
		command.Stdin = strings.NewReader(stdin)
	}
	return outputOf(command, args[0])
}

func outputOf(command *exec.Cmd, name string) (string, error) {
	out, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok && len(failure.Stderr) > 0 {
		err = errors.New(string(bytes.TrimSpace(failure.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", name, err)
	}
	return string(out), nil
}

// Paths runs a git command that ends each path with a NUL.
func Paths(ctx context.Context, root, stdin string, args ...string) ([]string, error) {
	out, err := Output(ctx, root, stdin, args...)
	return splitPaths(out), err
}

func splitPaths(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// usable reports whether there is a repository, and a git to ask about it.
func usable(checkout Checkout) bool {
	if checkout.GitDir == "" {
		return false
	}
	_, err := exec.LookPath("git")
	return err == nil
}

// Repo is a working tree whose answers are remembered.
type Repo struct {
	Checkout
	Home string // the user's home folder, which holds their git settings
	Memo *cache.Memo
}
