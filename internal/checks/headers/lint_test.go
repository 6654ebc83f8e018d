package headers

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
)

const ruleBody = "# Title\n\nKeep it short.\n\n---\n\npaths: is a key.\n"

func fenced(fields string) string { return "---\n" + fields + "\n---\n" + ruleBody }

// lint returns the findings for a rule with this text, and the text after their edits.
func lint(t testing.TB, text string) ([]diag.Finding, string) {
	t.Helper()
	empty, err := rules.Load(rules.Place{Launch: t.TempDir()}, rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(empty.Launch, ".claude", "rules", "a.md")
	project, err := empty.With(map[string]string{path: text})
	if err != nil {
		t.Fatal(err)
	}
	file := project.Find(path)
	if file == nil {
		return nil, text
	}
	findings := Lint(project, file)
	var edits []diag.Edit
	for _, finding := range findings {
		edits = append(edits, finding.Edits...)
	}
	return findings, diag.Apply(text, edits)
}

func TestFaults(t *testing.T) {
	const left = ""
	for _, c := range []struct {
		fields, check string
		line          int
		cause, fixed  string
	}{
		{
			"paths:\n  - lib/a.ts\n  - *.ts # all", ScopeIgnored, 4, "*.ts is unquoted",
			"paths:\n  - lib/a.ts\n  - \"*.ts\" # all",
		},
		{`paths: ["app/\[id\]/**"]`, ScopeNever, 2, "backslash inside double quotes", `paths: ['app/\[id\]/**']`},
		{`paths: "src\new\*.ts"`, ScopeIgnored, 2, "backslash inside double quotes", `paths: "src/new/*.ts"`},
		{"paths:\n  - \"a/**\n  - \"b/**\"", ScopeIgnored, 3, "lacks a quote", "paths:\n  - \"a/**\"\n  - \"b/**\""},
		{"applyTo: 'a/*.py'", ScopeIgnored, 2, "applyTo:", "applyTo: 'a/*.py'\npaths:\n  - \"a/*.py\""},
		{"globs:\n  - *.ts", ScopeIgnored, 2, "globs:", "globs:\n  - \"*.ts\"\npaths:\n  - \"*.ts\""},
		{`pahts: ["a/*"]`, ScopeIgnored, 2, "pahts:", `paths: ["a/*"]`},
		{"fileMatch: 'a/*.py'", ScopeIgnored, 2, "fileMatch:", "fileMatch: 'a/*.py'\npaths:\n  - \"a/*.py\""},
		{`paths： ["a/*"]`, ScopeIgnored, 2, "has a scope", "paths:\n  - \"a/*\""},
		{"paths:\n  • a/*", ScopeNever, 2, "has a scope", "paths:\n  - \"a/*\""},
		{`PATHS: ["a/*"]`, ScopeIgnored, 2, "PATHS:", `paths: ["a/*"]`},
		{"globs: a/**\napplyTo: b/**", ScopeIgnored, 3, "applyTo:", left},
		{"paths:\n  include: [\"a/**\"]\n  exclude: [\"a/b/**\"]", ScopeIgnored, 2, "has a scope", left},
		{"paths: \"a/**\"\nname: 'tis", ScopeIgnored, 3, "name: 'tis is not valid", "paths: \"a/**\"\nname: \"'tis\""},
		{"description: x\n  paths: \"a/**\"", ScopeIgnored, 3, "nested", left},
		{`paths: "a/**", "b/**" # both`, ScopeNever, 2, "has a scope", "paths: # both\n  - \"a/**\"\n  - \"b/**\""},
		{"paths\n  - \"a/**\"", ScopeIgnored, 2, "has a scope", "paths:\n  - \"a/**\""},
		{"paths:\n<<<<<<< HEAD\n  - \"a/**\"\n=======\n  - \"b/**\"\n>>>>>>> b", ScopeIgnored, 2, "has a scope", left},
		{"paths:\n// TS\n  - \"a/**\"", ScopeIgnored, 2, "has a scope", left},
		{"Some words\npaths: \"a/**\"", ScopeIgnored, 2, "Some words is not valid", left},
		{"alwaysApply: false\npaths: []", ScopeIgnored, 3, "holds no pattern", left},
		{"paths:\n  # - \"a/**\"", ScopeIgnored, 2, "holds no pattern", left},
		{`paths: "./*.md"`, ScopeNever, 2, "starts with ./", `paths: "/*.md"`},
		{`paths: "a/**, ./b//c"`, ScopeNever, 2, "starts with ./", `paths: "a/**, b/c"`},
		{`paths: "**/*.ts?(x)"`, ScopeNever, 2, "extended glob", left},
		{`paths: "*.{ts|js}"`, ScopeNever, 2, "extended glob", left},
		{`paths: "*.ts *.js"`, ScopeNever, 2, "only commas", `paths: "*.ts, *.js"`},
		{`paths: '^src/.*\.ts$'`, ScopeNever, 2, "regular expression", left},
		{`paths: 'C:\code\src\**'`, ScopeNever, 2, "full path", left},
		{`paths: ["**/*.ts", "!dist/**"]`, ScopeNever, 2, "dist/x.ts", left},
		{`paths: ["!a.ts", "*.ts"]`, ScopeNever, 2, "a.ts", left},
	} {
		text := fenced(c.fields)
		want := fenced(cmp.Or(c.fixed, c.fields))
		got, repaired := lint(t, text)
		if len(got) != 1 || got[0].Check != c.check || got[0].Line != c.line || !strings.Contains(got[0].Cause, c.cause) {
			t.Errorf("%q: got %+v", c.fields, got)
		}
		if repaired != want {
			t.Errorf("%q: repaired to %q", c.fields, repaired)
		}
	}
}

func TestClosingAHeaderTakesNoTextIntoIt(t *testing.T) {
	for _, c := range []struct{ top, fields, body string }{
		{top: "---\n", fields: "paths:\n  - \"src/**\"\n", body: "\nNote: keep it small\n\nMore.\n"},
		{top: "---\n", fields: "paths:\n  - \"src/**\"\n", body: "\nnote: keep it small\n"},
		{top: "---\n", fields: "paths:\n  - \"src/**\"\n", body: "\n# API\n\n- Never log secrets\n"},
		{top: "---\n", fields: "paths:\n  - \"src/**\"\n", body: "\n# Tools\n\n  - eslint\n"},
		{top: "---\n", fields: "paths:\n  - \"src/**\"\n", body: "\n- `src/**` is generated\n"},
		{top: "---\n", fields: "paths: \"src/**\"\n", body: "# API\nStyle: tabs\nMore.\n"},
		{top: "---\n", fields: "name: x\n\npaths:\n- \"a/**\"\n\n- \"my b/**\"\nowner: data\n", body: "\nText.\n"},
		{fields: "paths:\n- \"src/**\"\n", body: "- Always validate input\nMore.\n"},
		{top: "\n---\n", fields: "paths: \"src/**\"\n", body: "\n# API\n\nStyle: tabs\n\n---\nMore.\n"},
	} {
		if _, repaired := lint(t, c.top+c.fields+c.body); repaired != "---\n"+c.fields+"---\n"+c.body {
			t.Errorf("%q became %q", c.top+c.fields+c.body, repaired)
		}
	}
}

func TestSoundHeadersHaveNoFault(t *testing.T) {
	for _, fields := range []string{
		"description: Use paths: src/** to scope", "description: |\n  paths: src/**", "scope: project",
		"path: docs/guide.md", "exclude:\n  paths: [\"a/**\"]", "globs: []", "globs: none", "globs: N/A",
		"trigger: always_on\nglobs: a/**", "paths: []\nalwaysApply: true", "paths:\n  - **",
		`paths: ["docs/Node.js guide/**", "**/* copy.ts", "app/(.)photo/**", "it's/*", "routes/$id.tsx", "home/*.ts"]`,
		`paths: ["packages/*/**", "!packages/old/**"]`, "paths:\n  - \"a/**\"\n\n# more\n\n  - \"b/**\"",
		"paths: &a\n  - a.ts", `paths: 's[\r]c'`,
		"paths: \"a/**,\n  b/**\"", "x: &a [\"src/**\"]\npaths: *a", "paths: >\n  a/**,\n  b/**", `paths: "-x/**"`,
	} {
		if got, _ := lint(t, fenced(fields)); got != nil {
			t.Errorf("%q: got %+v", fields, got)
		}
	}
}

func TestHeadersThatWerePasted(t *testing.T) {
	sound := fenced(`paths: "a/**"`)
	if _, repaired := lint(t, "\u200b"+sound); repaired != sound {
		t.Errorf("an invisible character leaves %q", repaired)
	}
	if got, _ := lint(t, "```markdown\n"+sound+"```\n"); len(got) != 1 || got[0].Level != diag.Warning {
		t.Errorf("a code fence gives %+v", got)
	}
}

func TestAnotherMarkBecomesTheFence(t *testing.T) {
	for _, marks := range [][2]string{{"---", "--"}, {"---", "—"}, {"---", "..."}, {"+++", "+++"}} {
		text := marks[0] + "\npaths: \"a/**\"\n" + marks[1] + "\n" + ruleBody
		if found, repaired := lint(t, text); len(found) != 1 || repaired != fenced(`paths: "a/**"`) {
			t.Errorf("%q: got %+v and %q", marks, found, repaired)
		}
	}
}

func TestUTF16(t *testing.T) {
	var little, big []byte
	for _, unit := range utf16.Encode([]rune(fsys.BOM + fenced(`paths: "a/**"`))) {
		little = binary.LittleEndian.AppendUint16(little, unit)
		big = binary.BigEndian.AppendUint16(big, unit)
	}
	for _, text := range []string{string(little), string(big)} {
		if got, repaired := lint(t, text); len(got) != 1 || !strings.Contains(got[0].Cause, "UTF-16") || repaired != text {
			t.Errorf("got %+v", got)
		}
	}
}

// Whatever mix of mistakes a header has, the repair returns the patterns that it was made from.
func TestRepairRestoresWhatWasMeant(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 1000 {
		var meant, items []string
		for range 1 + random.IntN(3) {
			glob := pick("src/**", "**/*.ts", "*.md", "{a,b}/*.go", "lib/*.{c,h}", "@types/**", "my docs/*.md", "é/*")
			written := glob
			if strings.HasPrefix(glob, "src") {
				written = pick(glob, "./"+glob, `src\**`)
			}
			meant = append(meant, glob)
			items = append(items, pick(written, `"`+written+`"`, "'"+written+"'", "“"+written+"”"))
		}
		bullet := pick("\n  - ", "\n- ", "\n\t- ", "\n  * ")
		list := pick(bullet+strings.Join(items, bullet), " ["+strings.Join(items, ", ")+"]")
		field := pick("paths:", "paths:", "Paths:", "globs:") + list
		ending := pick("\n", "\r\n")
		mark := pick("", fsys.BOM)
		body := strings.ReplaceAll("\n"+ruleBody, "\n", ending)
		other := pick("", "description: a: b\n", "name: \"x\" y\n", "# why\n")
		closing := pick("\n---\n", "\n---\n", "\n")
		top := pick("", "", "\n", "<!-- note -->\n") + "---\n" + other + field + closing
		text := mark + strings.ReplaceAll(top, "\n", ending) + body

		before, repaired := lint(t, text)
		if repaired == text && strings.HasPrefix(field, "globs:") && len(before) == 1 {
			continue // another tool's broken list is not ours to rewrite
		}
		mayBeMarkdown := other == "# why\n" || strings.Contains(list, "my docs")
		if repaired == text && closing == "\n" && mayBeMarkdown {
			continue
		}
		after, _ := lint(t, repaired)
		if got := frontmatter.Read(repaired).Scope().Written; !slices.Equal(got, meant) || after != nil {
			t.Fatalf("%q\nbecame %q\nwith %q and %+v", text, repaired, got, after)
		}
		mixed := strings.Count(repaired, "\n") != strings.Count(repaired, ending)
		if !strings.HasPrefix(repaired, mark+fence) || !strings.HasSuffix(repaired, body) || mixed {
			t.Fatalf("%q\nbecame %q", text, repaired)
		}
	}
}

func FuzzRepair(f *testing.F) {
	recordings, _ := filepath.Glob(filepath.Join("..", "..", "rules", "testdata", "*.jsonl"))
	if len(recordings) == 0 {
		f.Fatal("no recorded cases")
	}
	for _, recording := range recordings {
		for _, c := range cases.Load(f, recording) {
			for _, text := range c.Files {
				if strings.Contains(c.Name, "frontmatter") || strings.Contains(c.Name, "patterns") {
					f.Add(text)
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, repaired := lint(t, text)
		if _, again := lint(t, repaired); again != repaired {
			t.Fatalf("%q became %q", repaired, again)
		}
		body := text[readRaw(text, len(frontmatter.Read(text).Scope().Patterns) > 0).close.next:]
		if repaired != text && (!strings.HasSuffix(repaired, body) || frontmatter.Read(repaired).Scope().Patterns == nil) {
			t.Fatalf("the body changed, or there is no scope: %q", repaired)
		}
	})
}

func TestNoRepairIsOfferedThatWouldTakeTextAway(t *testing.T) {
	for _, text := range []string{
		"---\npaths: \"src/**\"\nstyle: tabs\n",
		"---\n# API rules\nNote: never log tokens\npaths: [\"src/**\"]\n\nUse tabs.\n",
		"\u200b---\npaths:\n  - \"src/**\"\n- Never log tokens\n---\nUse tabs.\n",
		"\n---\nIMPORTANT: never deploy\npaths: [\"src/**\"]\n---\n<!-- todo -->\n",
	} {
		if found, repaired := lint(t, text); len(found) != 1 || repaired != text {
			t.Errorf("%q: got %+v and %q", text, found, repaired)
		}
	}
}
