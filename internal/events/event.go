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

	"rulekeeper/internal/jstext"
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
	raw := jstext.Trim(string(data))
	if !strings.HasPrefix(raw, "{") || !strings.HasSuffix(raw, "}") {
		return Event{}, errors.New("the event is not a JSON object")
	}
	fields := gjson.Parse(raw).Map()
	return Event{
		Name:              Name(fields["hook_event_name"].Str),
		Session:           fields["session_id"].Str,
		Agent:             fields["agent_id"].Str,
		AgentType:         fields["agent_type"].Str,
		Prompt:            fields["prompt_id"].Str,
		Cwd:               fields["cwd"].Str,
		Source:            fields["source"].Str,
		Loaded:            fields["file_path"].Str,
		Raw:               raw,
		Text:              asked(fields["prompt"].Str),
		Planning:          fields["permission_mode"].Str == "plan",
		Call:              fields["tool_use_id"].Str,
		Duration:          time.Duration(fields["duration_ms"].Int()) * time.Millisecond,
		LoadsRulesOnWrite: fields["context_window"].Exists(),
		transcript:        fields["transcript_path"].Str,
		tool:              fields["tool_name"].Str,
		input:             fields["tool_input"],
		response:          fields["tool_response"],
		failure:           fields["error"],
		results:           fields["tool_calls"],
	}, nil
}

// asked returns a prompt, or "" for what the host submits as one when a task has ended or a local command has run.
func asked(prompt string) string {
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
