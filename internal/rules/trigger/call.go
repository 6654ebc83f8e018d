package trigger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/shell"
)

// Call is a tool call that triggers are matched against.
type Call struct {
	Tool string

	input     gjson.Result
	dir, home string
	commands  func() []string // Most calls meet no trigger that needs them.
}

// NewCall takes a tool's input as JSON. dir is the launch folder, which the paths in a trigger are relative to.
func NewCall(tool, input, dir, home string) Call {
	call := Call{Tool: tool, input: gjson.Parse(input), dir: dir, home: home}
	call.commands = sync.OnceValue(func() []string {
		return shell.Commands(call.input.Get("command").Str, shell.DialectOf(tool), dir, home)
	})
	return call
}

// ParseCall reads a call as users type it: Bash(git commit -m x), Edit(src/a.ts) or a tool's name alone.
func ParseCall(written, dir, home string) (Call, error) {
	tool, argument, ok := parse(strings.TrimSpace(written))
	if !ok {
		return Call{}, fmt.Errorf("%q is not a call. Write a tool's name, or Bash(COMMAND)", written)
	}
	input := map[string]string{}
	name, value, isNamed := strings.Cut(argument, ":")
	switch {
	case !strings.Contains(written, "("):
	case tool == "WebFetch" && name == "domain":
		input["url"] = "https://" + value
	case isNamed && (tool == "Agent" || mainInput(tool) == ""):
		input[name] = value
	default:
		input[cmp.Or(mainInput(tool), "input")] = argument
	}
	encoded, err := json.Marshal(input)
	return NewCall(tool, string(encoded), dir, home), err
}

func runsCommand(tool string) bool {
	return tool == "Bash" || tool == "PowerShell" || tool == "Monitor"
}

func writesFile(tool string) bool {
	return tool == "Edit" || tool == "Write" || tool == "MultiEdit" || tool == "NotebookEdit"
}

// mainInput names the input that the argument of a trigger is about, where the host's permissions have one.
func mainInput(tool string) string {
	switch {
	case runsCommand(tool):
		return "command"
	case tool == "NotebookEdit":
		return "notebook_path"
	case writesFile(tool) || tool == "Read":
		return "file_path"
	case tool == "Agent" || tool == "Task":
		return "subagent_type"
	case tool == "Skill":
		return "skill"
	case tool == "WebFetch":
		return "url"
	}
	return ""
}

// matches reports whether the call fits the argument of a trigger for its tool.
func (c Call) matches(argument string) bool {
	if argument == "*" {
		return true
	}
	key := mainInput(c.Tool)
	name, wanted, isNamed := strings.Cut(argument, ":")
	if isNamed && c.input.Get(gjson.Escape(name)).Exists() {
		return matchStars(strings.TrimSpace(wanted), c.input.Get(gjson.Escape(name)).String())
	}
	switch key {
	case "command":
		glob := plainCommand(argument)
		return slices.ContainsFunc(c.commands(), func(command string) bool {
			command = strings.TrimPrefix(strings.ReplaceAll(command, `"`, ""), "./")
			ignoresCase := c.Tool == "PowerShell"
			return matchCommand(glob, command) || ignoresCase && matchCommand(strings.ToLower(glob), strings.ToLower(command))
		})
	case "file_path", "notebook_path":
		return c.matchesPath(argument, c.input.Get(key).Str)
	case "subagent_type":
		return matchStars(argument, cmp.Or(c.input.Get(key).Str, "general-purpose"))
	case "skill":
		return matchCommand(argument, c.input.Get(key).Str)
	case "url":
		if address, err := url.Parse(c.input.Get(key).Str); err == nil && name == "domain" {
			return matchStars(strings.ToLower(wanted), strings.ToLower(address.Hostname()))
		}
	}
	matched := false
	c.input.ForEach(func(_, value gjson.Result) bool {
		matched = matchStars(argument, value.String())
		return !matched
	})
	return matched
}

// matchesPath reads a pattern as the host's permissions do: // starts at the root and ~/ at the home folder.
func (c Call) matchesPath(glob, path string) bool {
	if path == "" {
		return false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.dir, path)
	}
	base := c.dir
	switch {
	case strings.HasPrefix(glob, "//"):
		base = filepath.VolumeName(path) + fsys.Separator
		glob = glob[1:]
	case strings.HasPrefix(glob, "~/"):
		base = c.home
		glob = glob[1:]
	case strings.HasPrefix(glob, "./"):
		glob = glob[1:]
	}
	relative, inside := fsys.Within(base, filepath.Clean(path))
	scope := pattern.NewScope(glob)
	return inside && (len(scope.Patterns) == 0 || scope.Has(relative))
}

// Routine returns the calls that nearly every task makes.
func Routine(dir, home string) []Call {
	var calls []Call
	for _, written := range [...]string{
		"Read", "Edit", "Write", "Bash(ls)", "Bash(git status)", "Bash(git diff)", "Bash(git commit -m x)",
	} {
		call, _ := ParseCall(written, dir, home)
		calls = append(calls, call)
	}
	return calls
}
