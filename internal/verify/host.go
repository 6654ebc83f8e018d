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

const maxOutput = 64 << 20

// Host is the user's Claude Code.
type Host struct {
	Program string // a path, or a name on PATH
	Timeout time.Duration
}

// ask has the host print /context for the project's launch folder.
func (h Host) ask(ctx context.Context, project *rules.Project) (events.Context, error) {
	program, err := exec.LookPath(h.Program)
	if err == nil {
		program, err = filepath.Abs(program) // it starts in another folder
	}
	if err != nil {
		return events.Context{}, fmt.Errorf("cannot find Claude Code (%w). Install it, or name it with --claude PATH", err)
	}
	for _, skill := range project.Skills() {
		if skill.Kind != rules.Agent && (skill.Name == events.ContextCommand || skill.Alias == events.ContextCommand) {
			return events.Context{}, fmt.Errorf("%s replaces Claude Code's own /context, and would be run in its place. Rename it", project.Show(skill.Path))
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

// run collects the output in files, so that a process which the host leaves behind cannot keep us waiting.
func (h Host) run(ctx context.Context, program, launch string) (output, log string, err error) {
	scratch, err := os.MkdirTemp("", "rulekeeper-verify")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(scratch)
	file := func(name string) string { return filepath.Join(scratch, name) }
	if err := os.WriteFile(file("settings.json"), []byte(events.NoHooks), 0o600); err != nil {
		return "", "", err
	}
	stdout, err := os.Create(file("stdout"))
	if err != nil {
		return "", "", err
	}
	defer stdout.Close()
	stderr, err := os.Create(file("stderr"))
	if err != nil {
		return "", "", err
	}
	defer stderr.Close()

	ctx, cancel := context.WithTimeout(ctx, h.Timeout)
	defer cancel()
	args, env := events.ContextLaunch(file("settings.json"), file("log"))
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stdout, command.Stderr = launch, stdout, stderr
	command.Env = append(command.Environ(), env...)
	runErr := command.Run()

	output, err = fsys.ReadFile(file("stdout"), maxOutput)
	log, _ = fsys.ReadFile(file("log"), maxOutput)
	complaint, _ := fsys.ReadFile(file("stderr"), maxOutput)
	switch {
	case runErr == nil:
		return output, log, err
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", "", fmt.Errorf("%s gave no answer within %s. Allow more with --timeout", program, h.Timeout)
	case ctx.Err() != nil:
		return "", "", errors.New("interrupted")
	}
	return "", "", fmt.Errorf("%s failed (%w) and said %s", program, runErr, excerpt(complaint+"\n"+output))
}

func excerpt(text string) string {
	if line, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); line != "" {
		return `"` + display.Shorten(strings.TrimSpace(line), 200) + `"`
	}
	return "nothing"
}
