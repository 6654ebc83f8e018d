package e2e

import (
	"fmt"
	"strings"
)

// otherFields are what headers hold beside paths, the awkward ones most of all.
var otherFields = []string{
	"description: Rules for the API", "description: Use when: editing tests",
	"description: ends with:", "alwaysApply: false",
	`description: "Quoted: fine"`, `description: "Half" quoted`, "description: 'It's here'", "description: It's here",
	`description: Say "hi": twice`, "description: `code` first", "description: *bold* start", "description: @team owns it",
	"description: 100% sure", "description: %done", "description: [WIP] rules",
	"description: [a] and [b]", "description: {x} y",
	"description: a # b", "description: C# rules", "description: - dash", "description: ? what", "description: !important",
	"description: & more", "description: > quoted", "description: | piped", "description: a | b", "description: ,comma",
	"description: |\n  Two: lines\n  of *text*", "description: >-\n  Folded\n  text",
	"description: >\n\tTabbed", "description: |\nflush",
	"description: First\n  second line", "description: First\n  second: line",
	"description: First: a\n  second", "description:\n  Below",
	"description: First\nflush line", "description: \"Open\n  closed\"",
	"description: \"Open\nclosed\"", `description: "never closed`,
	`description: "C:\Users\me"`, `description: "\d+ and \."`,
	`description: C:\dir\*`, `description: "a\tb\u00e9\/"`, "description:tight",
	"description: 日本語：規則 🎉", "description: a\u00a0b: c",
	"description: “curly”: x", "description: a — b", "description: a --- b",
	"globs: *.ts", "globs: **/*.ts, **/*.tsx", "globs: [*.ts]",
	"globs:", "globs:\n  - *.ts", `globs: ["*.ts"]`, "applyTo: '**'",
	"tags: [a, b]", "tags: [a, b,]", "tags: [a,, b]", "tags: [#a, #b]",
	"tags: [a: b, c]", "tags: [a:b, http://x/y?z]", "tags: [", "tags: {a: 1, b}",
	"tags:\n- a\n- b: c", "tags:\n  - a\n    - b", "tags:\n    - a\n  - b",
	"meta:\n  owner: a: b", "meta:\n  owner: @me", "meta:\n\towner: me",
	"meta:\n  paths:\n    - lib/**", "version: 1.0.0", "date: 2026-01-02",
	"time: 12:30", "url: https://example.com/a#b", "empty:", "k8s: a: b",
	"last updated: today", "last.updated: *", "my_key: *", "my-key: a: b",
	"größe: a: b", `"quoted key": 1`, "1: one", "just words", "- item",
	"# comment", "# comment: with [ and \"", "  # indented comment",
	"\t# tabbed comment", "<!-- html -->", "// slashes", "", "  ", "\t", "...",
	"name: {{name}}", "name: ${NAME}", "name: <name>", "name: &a x",
	"name: !!str x", "name: =", "name: ~", "name:\tx", "name : x", " name: x",
	"name: x\nname: y", "paths: lib/**", "paths:", `name: "a" # c`, `name: "a"# c`,
	`name: 'a' 'b'`, `name: "a": "b"`, "name: [a]: b", "name: ]", "name: -",
}

var headerPatterns = []string{
	"src/**", "src/**", "src/**/*.ts", "src/a.ts", "**/*.ts", "*.ts",
	"lib/**", "lib/*.md", "src/*.{ts,tsx}", "{src,lib}/**", "**/*",
	"!src/a.ts", "!**/*.md", "!lib", "[sl]*/**", "src/[a]*", "src/?.ts",
	"?rc/**", "/src/**", "src/", "@x/**", "src/**, lib/**", "2024", "#x", "",
}

// header writes a frontmatter in one of the ways that people do, and often adds a slip.
func (g *generator) header() string {
	var fields []string
	for range g.IntN(3) {
		fields = append(fields, g.pick(otherFields...))
	}
	at := g.IntN(len(fields) + 1)
	lines := append(append(fields[:at:at], g.pathsField()), fields[at:]...)
	text := g.mostly("---", "--- ", "---\t", "\ufeff---", "---\n", "----", " ---", "---yaml", "--- # c", "\n---") + "\n" +
		strings.Join(lines, "\n") + "\n" +
		g.mostly("---", "--- ", "----", " ---", "\n---", "...", "--", "---x", "...\n---") + "\n"
	switch g.IntN(12) {
	case 0:
		return strings.ReplaceAll(text, "\n", "\r\n")
	case 1:
		return strings.Replace(text, "\n", "\r\n", 1+g.IntN(3))
	case 2:
		return strings.ReplaceAll(text, "\n", g.pick(" \n", "\t\n", "\n\n", "\n ", "\n\t", " \r\n"))
	}
	return text
}

