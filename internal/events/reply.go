package events

import (
	"strings"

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
	context := jstext.Cut(strings.Join(r.ToModel, "\n\n"), MaxContext, "…")
	if len(r.ToUser) == 0 && r.Deny == "" && context == "" {
		return nil
	}
	out := append(make([]byte, 0, 1024+(len(context)+len(r.Deny))*9/8), '{') // Growing would copy the rules again.
	if len(r.ToUser) > 0 {
		out = member(out, "systemMessage", display.Line("rulekeeper: "+strings.Join(r.ToUser, " ")))
	}
	if r.Deny != "" || context != "" {
		out = append(key(out, "hookSpecificOutput"), '{')
		out = member(out, "hookEventName", string(event))
		if r.Deny != "" {
			out = member(out, "permissionDecision", "deny")
			out = member(out, "permissionDecisionReason", r.Deny)
		}
		if context != "" {
			out = member(out, "additionalContext", context)
		}
		out = append(out, '}')
	}
	return append(out, '}', '\n')
}

// member spares the hook encoding/json, whose first use costs more than the rest of an event.
func member(out []byte, name, value string) []byte {
	return gjson.AppendJSONString(key(out, name), value)
}

func key(out []byte, name string) []byte {
	if out[len(out)-1] != '{' {
		out = append(out, ',')
	}
	return append(gjson.AppendJSONString(out, name), ':')
}
