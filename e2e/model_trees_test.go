package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/hosttest/cases"
)

// generator makes up a project from a seed.
type generator struct {
	*rand.Rand
	cases.Case
}

// generateTree varies the structure in seven trees of ten. The other three pack in headers, patterns or imports.
func generateTree(seed uint64) cases.Case {
	g := &generator{rand.New(rand.NewPCG(seed, 0)), cases.Case{
		Launch: "p", Files: map[string]string{}, Links: map[string]string{}, Touch: map[string][]string{},
	}}
	kind := "structure"
	switch seed % 10 {
	case 1:
		kind = "headers"
		g.fillRules(600, []string{"src/a.ts", "lib/b.md"}, func() string { return g.header() + "Text.\n" })
	case 2:
		kind = "patterns"
		targets := g.some(5, patternTargets)
		g.fillRules(600, targets, func() string { return g.patternRule(targets) })
	case 3:
		kind = "imports"
		g.fillRules(300, nil, func() string {
			name := fmt.Sprintf("docs/%d.md", len(g.Files))
			text := g.mention("../../"+name) + "\n"
			g.Files["p/"+name] = "Imported by " + strings.ReplaceAll(text, "@", "(at)")
			return g.mostly(text, strings.ReplaceAll(text, "\n", "\r\n"))
		})
	default:
		g.structure()
	}
	g.Name = fmt.Sprintf("%d-%s", seed, kind)
	return g.Case
}

func (g *generator) oneIn(n int) bool              { return g.IntN(n) == 0 }
func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) mostly(usual string, others ...string) string {
	if g.oneIn(8) {
		return g.pick(others...)
	}
	return usual
}

func (g *generator) some(count int, from []string) []string {
	from = slices.Clone(from)
	g.Shuffle(len(from), func(i, j int) { from[i], from[j] = from[j], from[i] })
	return from[:min(count, len(from))]
}

func (g *generator) fillRules(count int, targets []string, text func() string) {
	for i := range count {
		g.Files[fmt.Sprintf("p/.claude/rules/%d.md", i)] = text()
	}
	for _, target := range targets {
		g.Touch["p/"+target] = nil
	}
}

