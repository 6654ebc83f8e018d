package plan_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

const (
	english  = "- Validate input at the edge, and return a typed error that names the field.\n- Prefer small functions; never log a token or a password.\n"
	german   = "- Eingaben werden am Rand geprüft, und jeder Fehler nennt das betroffene Feld.\n- Funktionen bleiben kurz und tragen sprechende Namen.\n"
	japanese = "- 入力は境界で検証し、エラーには対象の項目名を含める。\n- 関数は短く保ち、内容が分かる名前を付ける。\n"
	story    = "The queue filled up overnight and the workers fell behind, so the team added a second consumer and the backlog cleared. "
)

// A section is a template in which NAME is its package, EXT a file type, N its number and BODY fills it up.
type style struct {
	body    string
	scoped  []string
	records []string // likewise, but their last line is what repeats
	global  []string
}

func styles() map[string]style {
	records := []string{
		"## Files of NAME\n\n| File | Purpose |\n| --- | --- |\n| `packages/NAME/src/index.ts` | Entry point number N |\n",
		"## Work log N\n\n- 2025-03-14: moved NAME to the new queue, and closed the ticket\n",
		"## Changelog of NAME\n\n- v1.N.0: fixed a crash on empty input, added paging\n",
		"## Incident 2025-04-02: NAME was down\n\n" + story,
		"## ADR-N: A queue for NAME\n\n### Status\n\nAccepted.\n\n### Decision\n\nWe use one queue.\n\n### Context\n\n" + story,
		"## Incident log N\n\n### INC-N: late jobs\n\n" + story,
		"## 2025-06-01 — Session notes\n\n" + story,
	}
	global := []string{
		"## Deploying NAME\n\nBuild `packages/NAME/` first.\n",
		"## Old data\n\nIn `packages/NAME/`, ask before you delete a fixture.\n",
		"## Commit messages\n\nName the package, such as `packages/NAME/`.\n",
		"## Layers\n\n`packages/NAME/` may import `libs/shared/`, and not the other way round.\n",
		"## Style N\n\nThis holds everywhere, as `packages/NAME/` shows.\n",
	}
	of := func(scoped ...string) style { return style{english, scoped, records, global} }
	return map[string]style{
		"path in the heading": of("## packages/NAME\n\nBODY", "## Rules for `packages/NAME/`\n\nBODY"),
		"name in the heading": of("## NAME\n\nBODY", "## N. NAME: error handling\n\nBODY", "## The NAME service\n\nBODY"),
		"backticks":           of("## Area N\n\nThe code is in `packages/NAME/`.\n\nBODY", "## Area N\n\nBODY- See `packages/NAME/src/index.ts` and `packages/NAME/src/`.\n"),
		"prose":               of("## Area N\n\nWhen you work on anything that lies\nunder packages/NAME, mind these.\n\nBODY", "## Area N\n\nThis is about the NAME package.\n\nBODY"),
		"commands":            of("## Area N\n\nBODY\n```sh\ncd packages/NAME\npnpm --filter @shop/NAME test\n```\n", "## NAME checks\n\nBODY- Run `go test ./packages/NAME/...` before you commit.\n"),
		"file types":          of("## Area N\n\nFor `*.EXT` files.\n\nBODY", "## Writing .EXT files\n\nBODY", "## Python, part N\n\nBODY", "## Area N\n\nThis applies to all TypeScript files.\n\nBODY"),
		"nested headings":     of("## NAME\n\n### Errors\n\nBODY\n#### Details\n\nKeep the cause.\n", "## Part N\n\n### `packages/NAME`\n\n#### Testing\n\nBODY"),
		"German": {german, []string{"## Modul NAME\n\nBODY", "## Bereich N\n\nDer Code liegt im Ordner NAME.\n\nBODY", "## Regeln für packages/NAME\n\nBODY"},
			[]string{"## Änderungsprotokoll N\n\n- 14.03.2025: NAME auf die neue Warteschlange umgestellt\n", "## Vorfall N: NAME\n\nDie Warteschlange lief über Nacht voll. "},
			[]string{"## Bereitstellung\n\nZuerst `packages/NAME/` bauen.\n", "## Altdaten\n\nIn `packages/NAME/` nichts ohne Rückfrage löschen.\n"}},
		"Japanese": {japanese, []string{"## NAMEの規約\n\nBODY", "## 領域N\n\npackages/NAME/配下のコードに適用する。\n\nBODY"},
			[]string{"## 変更履歴N\n\n- 2025年3月14日: NAMEを新しいキューに移行した\n", "## 障害報告 N\n\n夜間にキューが溢れ、処理が遅れた。"},
			[]string{"## リリース手順\n\n`packages/NAME/` を先にビルドする。\n", "## 古いデータ\n\n`packages/NAME/` のデータは確認してから削除する。\n"}},
	}
}

