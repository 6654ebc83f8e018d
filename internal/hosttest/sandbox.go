package hosttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"rulekeeper/internal/hosttest/cases"
)

const systemPath = "/usr/bin:/bin"

// Sandbox is a scratch home and git project. What runs in it inherits nothing from the test's environment.
type Sandbox struct {
	Home    string
	Project string
	Launch  string // where commands and the host start; the project, unless a test changes it

	t    testing.TB
	temp string
}

// New creates a sandbox with files in its project. The home folder is ../home from there.
func New(t testing.TB, files map[string]string) *Sandbox {
	t.Helper()
	box := Open(t, cases.Case{}.LayOut(t))
	box.WriteFiles(files)
	return box
}

// Open makes a sandbox of a folder in which a case is laid out.
func Open(t testing.TB, root string) *Sandbox {
	project := filepath.Join(root, "p")
	return &Sandbox{Home: filepath.Join(root, "home"), Project: project, Launch: project, t: t, temp: t.TempDir()}
}

// Path returns the full path of a file in the project.
func (s *Sandbox) Path(name string) string { return filepath.Join(s.Project, name) }

// ConfigDir returns the sandbox's ~/.claude.
func (s *Sandbox) ConfigDir() string { return filepath.Join(s.Home, ".claude") }

// WriteFiles creates or replaces files, named relative to the project.
func (s *Sandbox) WriteFiles(files map[string]string) {
	s.t.Helper()
	cases.WriteFiles(s.t, s.Project, files)
}

// Exists reports whether the project has this file.
func (s *Sandbox) Exists(name string) bool {
	_, err := os.Stat(s.Path(name))
	return err == nil
}

// Command prepares a program to run in the sandbox.
func (s *Sandbox) Command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), program, args...)
	command.Dir = s.Launch
	command.Env = []string{
		"HOME=" + s.Home,
		"CLAUDE_CONFIG_DIR=" + s.ConfigDir(),
		"XDG_CACHE_HOME=" + filepath.Join(s.Home, ".cache"),
		"TMPDIR=" + s.temp, "CLAUDE_CODE_TMPDIR=" + s.temp, // in /tmp, the host uses names that other runs share
		"PATH=" + systemPath,
		"SHELL=/bin/bash",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
	}
	return command
}

// Output runs a command that must succeed, and returns what it printed on both streams.
func (s *Sandbox) Output(command *exec.Cmd) string {
	s.t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// Commit commits all that the project holds. A worktree subagent needs a commit to start from.
func (s *Sandbox) Commit() {
	s.t.Helper()
	s.Output(s.Command("git", "add", "--all"))
	s.Output(s.Command("git", "commit", "--quiet", "--allow-empty", "--message", "Add the project"))
}

// Rulekeeper runs the built binary, which must succeed. Rulekeeper("install") is a quicker Install.
func (s *Sandbox) Rulekeeper(args ...string) string {
	s.t.Helper()
	return s.Output(s.Command(Binary(s.t), args...))
}

// Install runs the checkout's install.sh, as a new user would, and returns what it printed.
func (s *Sandbox) Install(args ...string) string {
	s.t.Helper()
	command := s.Command(filepath.Join(cases.Checkout(s.t), "install.sh"), args...)
	command.Env = append(command.Env, GoEnv(s.t)...)
	return s.Output(command)
}
