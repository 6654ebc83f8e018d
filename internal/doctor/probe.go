package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/install"
)

const (
	brokenRule   = "---\npaths:\n  - **/*.tsx\n---\n# Components\n\nKeep each component in a file of its own.\n"
	waitingRule  = "---\npaths: [\".claude/rules/writing.md\"]\nbefore: Write\n---\nWrite with care.\n"
	probeTimeout = 10 * time.Second
)

var errNotTried = errors.New("was not tried")

// probe tells a handler, as the host would, that a broken rule was written in a scratch project,
// and returns what it tells the model: a warning, and a rule that waits for the write.
// An error reads on from "the command".
func probe(handler install.Handler) (string, error) {
	scratch, err := os.MkdirTemp("", "rulekeeper-doctor")
	if err != nil {
		return "", fmt.Errorf("%w: %w", errNotTried, err)
	}
	defer os.RemoveAll(scratch)
	project := filepath.Join(scratch, "project")
	rule := filepath.Join(project, ".claude", "rules", "ui.md")
	// With .git, the scratch project is no part of a repository around the temporary folder.
	err = errors.Join(os.MkdirAll(filepath.Dir(rule), 0o700), os.Mkdir(filepath.Join(project, ".git"), 0o700),
		os.WriteFile(rule, []byte(brokenRule), 0o600),
		os.WriteFile(filepath.Join(filepath.Dir(rule), "writing.md"), []byte(waitingRule), 0o600))
	if err != nil {
		return "", fmt.Errorf("%w: %w", errNotTried, err)
	}

	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	command := commandOf(ctx, handler)
	command.Dir = project
	command.WaitDelay = time.Second
	// The host's variables could turn the scratch rule off. HOME stays, because a command may find the binary through it.
	command.Env = slices.DeleteFunc(command.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "CLAUDE_")
	})
	command.Env = append(command.Env, "CLAUDE_PROJECT_DIR="+project, "CLAUDE_CONFIG_DIR="+filepath.Join(scratch, "config"),
		"XDG_CACHE_HOME="+filepath.Join(scratch, "cache"), "PATH="+hostPath())
	command.Stdin = bytes.NewReader(events.AfterWrite(filepath.Base(scratch), project, rule, brokenRule))
	var stderr strings.Builder
	command.Stderr = &stderr
	reply, err := command.Output()

	warning := events.ToModel(reply)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("names %s, which does not exist", command.Path)
	case ctx.Err() != nil:
		return "", fmt.Errorf("did not answer within %v", probeTimeout)
	case err != nil:
		return "", fmt.Errorf("failed (%s)", strings.TrimSpace(err.Error()+" "+display.Shorten(stderr.String(), 200)))
	case !strings.Contains(warning, filepath.Base(rule)):
		return "", errors.New("gave no warning about a broken rule")
	}
	return warning, nil
}

// commandOf starts a handler as the host does: by itself, in sh, or in PowerShell.
func commandOf(ctx context.Context, handler install.Handler) *exec.Cmd {
	installed := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	powerShell := "pwsh"
	if runtime.GOOS == "windows" && !installed(powerShell) {
		powerShell = "powershell"
	}
	switch {
	case handler.Args != nil:
		return exec.CommandContext(ctx, handler.Command, handler.Args...)
	case handler.Shell == "powershell" || runtime.GOOS == "windows" && !installed("sh"):
		return exec.CommandContext(ctx, powerShell, "-NoProfile", "-NonInteractive", "-Command", handler.Command)
	}
	return exec.CommandContext(ctx, "sh", "-c", handler.Command)
}

// hostPath returns PATH without what npx adds for this one command.
func hostPath() string {
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		return strings.HasSuffix(folder, filepath.Join("node_modules", ".bin"))
	})
	return strings.Join(folders, string(filepath.ListSeparator))
}

// canRecord returns why the hook cannot keep its state. It tries a file in the nearest folder that exists.
func canRecord(folder cache.Folder) error {
	if folder == "" {
		return errors.New("neither HOME nor XDG_CACHE_HOME is set")
	}
	dir := string(folder)
	for (fsys.Disk{}).Stat(dir).Type == fsys.Missing && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	file, err := os.CreateTemp(dir, "rulekeeper-doctor")
	if err != nil {
		return fmt.Errorf("%s: %w", dir, errors.Unwrap(err))
	}
	_, err = file.WriteString("A full disk shows only now.")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}
