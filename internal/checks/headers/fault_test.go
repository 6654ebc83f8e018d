package headers

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules/frontmatter"
)

const ruleBody = "# Title\n\nKeep it short.\n\n---\n\npaths: is a key.\n"

func fenced(fields string) string { return "---\n" + fields + "\n---\n" + ruleBody }

func repairAll(text string) string {
	return examine(text, nil).repair(func(Effect) bool { return true })
}

func faultsIn(text string) []Fault {
	host := frontmatter.Read(text)
	return diagnose(text, host, host.Scope())
}

func TestFaults(t *testing.T) {
	const left = ""
	for _, c := range []struct {
		fields string
		effect Effect
		line   int
		cause  string
		fixed  string
	}{
		{"paths:\n  - lib/a.ts\n  - *.ts # all", Ignored, 4, "*.ts is unquoted", "paths:\n  - lib/a.ts\n  - \"*.ts\" # all"},
		{`paths: ["app/\[id\]/**"]`, Never, 2, "backslash inside double quotes", `paths: ['app/\[id\]/**']`},
		{`paths: "src\new\*.ts"`, Ignored, 2, "backslash inside double quotes", `paths: 'src/new/*.ts'`},
		{"paths:\n  - \"src/**\n  - \"lib/**\"", Ignored, 3, "lacks its closing quote", "paths:\n  - \"src/**\"\n  - \"lib/**\""},
		{"fileMatchPattern: 'a/*.py'", Ignored, 2, "fileMatchPattern:", "fileMatchPattern: 'a/*.py'\npaths:\n  - \"a/*.py\""},
		{"PATHS: [\"a/*\"]", Ignored, 2, "PATHS:", `paths: ["a/*"]`},
		{"globs: a/**\napplyTo: b/**", Ignored, 3, "applyTo:", left},
		{"paths:\n  include: [\"a/**\"]\n  exclude: [\"a/b/**\"]", Ignored, 2, "not a valid YAML list", left},
		{"paths: \"a/**\"\nname: 'tis", Ignored, 3, "name: 'tis is not valid YAML", "paths: \"a/**\"\nname: \"'tis\""},
		{"description: x\n  paths: \"a/**\"", Ignored, 3, "nested", left},
		{"paths: \"a/**\", \"b/**\" # both", Never, 2, "not a list item of its own", "paths: # both\n  - \"a/**\"\n  - \"b/**\""},
		{`paths: "./*.md"`, Never, 2, "starts with ./", `paths: "/*.md"`},
		{`paths: "a/**, ./b//c"`, Never, 2, "starts with ./", `paths: "a/**, b/c"`},
		{`paths: "**/*.ts?(x)"`, Never, 2, "extended glob", `paths: "**/*.ts{,x}"`},
		{`paths: "*.{ts|js}"`, Never, 2, "with |", `paths: "*.{ts,js}"`},
		{`paths: "*.ts *.js"`, Never, 2, "only commas", `paths: "*.ts, *.js"`},
		{"paths: \"src/\u200b**\"", Never, 2, "invisible", `paths: "src/**"`},
		{`paths: "${workspaceFolder}/a/*"`, Never, 2, "variable", `paths: "a/*"`},
		{`paths: '^src/.*\.ts$'`, Never, 2, "regular expression", left},
		{`paths: 'C:\code\src\**'`, Never, 2, "full path", left},
		{`paths: ["**/*.ts", "!dist/**"]`, Idle, 2, "dist/x.ts", left},
		{`paths: ["!a.ts", "*.ts"]`, Idle, 2, "a.ts", left},
	} {
		text, want := fenced(c.fields), fenced(c.fixed)
		if c.fixed == left {
			want = text
		}
		got := faultsIn(text)
		if len(got) != 1 || got[0].Effect != c.effect || got[0].Line != c.line || !strings.Contains(got[0].Cause, c.cause) || got[0].Fixable != (c.fixed != left) {
			t.Errorf("%q: got %+v", c.fields, got)
		}
		if repaired := repairAll(text); repaired != want {
			t.Errorf("%q: repaired to %q", c.fields, repaired)
		}
	}
}

