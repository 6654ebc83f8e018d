package events

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Entry is what one line of a finished transcript tells about costs and hooks.
// A forked conversation begins with copies of its origin's lines, which keep their UUID and Time.
type Entry struct {
	UUID     string
	Time     time.Time // zero if the line has none
	Cwd      string
	Subagent bool

	// RecordsLoads marks what a transcript that records loads begins with. Those of subagents on 2.1.145 record none.
	RecordsLoads bool
	Compacted    bool
	Instructions []string // the texts of the start files, which 2.1.145 does not record
	Loaded       string   // a file that the host loaded on demand
	Input        int      // all the tokens that the model was sent for this answer
	Calls        []Event  // the tool calls of this answer
	Blocks       []Block
	Sent         []Delivery // the rules that the hook sent or asked for
}

// Block is a hook's refusal of a call, a result, a prompt or the end of a turn.
type Block struct {
	// Command is empty when the hook refused in JSON, except after a tool has run: the host does not record it.
	Command string
	Reason  string
	// Doubtful marks a failed call that may be no hook's doing: 2.1.145 records a deny in JSON as its bare reason.
	Doubtful bool
}

// parse reports whether the line belongs to the conversation, and not to the host's bookkeeping.
func (e *Entry) parse(text string, abridged bool, l line) bool {
	if !l.read(text) {
		return false
	}
	*e = Entry{
		UUID: l["uuid"].Str, Time: l.time(), Cwd: l["cwd"].Str,
		Subagent: l["isSidechain"].Bool(), Compacted: l.isCompaction(),
	}
	switch kind := l["type"].Str; {
	case kind == "attachment":
		e.readAttachment(l["attachment"], abridged)
	case kind == "assistant":
		e.readAnswer(l["message"])
	case kind == "user" && l["isMeta"].Bool():
		e.readNotice(l["message"].Get("content").Str, " hook feedback:\n")
	case kind == "user":
		e.readResults(l["message"])
	default:
		e.readNotice(l["content"].Str, " operation blocked by hook:\n")
	}
	return true
}

func (e *Entry) readAttachment(attachment gjson.Result, abridged bool) {
	switch attachment.Get("type").Str {
	case "environment":
		e.RecordsLoads = true
	case "nested_memory":
		e.Loaded = attachment.Get("path").Str
	case "hook_additional_context":
		e.Sent = Deliveries(strings.Join(texts(attachment.Get("content")), "\n\n"))
	case "instructions":
		if !abridged {
			e.Instructions = texts(attachment.Get("files.#.content"))
		}
	case "hook_blocking_error":
		// A refusal to stop is followed by its feedback, which is counted instead.
		if event := attachment.Get("hookEvent").Str; event != "Stop" && event != "SubagentStop" {
			refusal := attachment.Get("blockingError")
			e.Blocks = []Block{{Command: refusal.Get("command").Str, Reason: refusal.Get("blockingError").Str}}
		}
	}
}

func (e *Entry) readAnswer(message gjson.Result) {
	usage := message.Get("usage")
	for _, part := range []string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		e.Input += int(usage.Get(part).Int())
	}
	for _, call := range message.Get(`content.#(type=="tool_use")#`).Array() {
		e.Calls = append(e.Calls, Event{tool: call.Get("name").Str, input: call.Get("input")})
	}
}

func (e *Entry) readResults(message gjson.Result) {
	for _, failure := range texts(message.Get("content.#(is_error==true)#.content")) {
		e.Sent = append(e.Sent, Deliveries(failure)...)
		text, framed := afterEvent(failure, " hook error: ")
		if framed && strings.HasPrefix(failure, "PreToolUse:") {
			e.Blocks = append(e.Blocks, blockOf(text))
		} else {
			e.Blocks = append(e.Blocks, Block{Reason: failure, Doubtful: true})
		}
	}
}

func (e *Entry) readNotice(notice, frame string) {
	if text, framed := afterEvent(notice, frame); framed {
		text, _, _ = strings.Cut(text, "\n\nOriginal prompt: ")
		e.Blocks = []Block{blockOf(text)}
	}
}

// afterEvent returns the rest of a text that begins with one word, the name of an event, and then frame.
func afterEvent(text, frame string) (string, bool) {
	return strings.CutPrefix(text[max(strings.IndexByte(text, ' '), 0):], frame)
}

// blockOf reads "[command]: stderr", which exit status 2 leaves, or else a reason that was given in JSON.
func blockOf(text string) Block {
	if command, reason, ok := strings.Cut(text, "]: "); ok && strings.HasPrefix(command, "[") {
		return Block{Command: command[1:], Reason: reason}
	}
	return Block{Reason: text}
}
