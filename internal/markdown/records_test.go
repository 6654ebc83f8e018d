package markdown

import (
	"fmt"
	"strings"
	"testing"
)

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+10)
	}
	return text.String()
}

func TestRecords(t *testing.T) {
	const files = "| File | Covers |\n|---|---|\n"
	testRows := repeat(30, "| `src/a%d.test.ts` | the parser |\n")
	for name, c := range map[string]struct{ text, want string }{
		"table of files": {"## Tests\n" + files + testRows, "inventory Tests"},
		"no heading":     {files + testRows, "inventory "},
		"one part of a rule": {
			"# Testing\nRun them.\n## Style\nBe brief.\n## Suites\n" + files + testRows,
			"inventory Suites",
		},
		"inventory in parts": {
			"## Inventory\n### Unit\n" + files + testRows + "### Browser\n" + files + testRows,
			"inventory Inventory",
		},
		"rules beside inventory": {
			"# Inventory\n## Conventions\nBe brief.\n## Unit\n" + files + testRows,
			"inventory Unit",
		},
		"dated items": {"## Notes\n" + repeat(9, "- **2026-01-%d**: moved the queue\n"), "log Notes"},
		"dated paragraphs": {
			"## History\n" + repeat(4, "March %d, 2026: we moved the queue.\n\n"),
			"history History",
		},
		"dated subsections": {"## Sessions\n" + repeat(9, "### 2026-01-%d\nMoved the queue.\n"), "log Sessions"},
		"versions":          {"## Changelog\n" + repeat(3, "### v1.%d\n- A faster queue\n"), "changelog Changelog"},
		"past tense":        {"## Recent changes\n" + repeat(5, "- Added queue %d\n"), "changelog Recent changes"},
		"untitled past":     {"## Work\n" + repeat(30, "- Fixed queue %d\n"), "history Work"},
		"tree of files":     {"## Layout\n```\n" + repeat(90, "├── a%d.ts\n") + "```\n", "inventory Layout"},
		"files in the last cell": {
			"## Tests\n" + files + repeat(30, "| the big parser | a%d.ts |\n"),
			"inventory Tests",
		},
		"log of lessons": {"## Lessons log\n" + repeat(9, "- 2026-01-%d: the queue broke\n"), "log Lessons log"},
		"stories": {
			"## Bug history\n" + repeat(9, "### Bug %d\nThe queue was full.\n"),
			"history Bug history",
		},

		"the written map":    {"## Last\n<!-- rulekeeper: map begin -->\n" + repeat(30, "- `a%d.md`: api\n"), ""},
		"short table":        {"## Tests\n" + files + repeat(8, "| `a%d.ts` | the parser |\n"), ""},
		"known gaps":         {"## Known gaps\n" + files + testRows, ""},
		"conventions":        {"## Naming\n| File | Convention |\n|---|---|\n" + testRows, ""},
		"directives":         {"## Files\n" + files + repeat(30, "| `a%d.ts` | never edit it |\n"), ""},
		"dated rules":        {"## Notes\n" + repeat(9, "- 2026-01-%d: always lock the queue\n"), ""},
		"about a changelog":  {"## Changelog\n" + repeat(9, "- Keep an entry under %d words\n"), ""},
		"numbered sections":  {"## Design\n" + repeat(9, "### 2.%d Queue\nIt is a ring.\n"), ""},
		"example in a fence": {"## Log\n```\n" + repeat(9, "- 2026-01-%d: moved\n\n") + "```\n", ""},
	} {
		d := Parse(c.text, 0)
		got := strings.Join(texts(d.Records(), func(r Record) string {
			title := ""
			if r.Section >= 0 {
				title = d.Sections[r.Section].Title
			}
			return string(r.Kind) + " " + title
		}), "; ")
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
