package headers

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/tokens"
)

// hostileHeaders each fill a header up to its limit. None may crash or yield more than it holds.
func hostileHeaders() map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, (frontmatter.MaxSize-100)/len(unit)) }
	bomb := "a0: &a0 [x, x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	return map[string]string{
		"alias bomb":         bomb + "paths: *a60",
		"alias loop":         "paths: &a [*a, x]",
		"merge loop":         "a: &a\n  <<: *a\n<<: *a",
		"long text aliased":  "a: &a " + strings.Repeat("x,", 50_000) + "\npaths: [" + strings.Repeat("*a,", 9000) + "]",
		"open brackets":      "paths: " + fill("["),
		"nested brackets":    "paths: " + strings.Repeat("[", 9000) + "x" + strings.Repeat("]", 9000),
		"nested lists":       "paths:\n" + fill("- ") + "x",
		"open braces":        "paths: x" + fill("{"),
		"braces in a row":    "paths: x" + strings.Repeat("{a,b}", 1000),
		"nested braces":      "paths: x" + strings.Repeat("{a,", 999) + strings.Repeat("}", 999),
		"many brace lists":   "paths: x" + fill(strings.Repeat("{a,b}", 10)+","),
		"long brace lists":   "paths: x" + fill(strings.Repeat("{a}", 999)+","),
		"many patterns":      "paths: " + fill("a,"),
		"many quoted items":  "paths: [" + fill(`"a b",`) + "]",
		"many wrapped items": "paths:\n" + fill("- 'a'' b' #'\n"),
		"many risky values":  fill("a: [\r\n"),
		"stars":              "paths: x," + fill("*a") + "b",
		"double stars":       "paths: x," + fill("**/") + "b",
		"double stars apart": "paths: x," + strings.Repeat("**/a*a*/", 40) + "[b]",
	}
}

var hostilePath = strings.Repeat(strings.Repeat("a", 30)+"/", 60) + "a"

func TestHostileHeaders(t *testing.T) {
	for name, text := range hostileHeaders() {
		t.Run(name, func(t *testing.T) {
			scope := rules.Parse("---\n"+text+"\n---\nText.\n", tokens.New).Scope
			scope.Match(hostilePath)
			lint(t, "---\n"+text[:min(len(text), maxRawSize-100)]+"\n---\nText.\n")
			if size := len(strings.Join(scope.Written, "")); size > frontmatter.MaxSize {
				t.Errorf("%d bytes of patterns from a header of %d", size, len(text))
			}
		})
	}
}

func BenchmarkHostileHeaders(b *testing.B) {
	for name, text := range hostileHeaders() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				frontmatter.Read("---\n" + text + "\n---\n").Scope().Match(hostilePath)
			}
		})
	}
}

func FuzzHeader(f *testing.F) {
	for _, seed := range []string{
		"paths:\n  - \"src/**\" # c\n  - !x", "d: a: b\r\npaths: **/*.{ts,js}\r",
		"a: &a [x, !y]\npaths: *a", "d: >\n\ta\npaths: [\n 'a\n b']",
	} {
		f.Add("---\n" + seed + "\n---\nText.\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		h := frontmatter.Read(text)
		if h.Start > h.End || h.End > h.BodyOffset || h.BodyOffset > len(text) {
			t.Fatalf("the header is %d to %d and the body starts at %d, in %d bytes", h.Start, h.End, h.BodyOffset, len(text))
		}
		written := rules.Parse(text, tokens.New).Written
		marked := frontmatter.Read(fsys.BOM + text[frontmatter.Top(text):]).Scope().Written
		if !slices.Equal(written, marked) {
			t.Errorf("a byte order mark turns %q into %q", written, marked)
		}
	})
}

func FuzzPattern(f *testing.F) {
	f.Add("src/**/*.{ts,tsx}, !**/x", "src/a/b.ts")
	f.Add(`app/\[id\]/[a-c\d]?`, "app/[id]/é1")
	f.Fuzz(func(t *testing.T, written, path string) {
		scope := pattern.NewScope(written)
		by, matched := scope.Match(path)
		if matched && !slices.Contains(scope.Written, by) {
			t.Errorf("matched through %q, which is not among %q", by, scope.Written)
		}
		hasNegation := slices.ContainsFunc(scope.Patterns, func(p pattern.Pattern) bool { return p.Negated })
		if matched && !scope.Has(path+"/x") && !hasNegation {
			t.Error("a folder matches, but not a file in it")
		}
		for i := range scope.Patterns {
			scope.Patterns[i].Literal = ""
		}
		if _, slowly := scope.Match(path); slowly != matched {
			t.Errorf("the shortcut by literal text changes the answer to %t", matched)
		}
	})
}
