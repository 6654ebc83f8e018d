package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
)

// overgrown returns a project whose CLAUDE.md has 300 KB in 110 sections: 80 about a folder, 20 records and 10 global.
func overgrown() map[string]string {
	files := map[string]string{}
	var text strings.Builder
	text.WriteString("# Warehouse\n\nA service for stock and orders.\n")
	for i := range 110 {
		folder := fmt.Sprintf("services/unit%02d", i%37)
		files[folder+"/main.ts"] = ""
		heading := fmt.Sprintf("Handling, part %d\n\nThis holds for `%s/`.", i, folder)
		line := "- Check case %d before you store a row, and say which field was wrong.\n"
		switch i % 11 {
		case 3:
			heading = fmt.Sprintf("Work log %d", i)
			line = "- 2026-03-14: moved queue %d to a worker of its own after the outage.\n"
		case 7:
			heading = fmt.Sprintf("Suites %d\n\n| File | Covers |\n|---|---|", i)
			line = "| `case%d.test.ts` | an order that is split between two warehouses |\n"
		case 10:
			heading = fmt.Sprintf("Deploying, stage %d\n\nStart with `%s/`.", i, folder)
			line = "- Wait for probe %d to turn green before you go on to the next region.\n"
		}
		fmt.Fprintf(&text, "\n## %s\n", heading)
		for row := range 39 {
			fmt.Fprintf(&text, line, marker(i)+row)
		}
	}
	files["CLAUDE.md"] = text.String()
	return files
}

// marker is a number that only one section holds.
func marker(section int) int { return 100_000 + 100*section }

func TestSplitSlimsAnOvergrownFile(t *testing.T) {
	t.Parallel()
	files := overgrown()
	if size := len(files["CLAUDE.md"]); size < 300_000 {
		t.Fatalf("CLAUDE.md has only %d bytes", size)
	}
	box := hosttest.New(t, files)
	box.WriteFiles(map[string]string{"plan.yaml": box.Rulekeeper("split", "CLAUDE.md")})
	summary := gjson.Parse(box.Rulekeeper("split", "CLAUDE.md", "--plan", "plan.yaml", "--format", "json"))
	before := summary.Get("start.before").Int()
	after := summary.Get("start.after").Int()
	ruleMap := summary.Get("map.after").Int()
	t.Logf("start: %d tokens before, %d after, and a map of %d", before, after, ruleMap)
	if after == 0 || (after+ruleMap)*5 > before {
		t.Errorf("the start went from %d to %d tokens, want a fifth at most", before, after+ruleMap)
	}

	read := hosttest.Do(hosttest.Read(box.Path("services/unit01/main.ts")))
	result := box.Run(hosttest.Current, hosttest.Script{Turns: []hosttest.Turn{read}})
	for i := range 110 {
		global := i%11 == 10
		ofFolder := i%37 == 1 && !slices.Contains([]int{3, 7, 10}, i%11)
		atStart := strings.Contains(result.Main[0].Text, fmt.Sprint(" ", marker(i), " "))
		onRead := strings.Contains(result.Main[1].New, fmt.Sprint(" ", marker(i), " "))
		if atStart != global || onRead != ofFolder {
			t.Errorf("section %d: sent at start %v, want %v; sent with the file %v, want %v",
				i, atStart, global, onRead, ofFolder)
		}
	}
}

func TestAMovedSectionLoadsForItsPathsAlone(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hosttest.New(t, map[string]string{
			"CLAUDE.md":         "# Shop\r\n\r\n## Pages\r\n\r\nRender on the server.\r\n\r\n@docs/words.md\r\n",
			"docs/words.md":     "A basket is not a cart.\n",
			"app/[id]/page.tsx": "x", "app/i/page.tsx": "x", "db/a.sql": "x", "src/db/pool.ts": "x",
		})
		box.Rulekeeper("move", "CLAUDE.md", "--section", "Pages", "--to", ".claude/rules/pages.md",
			"--paths", "app/[id]/**,db/**")
		for file, loads := range map[string]bool{
			"app/[id]/page.tsx": true, "db/a.sql": true, "app/i/page.tsx": false, "src/db/pool.ts": false,
		} {
			result := box.Run(version, hosttest.Script{Turns: []hosttest.Turn{hosttest.Do(hosttest.Read(box.Path(file)))}})
			if start := result.Main[0].Text; strings.Contains(start, "Render on") || !strings.Contains(start, "A basket") {
				t.Fatalf("the start should have the import and not the section, and has %q", hosttest.Loaded(start, box.Project))
			}
			if strings.Contains(result.Main[1].New, "Render on") != loads {
				rule, _ := os.ReadFile(box.Path(".claude/rules/pages.md"))
				t.Errorf("loads for %s: %v, with %q", file, !loads, rule)
			}
		}
	})
}
