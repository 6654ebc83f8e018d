package events

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/fsys"
)

// One event reads all that is new in a transcript, up to maxNew bytes: a pasted image alone takes megabytes.
// Of more, and of a transcript that it has not followed, it reads the last maxTail.
const (
	maxNew  = 32 << 20
	maxTail = 1 << 20
)

// coordinator is the origin of a message from the conversation to one of its subagents.
const coordinator = "coordinator"

// Record is a line of a transcript that bears on what a context holds.
type Record struct {
	Kind RecordKind
	UUID string
	Time int64 // in milliseconds since 1970; 0 if the line has none

	Paths     []string   // Attached, Returned: the instruction files whose whole text was sent
	Sent      []Delivery // Added
	Parent    string     // the line that it follows
	Preserved []string   // Compacted: the lines that stay in the context
	Message   string     // Answered: the model's message, of which a line holds one block
	Calls     []string   // Answered: the tool calls in it. Returned: the calls whose results these are
	Text      string     // Returned: an error. Added: a hook's text. Prompted, Messaged: what was asked
}

// RecordKind says what a Record tells.
type RecordKind uint8

// The kinds of Record.
const (
	Attached RecordKind = iota
	Added
	Compacted
	Answered
	Returned
	Prompted
	Messaged // a subagent was sent a further task, or the user typed while calls were running
	Other
)

// Cursor is a place in a transcript.
type Cursor struct {
	Offset   int64
	Followed bool // an earlier event has looked at the transcript
}

// Tail is what a transcript has gained since a Cursor.
type Tail struct {
	Skipped bool // lines before the first record were left unread
	Records []Record
	Cursor  Cursor // where to go on from
}

// Follow reads the complete lines past a cursor. The transcript lags behind the events, and need not exist yet.
func Follow(path string, from Cursor) (Tail, error) {
	tail := Tail{Cursor: Cursor{Offset: from.Offset, Followed: true}}
	file, size, err := fsys.Open(path)
	if os.IsNotExist(err) {
		return tail, nil
	} else if err != nil {
		return tail, err
	}
	defer file.Close()
	offset := from.Offset
	if size < offset { // it was replaced
		offset = 0
	}
	if size-offset > maxNew || size-offset > maxTail && !from.Followed {
		offset = size - maxTail // in the middle of a line, which then reads as nothing
		tail.Skipped = true
	}
	lines := bufio.NewScanner(io.NewSectionReader(file, offset, size-offset))
	lines.Buffer(make([]byte, min(size-offset+1, 32<<10)), maxNew+1)
	lines.Split(completeLines)
	fields := line{}
	for lines.Scan() {
		offset += int64(len(lines.Bytes()))
		if record, ok := parseRecord(lines.Text(), fields); ok {
			tail.Records = append(tail.Records, record)
		}
	}
	tail.Cursor.Offset = offset
	return tail, lines.Err()
}

// completeLines leaves a last line that the host is still writing.
func completeLines(data []byte, _ bool) (int, []byte, error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1, data[:end+1], nil
	}
	return 0, nil, nil
}

func parseRecord(text string, l line) (Record, bool) {
	if text[0] != '{' || !l.read(text) {
		return Record{}, false
	}
	record := Record{Kind: Other, UUID: l["uuid"].Str, Parent: l["parentUuid"].Str, Time: max(l.time().UnixMilli(), 0)}
	message := l["message"]
	switch kind := l["type"].Str; {
	case l.isCompaction():
		record.Kind = Compacted
		record.Preserved = texts(l["compactMetadata"].Get("preservedMessages.uuids"))
	case kind == "attachment":
		record.readAttachment(l["attachment"])
	case kind == "assistant":
		record.Kind = Answered
		record.Message = message.Get("id").Str
		record.Calls = texts(message.Get("content.#.id"))
	case kind == "user" && l["origin"].Get("kind").Str == coordinator:
		record.Kind = Messaged
		_, record.Text, _ = strings.Cut(contentText(message.Get("content")), "\n") // The host's own words come first,
		record.Text = record.Text[:max(strings.LastIndex(record.Text, "\n\n"), 0)] // and last.
	case kind == "user" && l["isMeta"].Bool():
		record.readSkills(message.Get("content.#.text"))
		record.readSkills(message.Get("content")) // A skill that runs in a subagent of its own is that one's prompt.
	case kind == "user":
		record.readResults(message, l["toolUseResult"])
		if record.Kind == Prompted && !l["isCompactSummary"].Bool() {
			record.Text = asked(contentText(message.Get("content")))
		}
	}
	return record, true
}

func (r *Record) readResults(message, result gjson.Result) {
	r.Kind = Prompted
	for _, block := range message.Get("content").ForEach {
		if call := block.Get("tool_use_id"); block.IsObject() && call.Exists() {
			r.Kind = Returned
			r.Calls = append(r.Calls, call.Str)
		}
		if strings.Contains(block.Raw, `"is_error"`) && block.Get("is_error").Bool() { // Contains is far quicker.
			r.Text = block.Get("content").Str
		}
	}
	// The path stands before the file's text, which each question about the lines has to pass over.
	path := result.Get("file.filePath").Str
	mayInstruct := strings.HasSuffix(path, ".md") || strings.Contains(path, ".claude")
	if mayInstruct && excerptOf(result.Get("file")).isWhole() {
		r.Paths = []string{path}
	}
}

// readSkills looks for the whole bodies of skills, which begin by naming their folders.
func (r *Record) readSkills(bodies gjson.Result) {
	for _, body := range texts(bodies) {
		isCut := strings.HasPrefix(body[strings.LastIndexByte(body, '\n')+1:], "[... skill content truncated")
		if rest, ok := strings.CutPrefix(body, "Base directory for this skill: "); ok && !isCut {
			dir, _, _ := strings.Cut(rest, "\n")
			r.Kind = Attached
			r.Paths = append(r.Paths, filepath.Join(dir, "SKILL.md"))
		}
	}
}

func (r *Record) readAttachment(attachment gjson.Result) {
	switch attachment.Get("type").Str {
	case "nested_memory":
		r.Kind = Attached
		r.Paths = []string{attachment.Get("path").Str}
	case "file": // mentioned with @, or restored after a compaction
		if excerptOf(attachment.Get("content.file")).isWhole() && !attachment.Get("truncated").Bool() {
			r.Kind = Attached
			r.Paths = []string{attachment.Get("filename").Str}
		}
	case "queued_command":
		if attachment.Get("origin.kind").Str == coordinator || attachment.Get("commandMode").Str == "prompt" {
			r.Kind = Messaged
			r.Text = asked(contentText(attachment.Get("prompt")))
		}
	case "invoked_skills": // restored after a compaction
		r.readSkills(attachment.Get("skills.#.content"))
	case "hook_additional_context":
		r.Kind = Added
		r.Text = strings.Join(texts(attachment.Get("content")), "\n\n")
		r.Sent = Deliveries(r.Text)
	}
}
