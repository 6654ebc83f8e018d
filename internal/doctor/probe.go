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
	"strings"
	"time"

	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/install"
)

const (
	brokenRule   = "---\npaths:\n  - **/*.tsx\n---\n# Components\n\nKeep each component in a file of its own.\n"
	probeTimeout = 10 * time.Second
)

// probe tells a handler, as the host would, that a broken rule was written in a scratch project,
// and returns the warning for the model. An error reads on from "the command".
func probe(handler install.Handler) (string, error) {
	scratch, err := os.MkdirTemp("", "rulekeeper-doctor")
	if err != nil {
		return "", fmt.Errorf("was not tried: %w", err)
	}
	defer os.RemoveAll(scratch)
	project := filepath.Join(scratch, "project")
	rule := filepath.Join(project, ".claude", "rules", "ui.md")
	err = errors.Join(os.MkdirAll(filepath.Dir(rule), 0o700), os.WriteFile(rule, []byte(brokenRule), 0o600))
	if err != nil {
		return "", fmt.Errorf("was not tried: %w", err)
	}

	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, handler.Command, handler.Args...)
	if handler.Args == nil {
		command = exec.CommandContext(ctx, "sh", "-c", handler.Command)
	}
	cacheDir := filepath.Join(scratch, "cache")
	command.Dir = project
	command.WaitDelay = time.Second
	// HOME stays, because a command may find the binary through it.
	command.Env = append(command.Environ(), "CLAUDE_PROJECT_DIR="+project,
		"CLAUDE_CONFIG_DIR="+filepath.Join(scratch, "config"), "XDG_CACHE_HOME="+cacheDir, "LocalAppData="+cacheDir)
	command.Stdin = bytes.NewReader(events.AfterWrite(filepath.Base(scratch), project, rule, brokenRule))
	var stderr strings.Builder
	command.Stderr = &stderr
	reply, err := command.Output()

	warning := events.ToModel(reply)
	switch {
	case errors.Is(err, fs.ErrNotExist):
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