func (g *generator) pathsField() string {
	key := g.mostly("paths:", "paths :", `"paths":`, "'paths':", " paths:", "paths: ", "paths:\t", "paths：")
	items := make([]string, 1+g.IntN(3))
	for i := range items {
		items[i] = g.quote(g.pick(headerPatterns...))
	}
	comment := func() string {
		return g.mostly("", " # why", " # it's: \"so\"", " ", "\t", ",", "\t# tab", " // why")
	}
	indent := g.pick("  ", "  ", "  ", "", " ", "    ", "\t")
	switch g.IntN(8) {
	case 0:
		return key + " " + items[0] + comment()
	case 1:
		return key + g.mostly(" ", "", "\n  ", "\n", " >\n  ", " |\n  ", " >-\n  ", "\u00a0") +
			strings.Join(items, g.pick(", ", ",", " ", ",\n  ")) + comment()
	case 2:
		return key + g.mostly(" ", "", "\n  ", "\n") + g.pick("[", "[ ") +
			strings.Join(items, g.mostly(", ", ",", " ", " , ")) + g.mostly("]", ",]", " ]", "", "]]") + comment()
	case 3:
		return key + g.pick(" [", "\n  [") + comment() + "\n" + indent + strings.Join(items, ","+comment()+"\n"+indent) +
			g.pick("\n]", ",\n]", "\n  ]", "]")
	}
	field := key + comment()
	for _, item := range items {
		field += g.mostly("\n", "\n\n", "\n# c\n", "\n  # - x\n", "\n \n", "\n\t\n") +
			g.mostly(indent, " ", "   ", "\t", "\t ", "", "\u00a0\u00a0") +
			g.mostly("- ", "-", "-  ", "-\t", "* ", "- - ", "", "-\n    ", "– ", "- path: ") + item + comment()
	}
	return field
}

func (g *generator) quote(pattern string) string {
	return fmt.Sprintf(g.mostly(g.pick(`"%s"`, `"%s"`, "'%s'", "%s"), "`%s`", `"%s`, `"%s'`, "“%s”", `" %s "`,
		`"'%s'"`), pattern)
}

// patternTargets are the files that generated patterns aim at.
var patternTargets = []string{
	"a.ts", "src/a.ts", "src/ui/Button.test.tsx", "pkg/src/deep/er/b.go", ".github/workflows/ci.yml", "app/[id]/page.tsx",
	"app/(shop)/@modal/[[...slug]]/x.ts", "docs/read me.md",
	"docs/café/Über.md", "docs/cafe\u0301/straße.md", "c++/$x^2.h", "Makefile",
	"a,b/{c}/d!.txt", "#tmp/!x-1_2", "資料/🎉.md", ".env.local",
}

