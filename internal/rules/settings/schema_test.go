package settings

import (
	"testing"

	"github.com/tidwall/gjson"
)

// Recorded cases show which files the host drops. This pins what users are told about it.
func TestAFaultNamesItsKeyAndQuotesNoValue(t *testing.T) {
	for text, want := range map[string]string{
		`{"model": "opus", "unknown": 1, "hooks": {"PreToolUse": null}, "PreToolUse": []}`: "",

		`["secret"]`:                            "it is not a JSON object",
		`{"apiKeyHelper": ["secret"]}`:          "apiKeyHelper must be a string",
		`{"defaultShell": "secret"}`:            "defaultShell must be bash or powershell",
		`{"statusLine": {"type": "command"}}`:   "statusLine.command must be a string",
		`{"enabledPlugins": {"a@b": "secret"}}`: "enabledPlugins.a@b must be true, false or a list",

		`{"hooks": {"PreToolUse": [{"hooks": []}, {"type": "command"}]}}`: "hooks.PreToolUse.1.hooks must be a list",
	} {
		if got := faultIn(gjson.Parse(text)); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
