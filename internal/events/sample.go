package events

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// AfterWrite returns the event that the host sends when the model has created a file.
func AfterWrite(session, cwd, path, content string) []byte {
	event, _ := json.Marshal(map[string]any{ // strings always encode
		"hook_event_name": PostToolUse,
		"session_id":      session,
		"cwd":             cwd,
		"tool_name":       "Write",
		"tool_use_id":     "toolu_" + session,
		"tool_input":      map[string]string{"file_path": path, "content": content},
		"tool_response":   map[string]any{"type": "create", "filePath": path, "content": content, "originalFile": nil},
	})
	return event
}

// ToModel returns the text that the host would pass on to the model from a hook's output.
func ToModel(output []byte) string {
	if !json.Valid(output) {
		return ""
	}
	return gjson.GetBytes(output, "hookSpecificOutput.additionalContext").Str
}
