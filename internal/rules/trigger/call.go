package trigger

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/shell"
)

// Call is a tool call that triggers are matched against.
type Call struct {
	Tool string

	input     map[string]string
	dir, home string
	base      string // the folder that the paths in a trigger are relative to
	locate    func(path string) string
	changed   []string
	line      shell.Effects
	commands  []string
	readPaths func() []string
}

// NewCall takes a tool's input as JSON, and what its command line does if it has one. dir is the launch folder.
func NewCall(tool, input string, line shell.Effects, dir, home string) Call {
	call := Call{Tool: tool, input: map[string]string{}, dir: dir, home: home, base: dir, line: line}
	call.commands = line.Commands()
	call.readPaths = sync.OnceValue(line.ReadPaths)
	if tool == "PowerShell" {
		for i, command := range call.commands {
			call.commands[i] = asPowerShell(command)
		}
	}
	for key, value := range gjson.Parse(input).ForEach {
		call.input[key.Str] = value.String()
	}
	return call
}

// From returns the call for the triggers of a rule whose paths are relative to a folder. They also match a file that
// locate puts there.
func (c Call) From(base string, locate func(path string) string) Call {
	c.base = base
	c.locate = locate
	return c
}

// Changing returns the call as it turned out: it changed these files, whether or not the model composed their text.
func (c Call) Changing(paths []string) Call {
	c.changed = paths
	return c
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
	case isNamed && (tool == "Agent" || mainInput(tool) == "" || name == textInput && writesFile(tool)):
		input[name] = value
	default:
		input[cmp.Or(mainInput(tool), "input")] = argument
	}
	call := NewCall(tool, "", shell.DialectOf(tool).Analyze(input["command"], dir, home), dir, home)
	call.input = input
	return call, nil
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
	if name == textInput && writesFile(c.Tool) {
		return c.matchesNames(wanted)
	}
	// In Bash(timeout:*), timeout is the program, although the tool has an input of that name.
	if value, ok := c.input[name]; ok && isNamed && (key != "command" || wanted != "*") {
		wanted = strings.TrimSpace(wanted)
		fits := func(item gjson.Result) bool { return matchStars(wanted, item.String()) }
		list := gjson.Parse(value)
		return matchStars(wanted, value) || list.IsArray() && slices.ContainsFunc(list.Array(), fits)
	}
	switch key {
	case "command":
		return c.matchesCommand(argument)
	case "file_path", "notebook_path":
		return c.matchesPath(argument, c.path())
	case "subagent_type":
		return matchStars(AgentName(argument), AgentName(cmp.Or(c.input[key], "general-purpose")))
	case "skill":
		return matchWords(strings.TrimPrefix(argument, "/"), c.input[key])
	case "url":
		if matchesAddress(argument, c.input[key]) {
			return true
		}
	}
	for _, value := range c.input {
		if matchStars(argument, value) {
			return true
		}
	}
	return false
}

// matchesAddress takes a host's name, or an address without its scheme. "domain:" may stand before either.
func matchesAddress(argument, address string) bool {
	withoutScheme := func(text string) string {
		text = strings.ToLower(strings.TrimSpace(text))
		return strings.TrimPrefix(strings.TrimPrefix(text, "https://"), "http://")
	}
	glob, isDomain := strings.CutPrefix(argument, "domain:")
	glob = withoutScheme(glob)
	isHost := func(host string) bool { return matchStars(strings.TrimSuffix(glob, "/"), strings.ToLower(host)) }
	if parsed, err := url.Parse(address); err == nil && (isHost(parsed.Hostname()) || isHost(parsed.Host)) {
		return true
	}
	return (!isDomain || strings.Contains(glob, "/")) && matchStars(glob, withoutScheme(address))
}

// standsFor reports whether a command line does to a file what a trigger for a file tool waits for.
func (c Call) standsFor(tool, argument string) bool {
	if tool == "Read" {
		return slices.ContainsFunc(c.readPaths(), func(path string) bool { return c.matchesPath(argument, path) })
	}
	return (tool == "Edit" || tool == "Write") && c.matchesShellWrite(argument)
}

// matchesShellWrite reports whether a command line writes a file that fits the argument of a trigger for Edit.
func (c Call) matchesShellWrite(argument string) bool {
	names, isOnNames := strings.CutPrefix(argument, textInput+":")
	fits := func(path string) bool { return !isOnNames && (argument == "*" || c.matchesPath(argument, path)) }
	hasName := func(text string) bool { return isOnNames && holdsName(text, names) }
	return slices.ContainsFunc(c.changed, fits) || slices.ContainsFunc(c.line.Writes, func(write shell.Write) bool {
		return write.Composed() && (fits(write.Path) || slices.ContainsFunc(write.Texts, hasName))
	})
}

// AgentName drops what the host ignores when it looks up a type of subagent.
func AgentName(written string) string {
	return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(fold(written))
}

// matchesNames reports whether the text that a file tool writes or replaces holds one of some names.
func (c Call) matchesNames(names string) bool {
	for key, text := range c.input {
		if key != mainInput(c.Tool) && holdsName(text, names) {
			return true
		}
	}
	return false
}

func holdsName(text, names string) bool {
	return slices.ContainsFunc(strings.Split(names, ","), func(name string) bool {
		return phrase.Index(text, strings.TrimSpace(name)) >= 0
	})
}

// matchesPath reads a pattern as the host's permissions do: // starts at the root and ~/ at the home folder.
func (c Call) matchesPath(glob, path string) bool {
	base := c.base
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
	scope := pattern.NewScope(glob)
	covers := func(path string) bool {
		relative, inside := fsys.Within(base, path)
		return inside && (len(scope.Patterns) == 0 || scope.Has(relative))
	}
	return path != "" && (covers(path) || c.locate != nil && covers(c.locate(path)))
}

// path returns the absolute path of the file that a file tool names, or "".
func (c Call) path() string {
	path := cmp.Or(c.input["file_path"], c.input["notebook_path"])
	if path == "" {
		return ""
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.dir, path)
}

// Paths returns the absolute paths that a call writes, or reads in a way that makes the host load their rules.
func (c Call) Paths() []string {
	if c.path() != "" {
		return []string{c.path()}
	}
	var paths []string
	for _, write := range c.line.Writes {
		paths = append(paths, write.Path)
	}
	for _, read := range c.line.Reads {
		if read.Loads {
			paths = append(paths, read.Path)
		}
	}
	return paths
}

// Routine returns the calls that nearly every task makes.
func Routine(dir, home string) []Call {
	var calls []Call
	for _, written := range [...]string{
		"Read(any)", "Edit", "Write", "Bash(ls)", "Bash(git status)", "Bash(git diff)", "Bash(git commit -m x)",
	} {
		call, _ := ParseCall(written, dir, home)
		calls = append(calls, call)
	}
	return calls
}