// overgrown gives 110 sections of 300 KB in all, each ending in a mark, and for each mark the file that it is about.
// That is empty for a global section, and a record has no entry.
func (s style) overgrown() (files, about map[string]string) {
	const size = 2750
	files, about = map[string]string{"libs/shared/index.ts": "x"}, map[string]string{}
	var text strings.Builder
	for i := range 110 {
		name, mark := fmt.Sprintf("%c%cunit", 'a'+i%40/10, 'a'+i%10), fmt.Sprintf("mark%03d", i)
		files["packages/"+name+"/src/index.ts"], files["packages/"+name+"/src/a.py"], files["packages/"+name+"/a.sql"] = "x", "x", "x"
		var section string
		switch {
		case i%11 == 10:
			section, about[mark] = s.global[i/11%len(s.global)]+"\nBODY", ""
		case i%4 == 3:
			section = s.records[i/4%len(s.records)]
			last := section[strings.LastIndex(strings.TrimSuffix(section, "\n"), "\n")+1:]
			section += strings.Repeat(last, size/len(last))
		default:
			section, about[mark] = s.scoped[i%len(s.scoped)], "packages/"+name+"/src/index.ts"
			if strings.Contains(section, "EXT") || strings.Contains(section, "Python") {
				about[mark] = "packages/" + name + "/src/a.py"
			}
		}
		section = strings.NewReplacer("NAME", name, "EXT", "py", "BODY", strings.Repeat(s.body, size/len(s.body)+1), "INC", "INC", "N", fmt.Sprint(i)).Replace(section)
		text.WriteString(section + "\n" + mark + "\n\n")
	}
	files["CLAUDE.md"] = "# Shop\n\n" + text.String()
	return files, about
}

func TestAnUneditedProposalSavesFourFifthsInEveryStyle(t *testing.T) {
	for name, s := range styles() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files, about := s.overgrown()
			if size := len(files["CLAUDE.md"]); size < 300_000 {
				t.Fatalf("CLAUDE.md has only %d bytes", size)
			}
			box := hosttest.New(t, files)
			box.WriteFiles(map[string]string{"plan.yaml": box.Rulekeeper("split", "CLAUDE.md")})
			summary := gjson.Parse(box.Rulekeeper("split", "CLAUDE.md", "--plan", "plan.yaml", "--format", "json"))
			before, after := summary.Get("start.before").Int(), summary.Get("start.after").Int()+summary.Get("map.after").Int()
			if t.Logf("%d tokens before, and %d after with the map", before, after); after*5 > before {
				t.Error("want a fifth at most")
			}
			for _, mark := range slices.Sorted(maps.Keys(about)) {
				holders := []gjson.Result{{Type: gjson.String, Str: "CLAUDE.md"}}
				if about[mark] != "" {
					holders = gjson.Get(box.Rulekeeper("explain", about[mark], "--format", "json"), "targets.0.loads.#.path").Array()
				}
				if !slices.ContainsFunc(holders, func(path gjson.Result) bool {
					text, _ := os.ReadFile(box.Path(path.Str))
					return strings.Contains(string(text), mark)
				}) {
					t.Errorf("%s is not in %v", mark, holders)
				}
			}
		})
	}
}
