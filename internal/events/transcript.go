package events

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"unsafe"

	"rulekeeper/internal/fsys"

	"github.com/tidwall/gjson"
)

// One event reads all that is new in a transcript, up to maxNew bytes: a pasted image alone takes megabytes.
// Of more, and of a transcript that it has not followed, it reads the last maxTail.
const (
	maxNew  = 32 << 20
	maxTail = 1 << 20
)

// Record is a line of a transcript that bears on what a context holds.
type Record struct {
	Kind RecordKind
	UUID string
	Time int64 // in milliseconds since 1970; 0 if the line gives none

	Path      string   // Attached, Returned: a file whose whole text was sent
	Parent    string   // the line that it follows
	Preserved []string // Compacted: the lines that stay in the context
	Message   string   // Answered: the model's message, of which a line holds one block
	Complete  bool     // Answered: the message has ended
	Calls     []string // Answered: the tool calls in it. Returned: the calls whose results these are
	Text      string   // Returned: the beginning of an error. Added: a hook's text
}

// RecordKind says what a Record tells.
type RecordKind uint8

// The kinds of Record. Skipped stands for lines that were left unread.
const (
	Attached RecordKind = iota + 1
	Added
	Compacted
	Answered
	Returned
	Prompted
	Other
	Skipped
)

// Follow visits the records of the complete lines past offset, and returns the offset to go on from.
// The transcript lags behind the events, and need not exist yet.
func Follow(path string, offset int64, followed bool, visit func(Record)) (int64, error) {
	if path == "" {
		return offset, nil
	}
	file, size, err := fsys.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return offset, nil
	} else if err != nil {
		return offset, err
	}
	defer file.Close()
	if size < offset { // it was replaced
		offset = 0
	}
	if size-offset > maxNew || size-offset > maxTail && !followed {
		offset = size - maxTail // in the middle of a line, which then reads as nothing
		visit(Record{Kind: Skipped})
	}
	if offset == size {
		return offset, nil
	}
	lines := bufio.NewScanner(io.NewSectionReader(file, offset, size-offset))
	lines.Buffer(make([]byte, min(size-offset+1, 32<<10)), maxNew+1)
	lines.Split(completeLines)
	for lines.Scan() {
		offset += int64(len(lines.Bytes()))
		if record := parseRecord(lines.Bytes()); record.Kind != 0 {
			visit(record)
		}
	}
	return offset, lines.Err()
}

// completeLines leaves a last line that the host is still writing.
func completeLines(data []byte, _ bool) (int, []byte, error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1, data[:end+1], nil
	}
	return 0, nil, nil
}

func parseRecord(data []byte) Record {
	var l line
	text := unsafe.String(unsafe.SliceData(data), len(data))
	// What follows these fields repeats the content, and matters only for the Read of a Markdown file.
	enough := func() bool {
		return l.uuid != "" && !l.time.IsZero() && (l.attachment.Exists() || l.message.Exists()) &&
			(l.kind != "user" || l.result.Exists() || !strings.Contains(text, `.md"`))
	}
	if text[0] != '{' || !l.read(text, enough) {
		return Record{}
	}
	record := Record{Kind: Other, UUID: strings.Clone(l.uuid), Parent: strings.Clone(l.parent), Time: max(l.time.UnixMilli(), 0)}
	switch {
	case l.isCompaction():
		record.Kind, record.Preserved = Compacted, ownAll(l.compaction.Get("preservedMessages.uuids"))
	case l.kind == "attachment":
		record.readAttachment(l.attachment)
	case l.kind == "assistant":
		record.Kind, record.Message, record.Complete = Answered, own(l.message.Get("id")), l.message.Get("stop_reason").Str != ""
		record.Calls = ownAll(l.message.Get("content.#.id"))
	case l.kind == "user":
		record.readResults(l.message, l.result.Get("file"))
	}
	return record
}

func (r *Record) readResults(message, file gjson.Result) {
	r.Kind = Prompted
	message.Get("content").ForEach(func(_, block gjson.Result) bool {
		if call := block.Get("tool_use_id"); block.IsObject() && call.Exists() {
			r.Kind, r.Calls = Returned, append(r.Calls, own(call))
		}
		if strings.Contains(block.Raw, `"is_error"`) && block.Get("is_error").Bool() {
			text := block.Get("content").Str
			r.Text = strings.Clone(text[:min(len(text), 200)])
		}
		return true
	})
	if excerptOf(file).isWhole() {
		r.Path = own(file.Get("filePath"))
	}
}

func (r *Record) readAttachment(attachment gjson.Result) {
	switch attachment.Get("type").Str {
	case "nested_memory":
		r.Kind, r.Path = Attached, own(attachment.Get("path"))
	case "file": // mentioned with @, or restored after a compaction
		if excerptOf(attachment.Get("content.file")).isWhole() && !attachment.Get("truncated").Bool() {
			r.Kind, r.Path = Attached, own(attachment.Get("filename"))
		}
	case "hook_additional_context":
		r.Kind = Added
		for _, text := range ownAll(attachment.Get("content")) {
			r.Text += text + "\n\n"
		}
	}
}