// structure scatters instruction files above, in and beneath the launch folder, and ties them with imports and links.
func (g *generator) structure() {
	g.Launch = g.pick("p", "p", "p", "p/pkg", "p/pkg", "p/pkg/app")
	folders := []string{".", "p", "p/pkg", "p/pkg/app", "p/pkg/app/src", "p/src", "p/pkg/src"}
	names := []string{"AGENTS.md", ".claude/AGENTS.md", ".claude/rules/a.md", ".claude/rules/b.md",
		".claude/rules/sub/c.md", "docs/d.md", "docs/e.md"}
	names = append(names, g.pick(
		"claude.md", "AGENTS.local.md", ".claude/CLAUDE.local.md",
		"docs/CLAUDE.md", ".claude/rules/CLAUDE.md", ".claude/rules/AGENTS.md",
		".claude/rules/.hidden/f.md", ".claude/rules/.g.md",
		".claude/rules/node_modules/h.md", ".claude/rules/i.md/j.md", ".claude/rules/k.txt",
	))
	g.Files[g.pick("p/.gitignore", "p/pkg/.gitignore")] = g.mostly("", "*.md\n", "src/\n", ".claude/\n", "app\n")
	if g.oneIn(10) { // a repository within the repository
		g.Files[g.pick("p/pkg", "p/pkg/app")+"/.git/HEAD"] = "ref: refs/heads/main\n"
	}
	if g.oneIn(8) {
		g.Launch = g.pick("p", g.worktree())
		folders = append(folders, g.worktree(), g.worktree()+"/src")
	}
	paths := g.some(1+g.IntN(4), []string{"home/.claude/CLAUDE.md", "home/.claude/rules/u.md",
		"home/.claude/rules/sub/v.md", "home/n.md", "home/.claude/AGENTS.md"})
	for _, folder := range folders {
		chosen := g.some(g.IntN(6), names)
		if g.oneIn(3) {
			chosen = append(chosen, g.some(1+g.IntN(2), []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"})...)
		}
		for _, name := range chosen {
			paths = append(paths, path.Join(folder, name))
		}
	}
	for _, name := range paths {
		if g.oneIn(8) {
			g.Links[name] = relative(name, g.pick(paths...))
		} else {
			g.Files[name] = g.instructions(name, paths)
		}
	}
	for range g.IntN(3) {
		g.linkFolder(path.Join(g.pick(folders...), g.pick(".claude", ".claude/rules", ".claude/rules/linked")),
			path.Dir(g.pick(paths...)))
	}
	if g.oneIn(3) {
		g.exclude(paths)
	}
	if g.oneIn(6) {
		g.Files["home/.claude/.claude.json"] = `{"projects": {"$ROOT/p": {"hasClaudeMdExternalIncludesApproved": true}}}`
	}
	for _, folder := range g.some(3, folders[1:]) {
		if !strings.HasPrefix(folder, g.Launch) {
			folder = g.Launch + g.pick("", "/src", "/app/src")
		}
		g.Touch[folder+g.mostly(g.pick("/x.ts", "/y.go"), "/docs/x.ts", "/node_modules/m/x.ts")] = nil
	}
	if name := g.pick(paths...); g.oneIn(3) && g.Files[name] != "" {
		g.Touch[name] = nil
	}
	if target := g.pick(folders[1:]...); g.oneIn(5) {
		g.Links[g.Launch+"/linked"] = relative(g.Launch+"/linked", target)
		g.Files[target+"/z.ts"] = "x\n"
		g.Touch[g.Launch+"/linked/z.ts"] = nil
	}
}

// worktree adds what git keeps for a linked worktree, and gives its folder.
func (g *generator) worktree() string {
	const folder = "p/.claude/worktrees/w"
	maps.Copy(g.Files, map[string]string{
		folder + "/.git":               "gitdir: $ROOT/p/.git/worktrees/w\n",
		"p/.git/worktrees/w/gitdir":    "$ROOT/" + folder + "/.git\n",
		"p/.git/worktrees/w/commondir": "../..\n",
		"p/.git/worktrees/w/HEAD":      "ref: refs/heads/w\n",
	})
	return folder
}

func (g *generator) instructions(name string, others []string) string {
	text := ""
	if g.oneIn(6) || strings.Contains(name, "/rules/") && g.oneIn(2) {
		text = "---\npaths: \"" + g.pick("*.ts", "*.md", "src/**", "/src/*", "pkg/**", "/*.ts", "app/src/*.go", "**") +
			"\"\n---\n"
	}
	text += g.mostly("Text of "+name+".\n", "", "Same text.\n", "<!-- only a comment -->\n")
	for range g.IntN(2) * g.IntN(3) {
		target := g.pick(others...)
		text += "\n@" + g.mostly(relative(name, target), "$ROOT/"+target, "~/"+relative("home/x", target)) + "\n"
	}
	return text
}

// linkFolder adds a link, unless something is in its place or another link is above it.
func (g *generator) linkFolder(name, target string) {
	for _, taken := range slices.AppendSeq(slices.Collect(maps.Keys(g.Files)), maps.Keys(g.Links)) {
		if strings.HasPrefix(taken+"/", name+"/") || strings.HasPrefix(name, taken+"/") {
			return
		}
	}
	g.Links[name] = relative(name, target)
}

func (g *generator) exclude(paths []string) {
	var globs []string
	for range 1 + g.IntN(3) {
		target := g.pick(paths...)
		globs = append(globs, g.pick(
			"$ROOT/"+target, "**/"+target, "**/"+path.Base(target),
			"$ROOT/"+path.Dir(target)+"/**", "$ROOT/"+path.Dir(target)+"/*",
			"**/"+path.Base(path.Dir(target))+"/**", target, "**/rules/{a,c}.md", "**/[ab].md", "$ROOT/"+path.Dir(target),
		))
	}
	settings, _ := json.Marshal(map[string][]string{"claudeMdExcludes": globs})
	folder := g.pick("home", "p", g.Launch, g.Launch) + "/.claude"
	if g.Links[folder] == "" {
		g.Files[folder+g.pick("/settings.json", "/settings.local.json")] = string(settings)
	}
}

// relative returns the way from one file to another.
func relative(from, to string) string {
	way, _ := filepath.Rel(path.Dir(from), to)
	return way
}
