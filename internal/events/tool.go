package events

import (
	"cmp"
	"math"

	"github.com/tidwall/gjson"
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
	case "Bash":
		return Runs
	case "", "Grep", "Glob", "LS", "LSP", "WebFetch", "WebSearch", "ToolSearch", "TodoWrite", "AskUserQuestion",
		"SendMessage", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "EnterPlanMode", "ExitPlanMode":
		return Inert
	}
	return Unknown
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
