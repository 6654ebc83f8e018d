package checks

import (
	"context"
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

var agentsOff = &lint.Check{
	ID:    "agents-off",
	Level: diag.Warning,
	Summary: "A `CLAUDE.md` or `CLAUDE.local.md` keeps an `AGENTS.md` from loading, at any depth. One whose text is " +
		"sent anyway, by an import, a link or a copy, is left alone. So is one that is written for other tools and " +
		"has a `CLAUDE.md` beside it.",
	Help: "Claude Code reads `AGENTS.md` only where there is no `CLAUDE.md`, and one at start turns off those in " +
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
		if entry.Type != fsys.Regular || !p.Trusted(real) {
			continue
		}
		around := p.Around(path)
		// If an import of it fails, that is the cause, and import-broken names it.
		isImport := func(skip rules.Skip) bool { return skip.From != nil && skip.Path == path }
		if around.Find(real) != nil || slices.ContainsFunc(around.Skipped, isImport) {
			continue
		}
		cause := p.AgentsOffBy(home)
		if cause == nil || !p.Selected.Whole() && !p.Selected.Has(cause) && !p.Selected.Named[real] {
			continue
		}
		agents := p.DocumentAt(real)
		isBeside := cause.Base == home && cause.Kind == rules.ClaudeMD
		if isBeside && (isForOtherTools(agents, cause) || linkAsText(p, cause.Path) != "") ||
			linkAsText(p, path) != "" || isSentAnyway(agents, around.Files) {
			continue
		}
		finding := diag.Finding{Path: path}
		holder := cause.Name
		if cause.Base != home {
			holder = filepath.Join(home, "CLAUDE.md")
			finding.Subject = p.Show(cause.Name)
		}
		relative := fsys.Relative(filepath.Dir(holder), path)
		finding.Message = fmt.Sprintf(
			"Claude Code does not load this AGENTS.md (%s), because %s turns it off. Write @%s in %s.",
			display.Count(agents.Tokens, "token"), p.Show(cause.Name), relative, p.Show(holder))
		p.Report(finding)
	}
}

// agentsFiles lists the places of those that the run knows of, or that would lie beside a selected file.
func agentsFiles(p *lint.Pass) []string {
	names := slices.Concat(agentsAmong(p.Listed()), agentsAmong(p.SelectedNames()))
	for _, file := range p.Selected.Files {
		if home, inside := fsys.Within(p.Root, file.Base); inside && file.MayTurnAgentsOff() {
			names = append(names, path.Join(home, "AGENTS.md"), path.Join(home, ".claude", "AGENTS.md"))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		_, elements := cutAtClaude(name)
		return len(elements) > 2 || isElsewhere(p, name) || isMaterial(p, name)
	})
}

func agentsAmong(names []string) []string {
	var found []string
	for _, name := range names {
		if path.Base(name) == "AGENTS.md" {
			found = append(found, name)
		}
	}
	return found
}

// Affected returns the files in other folders that may have stopped loading because there is a new one at a path.
// That takes a run of git, which an edit of an existing file is spared.
func Affected(ctx context.Context, project *rules.Project, newPath string) (paths []string) {
	if file := project.Find(newPath); file == nil || !file.AtStart || !file.MayTurnAgentsOff() || project.GitDir == "" {
		return nil
	}
	names, _ := git.Files(ctx, project.Checkout) // Without git's answer, only check finds them.
	for _, name := range agentsAmong(names) {
		paths = append(paths, filepath.Join(project.Root, name))
	}
	return paths
}

// isForOtherTools reports whether an AGENTS.md knows of the CLAUDE.md beside it, or opens by naming other readers only.
// That says nothing if the CLAUDE.md is a mere pointer to it.
func isForOtherTools(agents *rules.Document, claude *rules.File) bool {
	if claude.Tokens*4 < agents.Tokens && strings.Contains(claude.Text(), "AGENTS.md") {
		return false
	}
	text := agents.Text()
	opening := text[:min(len(text), 400)]
	return strings.Contains(text, "CLAUDE.md") || phrase.OtherTool.In(opening) && !phrase.List("claude").In(opening)
}

// isMaterial reports whether an AGENTS.md is what the project works on: deep among its tests' data, or the prompt of
// one of its own agents, in a folder of nothing but Markdown.
func isMaterial(p *lint.Pass, name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	if at := slices.IndexFunc(folders, phrase.List("test,tests").Has); at >= 0 && len(folders)-at > 3 {
		return true
	}
	return phrase.List("agent*,prompt*,persona*,roles").In(path.Dir(path.Dir(name))) &&
		!slices.ContainsFunc(siblings(p, name), func(other string) bool { return !lint.IsMarkdown(other) })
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
