package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/tokens"
)

var checkIDs = []string{"scope-missing", "stale-path"}

const everything = `budget:  # tokens
  start: 45,000
  file: 9k
  skill: 4_000
  map: 1.5K
  overrides:
    - {path: ./CLAUDE.md, lines: 280, tokens: 12,000}
tokenizer: old
gate: off
checks: {scope-missing: error, stale-path: off}
decisions: docs\why.md
guards:
  inventory: [{document: docs/tests.md, files: "src/**/*.{ts,tsx}"}]
  topic: [{rule: rules/ga.md, keywords: [logEvent, GA4]}]
  structure: {files: &notes notes/, headings: Summary}
  source-lines: [{limit: 1,000, files: *notes}]
enforced-by:
  rules/Git.md: [block.sh]
`

func load(checkIDs []string, paths ...string) (Config, []diag.Finding) {
	return LoadFrom(fsys.Disk{}, checkIDs, paths...)
}

func write(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantConfig(t *testing.T, want Config, paths ...string) {
	t.Helper()
	got, problems := load(checkIDs, paths...)
	if diff := cmp.Diff(want, got); diff != "" || problems != nil {
		t.Errorf("problems %v, difference:\n%s", problems, diff)
	}
}

func TestEverySettingHoweverTheFileIsSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(everything)
		return text
	}
	otherCase := strings.NewReplacer("gate", "Gate", "off", "OFF", "stale-path", "Stale_Path", "files", "FILES")
	for name, text := range map[string]string{
		"plain":     everything,
		"BOM":       "\ufeff" + everything,
		"CRLF":      strings.ReplaceAll(everything, "\n", "\r\n"),
		"UTF-16 LE": utf16(unicode.LittleEndian),
		"UTF-16 BE": utf16(unicode.BigEndian),
		"case":      otherCase.Replace(everything),
		"end mark":  everything + "---\n",
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, text)
			wantConfig(t, Config{
				Budget:    Budget{45_000, 9000, 4000, 1500, []Override{{"CLAUDE.md", 12_000, 280}}},
				Tokenizer: tokens.Old,
				Gate:      GateOff,
				Checks:    map[string]diag.Level{"scope-missing": diag.Error, "stale-path": diag.Off},
				Decisions: "docs/why.md",
				Guards: Guards{
					Inventory:   []Inventory{{Origin{path, 13}, "docs/tests.md", "src/**/*.{ts,tsx}"}},
					Topic:       []Topic{{Origin{path, 14}, "rules/ga.md", []string{"logEvent", "GA4"}}},
					Structure:   []Structure{{Origin{path, 15}, "notes/**", []string{"Summary"}}},
					SourceLines: []SourceLines{{Origin{path, 16}, "notes/**", 1000}},
				},
				EnforcedBy: map[string][]string{"rules/Git.md": {"block.sh"}},
			}, path)
		})
	}
}

func TestNothingSetGivesTheDefaults(t *testing.T) {
	wantConfig(t, Default(), filepath.Join(t.TempDir(), FileName), filepath.Join(write(t, ""), "below-a-file"))
	for _, text := range []string{
		"", "\ufeff", "# later\n", "---\n", "budget:\n  # start: 1\nchecks:\nguards:\n  topic:\n",
	} {
		wantConfig(t, Default(), write(t, text))
	}
}

func TestLaterFileOverridesKeyByKey(t *testing.T) {
	want := Default()
	want.Budget.Start, want.Budget.File, want.Gate = 1, 3, GateStrict
	want.Budget.Overrides = []Override{{Path: "b.md", Lines: 2}}
	want.Checks = map[string]diag.Level{"scope-missing": diag.Off, "stale-path": diag.Advice}
	wantConfig(t, want,
		write(t, "budget: {start: 1, file: 2, overrides: [{path: a.md, lines: 1}]}\n"+
			"gate: strict\nchecks: {scope-missing: off, stale-path: off}"),
		write(t, "budget: {file: 3, overrides: [{path: b.md, lines: 2}]}\nchecks: {stale-path: advice}"))
}

func TestForFile(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	config, problems := load(nil, write(t, `budget:
  overrides:
    - {path: "rules/**", tokens: 100, lines: 10}
    - {path: rules/big.md, tokens: 200}
    - {path: "app/[id]/CLAUDE.md", lines: 30}
    - {path: ~/.claude/CLAUDE.md, tokens: 400}
`))
	if problems != nil {
		t.Fatal(problems)
	}
	for path, want := range map[string][2]int{
		"CLAUDE.md":          {8000, 0},
		"rules/a/b.md":       {100, 10},
		"rules/big.md":       {200, 10},
		"app/[id]/CLAUDE.md": {8000, 30},

		filepath.ToSlash(home) + "/.claude/CLAUDE.md": {400, 0},
	} {
		if tokens, lines := config.Budget.ForFile(path); [2]int{tokens, lines} != want {
			t.Errorf("%s: %d tokens and %d lines, want %v", path, tokens, lines, want)
		}
	}
}

func TestMisnamed(t *testing.T) {
	for name, want := range map[string]int{
		"rulekeeper.yml": 1, ".rulekeeper.yaml": 1, "rulekeeper.yaml.txt": 1, "rulekeeper.baseline.json": 0,
	} {
		path := write(t, "gate: off")
		other := filepath.Join(filepath.Dir(path), name)
		if err := os.Link(path, other); err != nil {
			t.Fatal(err)
		}
		if problems := Misnamed(path); problems != nil {
			t.Errorf("%s beside the real file: %v", name, problems)
		}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		if problems := Misnamed(path); len(problems) != want || want == 1 && problems[0].Path != other {
			t.Errorf("%s alone: %v", name, problems)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	path := write(b, everything)
	for b.Loop() {
		load(checkIDs, path)
	}
}
