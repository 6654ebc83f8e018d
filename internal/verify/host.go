package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

const maxLog = 64 << 20

// Host is the user's Claude Code.
type Host struct {
	Program string // a path, or a name on PATH
	Timeout time.Duration
}

// ask has the host print /context for the project's launch folder.
func (h Host) ask(ctx context.Context, project *rules.Project) (events.Context, error) {
	program, err := exec.LookPath(h.Program)
	if err == nil {
		program, err = filepath.Abs(program) // It starts in another folder.
	}
	if err != nil {
		return events.Context{}, fmt.Errorf("cannot find Claude Code (%w). Install it, or name it with --claude PATH", err)
	}
	for _, skill := range project.Skills() {
		if skill.Kind != rules.Agent && (skill.Name == events.ContextCommand || skill.Alias == events.ContextCommand) {
			const shadowed = "%s replaces Claude Code's own /context, and would be run in its place. Rename it"
			return events.Context{}, fmt.Errorf(shadowed, project.Show(skill.Path))
		}
	}
	output, log, err := h.run(ctx, program, project.Launch)
	if err != nil {
		return events.Context{}, err
	}
	answer, ok := events.ParseContext(output, log)
	if !ok {
		return answer, fmt.Errorf("%s did not print the table of /context, but %s", program, excerpt(output))
	}
	return answer, nil
}

// run returns what the host prints, and its debug log.
func (h Host) run(ctx context.Context, program, launch string) (output, log string, err error) {
	scratch, err := os.MkdirTemp("", "rulekeeper-verify")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(scratch)
	settingsFile := filepath.Join(scratch, "settings.json")
	logFile := filepath.Join(scratch, "log")
	if err := os.WriteFile(settingsFile, []byte(events.NoHooks), 0o600); err != nil {
		return "", "", err
	}
	ctx, cancel := context.WithTimeout(ctx, h.Timeout)
	defer cancel()
	args, env := events.ContextLaunch(settingsFile, logFile)
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = launch
	command.Env = append(command.Environ(), env...)
	command.Stdout = &stdout
	command.Stderr = &stderr
	command.WaitDelay = time.Second // A process that the host leaves behind may keep the pipes open.
	err = command.Run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		log, _ = fsys.ReadFile(logFile, maxLog) // Without a log, the answer alone is judged.
		return stdout.String(), log, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", "", fmt.Errorf("%s gave no answer within %s. Allow more with --timeout", program, h.Timeout)
	case ctx.Err() != nil:
		return "", "", errors.New("interrupted")
	}
	return "", "", fmt.Errorf("%s failed (%w) and said %s", program, err, excerpt(stderr.String()+"\n"+stdout.String()))
}

func excerpt(text string) string {
	if line, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); line != "" {
		return `"` + display.Shorten(strings.TrimSpace(line), 200) + `"`
	}
	return "nothing"
}
