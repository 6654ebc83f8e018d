package events

import (
	"cmp"
	"encoding/json"
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/fsys"
)

// Action is what a tool call does to files.
type Action uint8

// The actions of the host's tools.
const (
	Unknown Action = iota // such as an MCP tool or a subagent, which may change any file
	Inert                 // it neither changes a file nor loads a rule
	Reads
	Writes // a whole file
	Edits
	Runs // a shell command
)

// Action classifies the event's tool.
func (e *Event) Action() Action {
	switch e.tool {
	case "Read":
		return Reads
	case "Write":
		return Writes
	case "Edit", "MultiEdit", "NotebookEdit":
		return Edits
	case "Bash", "PowerShell", "Monitor":
		return Runs
	case "", "Grep", "Glob", "LS", "LSP", "WebFetch", "WebSearch", "ToolSearch", "TodoWrite", "AskUserQuestion",
		"SendMessage", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "EnterPlanMode", "ExitPlanMode":
		return Inert
	}
	return Unknown
}

// Tool returns the name of the call's tool.
func (e *Event) Tool() string { return e.tool }

// Input returns the call's input as JSON.
func (e *Event) Input() string { return e.input.Raw }

// IsMCP reports whether the tool is an MCP server's.
func (e *Event) IsMCP() bool { return strings.HasPrefix(e.tool, "mcp__") }

// InputText returns the strings in the call's input, a line for each.
func (e *Event) InputText() string {
	var text strings.Builder
	tokens := json.NewDecoder(strings.NewReader(e.input.Raw))
	for {
		token, err := tokens.Token()
		if err != nil {
			return text.String()
		}
		if value, ok := token.(string); ok {
			text.WriteString(value + "\n")
		}
	}
}

// Brief returns the task that the call gives to subagents, and their type. Both are empty for any other call.
func (e *Event) Brief() (text, agentType string) {
	switch e.tool {
	case "Agent", "Task":
		return e.input.Get("prompt").Str, cmp.Or(e.input.Get("subagent_type").Str, "general-purpose")
	case "Workflow":
		return e.input.Get("script").Str, WorkflowAgent
	}
	return "", ""
}

// Skill returns the name of the skill that a call or a prompt uses, or "".
func (e *Event) Skill() string {
	if e.tool != "Skill" {
		return TypedSkill(e.Text)
	}
	return strings.TrimPrefix(cmp.Or(e.response.Get("commandName").Str, e.input.Get("skill").Str), "/")
}

// TypedSkill returns the skill that a prompt such as "/deploy now" runs, or "".
func TypedSkill(prompt string) string {
	if !strings.HasPrefix(prompt, "/") {
		return ""
	}
	name := strings.Fields(prompt[:min(len(prompt), 256)])[0][1:]
	if strings.Contains(name, "/") { // The prompt begins with a path.
		return ""
	}
	return name
}

// LoadedTools returns the deferred tools that a finished ToolSearch has made ready.
func (e *Event) LoadedTools() []string {
	if e.tool != "ToolSearch" {
		return nil
	}
	return texts(e.response.Get("matches"))
}

// Path returns the file that the call reads, writes or edits, as the model spelled it.
func (e *Event) Path() string {
	return cmp.Or(e.input.Get("file_path").Str, e.input.Get("notebook_path").Str)
}

// Command returns the shell command that the call runs.
func (e *Event) Command() string { return e.input.Get("command").Str }

// Content returns the text that the call writes, and whether it could create the file.
func (e *Event) Content() (text string, creates bool) {
	if e.Action() == Writes {
		return e.input.Get("content").Str, true
	}
	old := e.input.Get("old_string")
	return cmp.Or(e.input.Get("new_string").Str, e.input.Get("new_source").Str), old.Exists() && old.Str == ""
}

// Original returns the text that the finished call's file had, or "" if the host does not report it.
func (e *Event) Original() string { return e.response.Get("originalFile").Str }

// Output returns what a shell command printed, and whether the model was shown all of it.
func (e *Event) Output() (text string, whole bool) {
	if e.Failed() {
		return e.failure.Str, true
	}
	return e.response.Get("stdout").Str, !e.response.Get("persistedOutputPath").Exists()
}

// WholeOutput is Output, but reads a long one from the file in which the host has saved it for the model.
func (e *Event) WholeOutput() string {
	const longest = 8 << 20
	text, whole := e.Output()
	if !whole {
		saved, _ := fsys.ReadStart(e.response.Get("persistedOutputPath").Str, longest) // The cut one will do.
		return cmp.Or(saved, text)
	}
	return text
}

// Excerpt is the part of a file that the model was shown, in lines counted from 1.
type Excerpt struct{ First, Last, Total int }

func (e Excerpt) isWhole() bool { return e.First == 1 && e.Last == e.Total && e.Total > 0 }

// Excerpt returns what a finished Read showed. It is empty when the Read only said that nothing has changed.
func (e *Event) Excerpt() Excerpt {
	file := e.response.Get("file")
	if file.Get("numLines").Exists() || e.response.Get("type").Str == "file_unchanged" {
		return excerptOf(file)
	}
	// With no word of what it showed, it showed what was asked for.
	first := max(int(e.input.Get("offset").Int()), 1)
	return Excerpt{First: first, Last: first - 1 + cmp.Or(int(e.input.Get("limit").Int()), math.MaxInt32)}
}

func excerptOf(file gjson.Result) Excerpt {
	if file.Get("truncatedByTokenCap").Bool() && file.Get("numLines").Int() == file.Get("totalLines").Int() {
		return Excerpt{} // cut within its lines
	}
	first := max(int(file.Get("startLine").Int()), 1)
	last := first + int(file.Get("numLines").Int()) - 1
	return Excerpt{First: first, Last: last, Total: int(file.Get("totalLines").Int())}
}
