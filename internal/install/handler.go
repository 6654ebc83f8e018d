package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rulekeeper/internal/rules/settings"
)

// Handler is the command that the host runs for an event. With Args it runs without a shell, so no path needs quoting.
type Handler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	Timeout float64  `json:"timeout,omitempty"`

	// rulekeeper writes none of these.
	Shell       string `json:"shell,omitempty"`
	If          string `json:"if,omitempty"`
	Async       bool   `json:"async,omitempty"`
	AsyncRewake bool   `json:"asyncRewake,omitempty"`
}

// timeoutSeconds keeps a stalled disk from holding up a tool call for the host's default of minutes.
const timeoutSeconds = 10

// portableCommand is valid both in sh and in PowerShell, where the host runs it on Windows without Git Bash. A
// backslash escapes the quote only in sh, so PowerShell takes the first half for a comment, and sh the second.
// Each half prefers the native binary of an npm package to its Node launcher. It reads the event even where
// rulekeeper is missing, because the host reports a closed pipe as an error. For a workspace or a worktree, sh also
// looks in a repository above, but only in the user's own: anyone can make /tmp/node_modules.
const portableCommand = `echo "\" <#" >/dev/null; PATH="$PATH:$HOME/.local/bin"; r=$(command -v rulekeeper); ` +
	`p=$CLAUDE_PROJECT_DIR; g=${r%/*}/../lib; ` +
	`t=$p; for u in ../../.. ../.. ..; do [ -O "$p/$u/.git" ] && t=$p/$u; done; ` +
	`for d in "$p" "$p/node_modules/.pnpm" "$t" "$t/node_modules/.pnpm" "$g" "$g/node_modules/rulekeeper"; do ` +
	`for n in "$d"/node_modules/rulekeeper-*/bin/rulekeeper*; do [ -x "$n" ] && "$n" hook 2>/dev/null && exit; done; ` +
	`done; [ -n "$r" ] && exec "$r" hook; cat >/dev/null; exit ` +
	`#> >$null; $env:PATH += [IO.Path]::PathSeparator + "$HOME/.local/bin"; ` +
	`$p = [WildcardPattern]::Escape($env:CLAUDE_PROJECT_DIR); ` +
	`$r = @($p, "$p/node_modules/.pnpm" | % { gi "$_/node_modules/rulekeeper-*/bin/rulekeeper*" -Force -EA Ignore }) + ` +
	`@(gcm rulekeeper -Type Application -EA Ignore); ` +
	`if ($r) { & $r[0] hook } else { $null = [Console]::In.ReadToEnd() }`

// firstPortableCommand is what the first release wrote, which is still in teams' settings.
const firstPortableCommand = `PATH="$PATH:$HOME/.local/bin"; ` +
	`if command -v rulekeeper >/dev/null; then exec rulekeeper hook; fi; cat >/dev/null`

// ProjectCopy returns the binary in a project's node_modules that the handler prefers to any other, or "".
func (h Handler) ProjectCopy(launch string) string {
	if h.Command != portableCommand {
		return ""
	}
	const packages = "node_modules/{,.pnpm/node_modules/}rulekeeper-*/bin/rulekeeper*"
	for _, up := range []string{".", "..", "../..", "../../.."} {
		dir := filepath.Join(launch, up)
		_, err := os.Stat(filepath.Join(dir, ".git"))
		found, _ := doublestar.Glob(os.DirFS(dir), packages) // The pattern is valid.
		if len(found) > 0 && (up == "." || err == nil) {
			return filepath.Join(dir, found[0])
		}
	}
	return ""
}

// Obstacle names the key that keeps the host from running the handler for every event or from heeding its answer.
func (h Handler) Obstacle() string {
	switch {
	case h.Async:
		return "async"
	case h.AsyncRewake:
		return "asyncRewake"
	case h.If != "":
		return "if"
	case h.Timeout > 0 && h.Timeout < 1:
		return "timeout"
	}
	return ""
}

// HandlerFor returns what to register in a scope. What a team shares names no machine's path,
// and is silent for those who have no rulekeeper.
func HandlerFor(scope settings.Scope, binary string) Handler {
	if scope == settings.Project {
		return Handler{Type: "command", Command: portableCommand, Timeout: timeoutSeconds}
	}
	return Handler{Type: "command", Command: binary, Args: []string{"hook"}, Timeout: timeoutSeconds}
}

// Self returns the path of the running binary. It prefers the name that the binary was started by,
// because a package manager's link outlives the version that it points to.
func Self() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	if started, err := exec.LookPath(os.Args[0]); err == nil && SameFile(started, binary) {
		return filepath.Abs(started)
	}
	return binary, nil
}

// SameFile reports whether two paths lead to one existing file.
func SameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// Program returns the program whose hook the handler runs, or "" if the handler does anything else.
func (h Handler) Program() string {
	switch {
	case h.Command == portableCommand || h.Command == firstPortableCommand:
		return "rulekeeper"
	case h.Args == nil:
		return shellWord(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(h.Command), " hook")))
	case len(h.Args) == 0 || slices.Equal(h.Args, []string{"hook"}):
		return h.Command
	}
	return ""
}

// shellWord returns a shell command without its quotes if it is a single word, and otherwise "".
func shellWord(command string) string {
	var word strings.Builder
	var quote rune
	for _, r := range strings.ReplaceAll(command, `\ `, `" "`) {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && strings.ContainsRune(" \t\n;&|<>", r):
			return ""
		default:
			word.WriteRune(r)
		}
	}
	return word.String()
}

// isOurs tells rulekeeper's handlers from the user's own. self covers a binary that goes by another name.
func (h Handler) isOurs(self string) bool {
	program := h.Program()
	// Settings travel between systems, so both separators count everywhere.
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	return h.Type == "command" && program != "" && (program == self || strings.TrimSuffix(name, ".exe") == "rulekeeper")
}

// String returns the command for a person.
func (h Handler) String() string {
	if h.Command == portableCommand {
		return "rulekeeper hook, from node_modules, PATH or ~/.local/bin"
	}
	return strings.Join(append([]string{h.Command}, h.Args...), " ")
}

// runsLike reports whether two handlers start the same command.
func (h Handler) runsLike(other Handler) bool {
	return h.Command == other.Command && h.Shell == other.Shell && slices.Equal(h.Args, other.Args)
}
