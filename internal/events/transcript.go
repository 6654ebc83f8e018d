package events

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/cache"
)

// MaxCatchUp is how much of a transcript one event reads. Of more, it reads the end.
const MaxCatchUp = 1 << 20

// Record is a line of a transcript that bears on what a context holds.
type Record struct {
	Kind RecordKind
	UUID string
	Time int64 // in milliseconds since 1970; 0 if the line gives none

	Path      string   // Attached, Returned: a file whose whole text was sent
	Parent    string   // Prompted: the line that it follows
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
func Follow(path string, offset int64, visit func(Record)) (int64, error) {
	if path == "" {
		return offset, nil
	}
	file, size, err := cache.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return offset, nil
	} else if err != nil {
		return offset, err
	}
	defer file.Close()
	if size < offset { // it was replaced
		offset = 0
	}
	if size-offset > MaxCatchUp {
		offset = size - MaxCatchUp // in the middle of a line, which then reads as nothing
		visit(Record{Kind: Skipped})
	}
	if offset == size {
		return offset, nil
	}
	lines := bufio.NewScanner(io.NewSectionReader(file, offset, size-offset))
	lines.Buffer(make([]byte, min(size-offset+1, 32<<10)), MaxCatchUp+1)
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

// parseRecord copies what it keeps, because the line's memory is used again.
func parseRecord(data []byte) Record {
	var record Record
	if data[0] != '{' {
		return record
	}
	var kind, subtype string
	var attachment, message, compaction, parent, result gjson.Result
	gjson.Parse(unsafe.String(unsafe.SliceData(data), len(data))).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			kind = value.Str
			return isConversation(kind)
		case "subtype":
			subtype = value.Str
		case "attachment":
			attachment = value
		case "message":
			message = value
		case "compactMetadata":
			compaction = value
		case "uuid":
			record.UUID = own(value)
		case "timestamp":
			if at, err := time.Parse(time.RFC3339, value.Str); err == nil {
				record.Time = at.UnixMilli()
			}
		case "parentUuid":
			parent = value
		case "toolUseResult":
			result = value
		}
		// What follows these fields repeats the content, and matters only for the Read of a Markdown file.
		return kind == "" || kind == "system" || record.UUID == "" || record.Time == 0 || !attachment.Exists() && !message.Exists() ||
			kind == "user" && !result.Exists() && bytes.Contains(data, []byte(`.md"`))
	})
	switch {
	case subtype == "compact_boundary":
		record.Kind, record.Preserved = Compacted, ownAll(compaction.Get("preservedMessages.uuids"))
	case kind == "attachment":
		record.readAttachment(attachment)
	case kind == "assistant":
		record.Kind, record.Message, record.Complete = Answered, own(message.Get("id")), message.Get("stop_reason").Str != ""
		record.Calls = ownAll(message.Get("content.#.id"))
	case kind == "user":
		record.readResults(message, result.Get("file"))
		if record.Kind == Prompted {
			record.Parent = own(parent)
		}
	case kind == "system":
		record.Kind = Other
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
	switch r.Kind = Other; attachment.Get("type").Str {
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

func own(value gjson.Result) string { return strings.Clone(value.Str) }

func ownAll(list gjson.Result) []string {
	var texts []string
	list.ForEach(func(_, value gjson.Result) bool {
		texts = append(texts, own(value))
		return true
	})
	return texts
}
