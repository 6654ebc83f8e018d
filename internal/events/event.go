package events

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/fsys"
)

// MaxSize is the largest event that is acted on.
const MaxSize = 64 << 20

// The sources of a SessionStart that end a context.
const (
	AfterClear   = "clear"
	AfterCompact = "compact"
)

// WorkflowAgent is the type of the subagents that a workflow starts.
const WorkflowAgent = "workflow-subagent"

// Event is one message from the host.
type Event struct {
	Name      Name
	Session   string
	Agent     string // empty in the main conversation
	AgentType string
	Prompt    string // identifies the user's prompt; older hosts send none
	Cwd       string // follows cd
	Source    string // of a SessionStart
	Loaded    string // the file of an InstructionsLoaded
	Raw       string
	Text      string // of a UserPromptSubmit
	Planning  bool   // the conversation is in plan mode

	Call     string // identifies the tool call
	Duration time.Duration
	// LoadsRulesOnWrite is set for a host that loads scoped rules for writes and shell reads too, not for Read alone.
	// Events name no version, so this goes by a field that the older hosts lack.
	LoadsRulesOnWrite bool

	transcript                        string
	tool                              string
	input, response, failure, results gjson.Result
}

// Read reads one event. It takes all of the input, so that the host never writes to a closed pipe.
func Read(input io.Reader) (Event, error) {
	data, err := io.ReadAll(io.LimitReader(input, MaxSize+1))
	if err != nil {
		return Event{}, fmt.Errorf("read the event: %w", err)
	}
	if len(data) > MaxSize {
		_, _ = io.Copy(io.Discard, input)
		return Event{}, fmt.Errorf("the event is larger than %d MiB", MaxSize>>20)
	}
	raw := strings.TrimSpace(fsys.TrimBOM(string(data)))
	if !strings.HasPrefix(raw, "{") || !strings.HasSuffix(raw, "}") {
		return Event{}, errors.New("the event is not a JSON object")
	}
	event := Event{Raw: raw}
	gjson.Parse(raw).ForEach(event.set)
	return event, nil
}

func (e *Event) set(key, value gjson.Result) bool {
	switch key.Str {
	case "hook_event_name":
		e.Name = Name(value.Str)
	case "session_id":
		e.Session = value.Str
	case "agent_id":
		e.Agent = value.Str
	case "agent_type":
		e.AgentType = value.Str
	case "prompt_id":
		e.Prompt = value.Str
	case "prompt":
		e.Text = Asked(value.Str)
	case "permission_mode":
		e.Planning = value.Str == "plan"
	case "tool_calls":
		e.results = value
	case "cwd":
		e.Cwd = value.Str
	case "source":
		e.Source = value.Str
	case "transcript_path":
		e.transcript = value.Str
	case "tool_use_id":
		e.Call = value.Str
	case "duration_ms":
		e.Duration = time.Duration(value.Int()) * time.Millisecond
	case "context_window":
		e.LoadsRulesOnWrite = true
	case "tool_name":
		e.tool = value.Str
	case "tool_input":
		e.input = value
	case "error":
		e.failure = value
	case "file_path":
		e.Loaded = value.Str
	case "tool_response":
		e.response = value
	}
	return true
}

// Asked returns a prompt, or "" for what the host submits as one when a task has ended or a local command has run.
func Asked(prompt string) string {
	if strings.HasPrefix(prompt, "<task-notification>") || strings.HasPrefix(prompt, "<local-command-") {
		return ""
	}
	return prompt
}

// Transcript returns the transcript of the event's own context. The event of a subagent names its parent's.
func (e *Event) Transcript() string {
	name := "agent-" + filepath.Base(e.Agent) + ".jsonl"
	if e.Agent == "" || e.transcript == "" || filepath.Base(e.transcript) == name {
		return e.transcript
	}
	folder := filepath.Join(strings.TrimSuffix(e.transcript, ".jsonl"), "subagents")
	// The agents of each workflow have a folder of their own.
	if inRuns, _ := fs.Glob(os.DirFS(folder), "workflows/*/"+name); len(inRuns) > 0 {
		return filepath.Join(folder, inRuns[0])
	}
	return filepath.Join(folder, name)
}

// ResultOf returns what a PostToolBatch says that the model got from a call, after all other hooks.
func (e *Event) ResultOf(call string) (string, bool) {
	for _, result := range e.results.Array() {
		if result.Get("tool_use_id").Str == call {
			return contentText(result.Get("tool_response")), result.Get("tool_response").Exists()
		}
	}
	return "", false
}

// ProjectSlug returns the name of the folder that holds the conversation's transcript. It follows the launch folder.
func (e *Event) ProjectSlug() string { return filepath.Base(filepath.Dir(e.transcript)) }

// IsFork reports whether the event's subagent began as a copy of the conversation.
func (e *Event) IsFork() bool { return e.AgentType == "fork" }

// Failed reports whether the event is about a call that ended in an error.
func (e *Event) Failed() bool { return e.Name == PostToolUseFailure }

// IsAfterCall reports whether the event is about a call that has ended, well or not.
func (e *Event) IsAfterCall() bool { return e.Name == PostToolUse || e.Failed() }
