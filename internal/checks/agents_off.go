package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

var agentsOff = lint.Check{
	ID:    "agents-off",
	Level: diag.Warning,
	Trigger: "A `CLAUDE.md` or `CLAUDE.local.md` keeps an `AGENTS.md` from loading, at any depth. Not when its text " +
		"reaches the model by an import, a link or a copy, or when it is written for other tools, and has a " +
		"`CLAUDE.md` beside it.",
	Advice: "Claude Code reads `AGENTS.md` only where there is no `CLAUDE.md`, and one at start turns off those in " +
		"every folder. A sentence that says to read it loads nothing. Write `@AGENTS.md` in a `CLAUDE.md` " +
		"beside it.",
	Needs: lint.Text | lint.Neighbours,
	Run:   runAgentsOff,
}

func runAgentsOff(p *lint.Pass) {
	for _, name := range agentsFiles(p) {
		path := filepath.Join(p.Root, name)
		real, entry := p.Resolve(path)
		home, _ := rules.HomeOf(path)
		if entry.Type != fsys.Regular || !p.Trusted(real) || p.Around(path).Find(real) != nil {
			continue
		}
		cause := p.AgentsOffBy(home)
		if cause == nil || !p.Selected.Whole() && !p.Selected.Has(cause) && !p.Selected.Names(real) {
			continue
		}
		text, err := p.Read(real)
		p.Fail(err)
		agents := rules.Parse(text, p.Tokenizer)
		isBeside := cause.Base == home && cause.Kind == rules.ClaudeMD
		if isBeside && (isForOtherTools(text) || linkAsText(p, cause.Path) != "") ||
			linkAsText(p, path) != "" || isSentAnyway(agents, p.Around(path).Files) {
			continue
		}
		holder := filepath.Join(home, "CLAUDE.md")
		if cause.Base == home {
			holder = cause.Name
		}
		relative, _ := filepath.Rel(filepath.Dir(holder), path)
		p.Report(diag.Finding{Path: path, Message: fmt.Sprintf(
			"Claude Code does not load this AGENTS.md (%s), because %s turns it off. Write @%s in %s.",
			display.Count(agents.Tokens, "token"), p.Show(cause.Name), filepath.ToSlash(relative), p.Show(holder))})
	}
}

// agentsFiles lists the places of those that are selected, or that a selected file may turn off.
func agentsFiles(p *lint.Pass) []string {
	names := slices.Clone(p.SelectedNames())
	for _, file := range p.Selected.Files {
		if base := filepath.Base(file.Name); file.Owner != rules.Team || base != "CLAUDE.md" && base != "CLAUDE.local.md" {
			continue
		}
		home, _ := fsys.Within(p.Root, file.Base)
		names = append(names, path.Join(home, "AGENTS.md"), path.Join(home, ".claude", "AGENTS.md"))
		if file.AtStart && !p.Selected.Whole() {
			tracked, err := git.TrackedLike(p.Context, p.Repo(), "**/AGENTS.md")
			p.Fail(err)
			names = append(names, tracked...)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		if path.Base(name) != "AGENTS.md" {
			return true
		}
		_, elements := cutAtClaude(name)
		return len(elements) > 2 || isElsewhere(p, name) || isMaterial(p, name)
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// isForOtherTools reports whether a text knows of the CLAUDE.md beside it, or opens by naming other readers only.
func isForOtherTools(text string) bool {
	const otherTools phrase.List = "codex,cursor,copilot,gemini,opencode,aider,windsurf,jules,warp"
	opening := text[:min(len(text), 400)]
	return strings.Contains(text, "CLAUDE.md") || otherTools.In(opening) && !phrase.List("claude").In(opening)
}

// isMaterial reports whether an AGENTS.md is what the project works on: deep among its tests' data, or the prompt of
// one of its own agents, in a folder of nothing but Markdown.
func isMaterial(p *lint.Pass, name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	if at := slices.IndexFunc(folders, phrase.List("test,tests").Has); at >= 0 && len(folders)-at > 3 {
		return true
	}
	beside, _ := fsys.Disk{}.List(filepath.Join(p.Root, path.Dir(name)))
	return phrase.List("agent*,prompt*,persona*,roles").In(path.Dir(path.Dir(name))) &&
		!slices.ContainsFunc(beside, func(other string) bool { return !lint.IsMarkdown(other) })
}

// isSentAnyway reports whether other files hold a text, or two fifths of it: twins that are kept by hand drift apart.
func isSentAnyway(document *rules.Document, others []*rules.File) bool {
	missing := map[rules.Fingerprint]bool{}
	for _, line := range document.Fingerprints() {
		missing[line] = true
	}
	all := len(missing)
	for _, other := range others {
		if other.TextHash == document.TextHash {
			return true
		}
		for _, line := range other.Fingerprints() {
			delete(missing, line)
		}
	}
	return document.Chars == 0 || all > 0 && len(missing)*5 <= all*3
}
