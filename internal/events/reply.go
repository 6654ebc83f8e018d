package events

import (
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/display"
	"rulekeeper/internal/jstext"
)

// The characters that the host passes on whole.
const (
	MaxContext = 10_000 // of added context; it replaces more by a preview
	MaxReason  = 30_000 // of the reason for a refusal
)

// Reply is the hook's answer to one event. It has no way to say "allow": permissions stay the user's.
type Reply struct {
	ToModel []string // paragraphs
	ToUser  []string // sentences; they cost no tokens
	Deny    string   // why a PreToolUse is refused
}

// JSON returns what to print, which is nothing for an empty reply.
func (r Reply) JSON(event Name) []byte {
	context := strings.Join(r.ToModel, "\n\n")
	if jstext.Chars(context) > MaxContext {
		context = string(utf16.Decode(utf16.Encode([]rune(context))[:MaxContext-1])) + "…"
	}
	var all, specific []string
	if len(r.ToUser) > 0 {
		all = append(all, member("systemMessage", display.Line("rulekeeper: "+strings.Join(r.ToUser, " "))))
	}
	if r.Deny != "" {
		specific = append(specific, member("permissionDecision", "deny"), member("permissionDecisionReason", r.Deny))
	}
	if context != "" {
		specific = append(specific, member("additionalContext", context))
	}
	if specific != nil {
		all = append(all, `"hookSpecificOutput":{`+member("hookEventName", string(event))+","+strings.Join(specific, ",")+"}")
	}
	if all == nil {
		return nil
	}
	return []byte("{" + strings.Join(all, ",") + "}\n")
}

// member spares the hook encoding/json, whose first use costs more than the rest of an event.
func member(name, value string) string {
	return `"` + name + `":` + string(gjson.AppendJSONString(nil, value))
}