// pattern blurs a path, so that the result matches it or nearly does.
func (g *generator) pattern(path string) string {
	names := strings.Split(path, "/")
	if g.oneIn(3) {
		names = names[g.IntN(len(names)):]
	}
	if g.oneIn(3) {
		names = names[:1+g.IntN(len(names))]
	}
	for i, name := range names {
		if g.oneIn(2) {
			names[i] = g.blur(name)
		}
	}
	return g.mostly(g.pick("", "", "**/"), "/", "./", "**", "*/", "/**/", "**/**/", " ", `\`, "//", "{,**/}") +
		strings.Join(names, g.mostly("/", "/**/", "//", `\/`, "**/", "/**")) +
		g.mostly(g.pick("", "", "/**"), "/", "/*", "/**/*", "/**/", "/**/**", "*", "**", " ", `\ `, "/*.*", "{,/**}", `\`,
			"/.")
}

func (g *generator) blur(name string) string {
	letters := []rune(name)
	at := g.IntN(len(letters))
	before, one, after := string(letters[:at]), string(letters[at]), string(letters[at+1:])
	switch g.IntN(9) {
	case 0:
		return g.pick("*", "**", "**", "*.*", "?*", ".*")
	case 1:
		return g.pick("*", "*", "**") + one + after
	case 2:
		return before + g.pick("*", "*", "**", "?", "*?", "??") + g.pick(after, "")
	case 3:
		return before + fmt.Sprintf(g.pick("[%s]", "[%sx]", "[!%s]", "[^%s]", "[a-z%s]", "[%s-]", "[-%s]", "[]%s]",
			`[\%s]`, "[%s/]", "[%s,]", "[z-a%s]", "[%s.]"), one) + after
	case 4:
		return before + g.pick("[a-z]", "[A-Z]", "[0-9]", "[a-zA-Z0-9_-]", "[[:alpha:]]", "[!0-9]", "[A-z]", "[]]",
			`[\w]`, "[ -~]") + after
	case 5:
		return fmt.Sprintf(g.pick("{%s,x}", "{x, %s}", "{%s}", "{x,{y,%s}}", "{%s,}", "{,x}%s", "{%s", "%s}", "{}%s",
			"{%s,x/y}", "(%s|x)", "@(%s)", `\{%s\}`), name)
	case 6:
		return g.pick(strings.ToUpper(name), strings.ToLower(name))
	case 7:
		return before + `\` + one + after
	}
	return strings.NewReplacer("[", `\[`, "]", g.pick(`\]`, "]"), "(", `\(`, ")", `\)`, " ", `\ `, "!", `\!`, "#",
		`\#`, "+", `\+`, "$", `\$`).Replace(name)
}

// patternRule is a rule whose header is sound, so that only its patterns are in question.
func (g *generator) patternRule(targets []string) string {
	text, path := "---\npaths:\n", g.pick(targets...)
	for i := range 1 + g.IntN(2)*g.IntN(4) {
		pattern := g.pattern(path)
		if i > 0 && g.oneIn(2) || g.oneIn(30) {
			pattern = "!" + pattern
		}
		text += "  - '" + pattern + "'\n"
	}
	return text + "---\nText.\n"
}

// mention puts an import in a Markdown context.
func (g *generator) mention(target string) string {
	inline := fmt.Sprintf(g.pick(
		"%s", "%s", "See %s for more", "See %s.", "See %s, then", "(%s)", "(see %s)",
		"**%s**", "*see %s*", "_%s_", "~~%s~~", "`%s`", "`see %s `", "``%s``",
		"[%s](x)", "[x](%s)", "[see %s]", "![%s](x)", `"%s"`, "see:%s",
		"<b>%s</b>", "<%s>", "<!-- %s -->", "<!-- c --> %s", "%s <!-- c -->", `\%s`,
		"%s#part", "%s's", "%s: why", "**Docs**: %s", "**Docs:**%s", "`x`%s",
		"a\t%s", "a\u00a0%s", "%s  \nnext", "%s\\\nnext", "%s<br>", "見る %s。",
		"` %s", "%s*", "%s?!", "&amp; %s", "http://x.y/ %s",
	), "@"+target)
	return fmt.Sprintf(g.pick(
		"%s", "%s", "%s", "# %s", "## %s ##", "%s\n===", "a\n%s", "- %s", "* a\n* %s", "1. %s",
		"- a\n\n- %s", "- a\n  - %s", "- a\n\n  %s", "- a\n\n      %s", "- [ ] %s", "- a\n%s",
		"> %s", "> - %s", "- > %s", "    %s", "\t%s", "a\n    %s", "```\n%s\n```",
		"~~~md\n%s\n~~~", "- a\n  ```\n  %s\n  ```", "````\n```\n%s\n```\n````", "```\nx\n```\n%s",
		"| a | b |\n|---|---|\n| %s | c |", "|a|\n|-|\n|%s|", "<div>\n%s\n</div>",
		"<details>\n\n%s\n\n</details>", "<rules>\n%s\n</rules>", "a\n<rules>\n%s\n</rules>",
		"<!--\n%s\n-->", "<!--\n\n%s\n\n-->", "<!-- c -->\n%s", "***\n%s",
	), inline)
}
