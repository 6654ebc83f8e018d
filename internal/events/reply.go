package events

import (
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/display"
)

// MaxContext is how many characters of added context the host passes on. It replaces more by a preview.
const MaxContext = 10_000

// Reply is the hook's answer to one event. It has no way to say "allow": permissions stay the user's.
type Reply struct {
	ToModel []string // paragraphs
	ToUser  []string // sentences; they cost no tokens
	Deny    string   // why a PreToolUse is refused
}

// JSON gives what to print, which is nothing for an empty reply.
func (r Reply) JSON(event Name) []byte {
	var specific []byte
	if r.Deny != "" {
		specific = member([]byte(`"permissionDecision":"deny"`), "permissionDecisionReason", r.Deny)
	} else if text := strings.Join(r.ToModel, "\n\n"); text != "" {
		// A character outside the BMP counts twice, and is never shorter than that in bytes.
		if len(text) >= MaxContext {
			text = strings.ToValidUTF8(text[:MaxContext-len("…")-1], "") + "…"
		}
		specific = member(nil, "additionalContext", text)
	}
	var members []byte
	if specific != nil {
		members = append(append([]byte(`"hookSpecificOutput":{`), member(specific, "hookEventName", string(event))...), '}')
	}
	if len(r.ToUser) > 0 {
		members = member(members, "systemMessage", display.Line("rulekeeper: "+strings.Join(r.ToUser, " ")))
	}
	if members == nil {
		return nil
	}
	return append(append([]byte{'{'}, members...), '}', '\n')
}

func member(members []byte, key, value string) []byte {
	if len(members) > 0 {
		members = append(members, ',')
	}
	return gjson.AppendJSONString(append(gjson.AppendJSONString(members, key), ':'), value)
}
