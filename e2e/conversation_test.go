package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/hosttest"
)

const (
	holdMark   = "rulekeeper paused this call"
	noticeMark = "before these rules were in your context"
	mapMark    = "Scoped rules. Before you create"
	watchMark  = "rulekeeper checked the files"

	srcRule = "Source files begin with a haiku."
	// thinking is long enough for the host's transcript to be current at the next call, also on a busy machine.
	thinking = 700 * time.Millisecond
)

func scopedRule(pattern, text string) string {
	return "---\npaths:\n  - \"" + pattern + "\"\n---\n" + text + "\n"
}

// hooked is a project with one rule for src/, two files there and the hook installed.
func hooked(t *testing.T, files map[string]string) *hosttest.Sandbox {
	t.Helper()
	box := hosttest.New(t, map[string]string{
		"CLAUDE.md":            "Be brief.\n",
		".claude/rules/src.md": scopedRule("src/**", srcRule),
		"src/old.ts":           "old\n",
		"src/other.ts":         "other\n",
	})
	box.WriteFiles(files)
	box.Rulekeeper("install")
	return box
}

// keepEvents unregisters every other event.
func keepEvents(t *testing.T, box *hosttest.Sandbox, names ...string) {
	t.Helper()
	path := filepath.Join(box.ConfigDir(), "settings.json")
	var settings struct {
		Hooks map[string]any `json:"hooks"`
	}
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &settings) != nil {
		t.Fatalf("cannot read %s: %v", path, err)
	}
	for name := range settings.Hooks {
		if !slices.Contains(names, name) {
			delete(settings.Hooks, name)
		}
	}
	if data, err = json.Marshal(settings); err != nil || os.WriteFile(path, data, 0o600) != nil {
		t.Fatalf("cannot write %s: %v", path, err)
	}
}

// each makes one turn of each call.
func each(calls ...hosttest.Call) []hosttest.Turn {
	var turns []hosttest.Turn
	for _, call := range calls {
		turns = append(turns, hosttest.Do(call))
	}
	return turns
}

// told returns all that the requests added to the conversation.
func told(requests []hosttest.Request) string {
	var text strings.Builder
	for _, request := range requests {
		text.WriteString(request.New)
	}
	return text.String()
}

func wantCount(t *testing.T, text, part string, want int) {
	t.Helper()
	if got := strings.Count(text, part); got != want {
		t.Errorf("got %q %d times, want %d, in text that ends:\n%s", part, got, want, text[max(len(text)-2500, 0):])
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
