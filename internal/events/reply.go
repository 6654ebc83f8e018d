package events

import (
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/display"
)

// MaxContext is how many characters of added context the host passes on. It replaces more by a preview.
const MaxContext = 10_000

// HoldLead is how the reason for a hold begins. It tells holds from other refusals in a transcript.
const HoldLead = "Not a failure: rulekeeper paused this call"

// Reply is the hook's answer to one event. It has no way to say "allow": permissions stay the user's.
type Reply struct {
	ToModel []string // paragraphs
	ToUser  []string // sentences; they cost no tokens
	Deny    string   // why a PreToolUse is refused
}

// JSON returns what to print, which is nothing for an empty reply.
func (r Reply) JSON(event Name) []byte {
	context := strings.Join(r.ToModel, "\n\n")
	if r.Deny == "" && context == "" && len(r.ToUser) == 0 {
		return nil
	}
	// A character outside the BMP counts twice, and is never shorter than that in bytes.
	if len(context) >= MaxContext {
		context = strings.ToValidUTF8(context[:MaxContext-len("…")-1], "") + "…"
	}
	out := append(make([]byte, 0, 1024+(len(context)+len(r.Deny))*9/8), '{')
	if len(r.ToUser) > 0 {
		out = member(out, "systemMessage", display.Line("rulekeeper: "+strings.Join(r.ToUser, " ")))
	}
	if r.Deny != "" || context != "" {
		out = member(append(key(out, "hookSpecificOutput"), '{'), "hookEventName", string(event))
		if r.Deny != "" {
			out = member(member(out, "permissionDecision", "deny"), "permissionDecisionReason", r.Deny)
		} else {
			out = member(out, "additionalContext", context)
		}
		out = append(out, '}')
	}
	return append(out, '}', '\n')
}

func key(out []byte, name string) []byte {
	if out[len(out)-1] != '{' {
		out = append(out, ',')
	}
	return append(gjson.AppendJSONString(out, name), ':')
}

func member(out []byte, name, value string) []byte {
	return gjson.AppendJSONString(key(out, name), value)
}
