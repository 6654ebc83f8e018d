package events

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// line is the top level of one line of a transcript. Its strings share the line's memory.
type line struct {
	kind, subtype     string
	uuid, parent, cwd string
	time              time.Time // zero if it has none
	subagent, meta    bool
	summary           bool // of a compaction

	attachment, message, content, compaction, result gjson.Result
}

// read takes in the fields in their order, until enough says so. It reports whether the line belongs to the
// conversation, and not to the host's bookkeeping.
func (l *line) read(text string, enough func() bool) bool {
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			l.kind = value.Str
		case "subtype":
			l.subtype = value.Str
		case "uuid":
			l.uuid = value.Str
		case "parentUuid":
			l.parent = value.Str
		case "cwd":
			l.cwd = value.Str
		case "timestamp":
			l.time, _ = time.Parse(time.RFC3339, value.Str)
		case "isSidechain":
			l.subagent = value.Bool()
		case "isMeta":
			l.meta = value.Bool()
		case "isCompactSummary":
			l.summary = value.Bool()
		case "attachment":
			l.attachment = value
		case "message":
			l.message = value
		case "content":
			l.content = value
		case "compactMetadata":
			l.compaction = value
		case "toolUseResult":
			l.result = value
		}
		return l.kind == "" || l.isConversation() && !enough()
	})
	return l.isConversation()
}

func (l *line) isConversation() bool {
	return l.kind == "attachment" || l.kind == "assistant" || l.kind == "user" || l.kind == "system"
}

func (l *line) isCompaction() bool { return l.subtype == "compact_boundary" }

// contentText returns the text of a message or a result, which is a string or a list of blocks.
func contentText(content gjson.Result) string {
	if content.IsArray() {
		return strings.Join(texts(content.Get("#.text")), "\n")
	}
	return content.Str
}

func texts(list gjson.Result) []string {
	var all []string
	for _, value := range list.Array() {
		all = append(all, value.Str)
	}
	return all
}