func TestSoundHeadersHaveNoFault(t *testing.T) {
	for _, fields := range []string{
		"description: Use paths: src/** to scope", "description: |\n  paths: src/**", "scope: project", "path: docs/guide.md",
		"exclude:\n  paths: [\"a/**\"]", "globs: []", "globs: none", "trigger: always_on\nglobs: a/**", "paths:\n  # - \"a/**\"", "paths:\n  - **",
		`paths: ["docs/Node.js guide/**", "**/* copy.ts", "app/(.)photo/**", "it's/*", "routes/$id.tsx", "home/*.ts"]`,
		`paths: ["packages/*/**", "!packages/old/**"]`, "paths:\n  - \"a/**\"\n\n# more\n\n  - \"b/**\"", "paths: \"a/**,\n  b/**\"",
	} {
		if got := faultsIn(fenced(fields)); got != nil {
			t.Errorf("%q: got %+v", fields, got)
		}
	}
}

func TestUTF16(t *testing.T) {
	var little, big []byte
	for _, unit := range utf16.Encode([]rune(frontmatter.ByteOrderMark + fenced(`paths: "a/**"`))) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	for _, text := range []string{string(little), string(big)} {
		if got := faultsIn(text); len(got) != 1 || !strings.Contains(got[0].Cause, "UTF-16") || repairAll(text) != text {
			t.Errorf("got %+v", got)
		}
	}
}

// Whatever mix of mistakes a header has, the repair gives the patterns that it was made from.
func TestRepairRestoresWhatWasMeant(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 3000 {
		var meant, items []string
		for range 1 + random.IntN(3) {
			pattern := pick("src/**", "**/*.ts", "*.md", "{a,b}/*.go", "lib/*.{c,h}", "@types/**", "my docs/*.md", "é/*")
			written := pattern
			if strings.HasPrefix(pattern, "src") {
				written = pick(pattern, "./"+pattern, `src\**`)
			}
			meant, items = append(meant, pattern), append(items, pick(written, `"`+written+`"`, "'"+written+"'", "“"+written+"”"))
		}
		bullet := pick("\n  - ", "\n- ", "\n\t- ", "\n  * ")
		field := pick("paths:", "paths:", "Paths:", "globs:") + pick(bullet+strings.Join(items, bullet), " ["+strings.Join(items, ", ")+"]")
		ending, mark := pick("\n", "\r\n"), pick("", frontmatter.ByteOrderMark)
		body := strings.ReplaceAll("\n"+ruleBody, "\n", ending)
		top := pick("", "", "\n", "<!-- note -->\n") + "---\n" + pick("", "description: a: b\n", "name: \"x\" y\n", "# why\n") + field + pick("\n---\n", "\n---\n", "\n")
		text := mark + strings.ReplaceAll(top, "\n", ending) + body

		repaired := repairAll(text)
		if repaired == text && strings.HasPrefix(field, "globs:") && len(faultsIn(text)) == 1 {
			continue // another tool's broken list is not ours to rewrite
		}
		if got := frontmatter.Read(repaired).Scope().Written; !slices.Equal(got, meant) || faultsIn(repaired) != nil {
			t.Fatalf("%q\nbecame %q\nwith %q and %+v", text, repaired, got, faultsIn(repaired))
		}
		if !strings.HasPrefix(repaired, mark+fence) || !strings.HasSuffix(repaired, body) || strings.Count(repaired, "\n") != strings.Count(repaired, ending) {
			t.Fatalf("%q\nbecame %q", text, repaired)
		}
	}
}

func FuzzRepair(f *testing.F) {
	recordings, _ := filepath.Glob(filepath.Join("testdata", "*.jsonl"))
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
		before, repaired := examine(text, nil), repairAll(text)
		if fixable := slices.ContainsFunc(faultsIn(text), func(fault Fault) bool { return fault.Fixable }); fixable != (repaired != text) {
			t.Fatalf("fixable is %v, but it became %q", fixable, repaired)
		}
		if again := repairAll(repaired); again != repaired {
			t.Fatalf("%q became %q", repaired, again)
		}
		if repaired != text && (!strings.HasSuffix(repaired, text[before.close.next:]) || len(frontmatter.Read(repaired).Scope().Patterns) == 0) {
			t.Fatalf("the body changed, or there is no scope: %q", repaired)
		}
	})
}
