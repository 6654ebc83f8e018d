package events

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/phrase"
)

// line is the top level of a transcript's line. It is read once, since a field may take megabytes.
type line map[string]gjson.Result

// read replaces the fields, since a new map for each line would cost more memory than the lines. It reports whether
// the line belongs to the conversation, and not to the host's bookkeeping.
func (l line) read(text string) bool {
	clear(l)
	for key, value := range gjson.Parse(text).ForEach {
		l[key.Str] = value
	}
	return phrase.Among(l["type"].Str, "attachment assistant user system")
}

// time is zero for a line that has none.
func (l line) time() time.Time {
	at, _ := time.Parse(time.RFC3339, l["timestamp"].Str)
	return at
}

func (l line) isCompaction() bool { return l["subtype"].Str == "compact_boundary" }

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
