package checks

import (
	"fmt"
	"path/filepath"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

var notLoaded = &lint.Check{
	ID:    "not-loaded",
	Level: diag.Warning,
	Summary: "Instructions or a skill that Claude Code skips: a wrong name, letter case or place, a link that is " +
		"broken, leads outside or was checked out as text, or a file over 4 MiB. It also reports a " +
		"`.claude/settings.json` that Claude Code drops.",
	Help: "The file looks right, but the model never sees it. Names must be spelt exactly: `CLAUDE.md`, `AGENTS.md`, " +
		"`.claude/rules/NAME.md`, `.claude/skills/NAME/SKILL.md`. A wrong letter case works on macOS and Windows, and " +
		"fails on Linux. Where git may not make links, as on Windows by default, it writes a link's target into a file.",
	Needs: lint.Text,
	Run:   runNotLoaded,
}

const deadLink = "This link leads to no file, so Claude Code loads nothing and does not say so. " +
	"Point it at the file again."

func runNotLoaded(p *lint.Pass) {
	seen := map[string]bool{}
	report := func(path, subject, message string) {
		if message != "" && !seen[path] {
			seen[path] = true
			p.Report(diag.Finding{Path: path, Subject: subject, Message: message})
		}
	}
	for _, name := range p.SelectedNames() {
		if looksLikeInstructions(name) && !isElsewhere(p, name) {
			// The files of a misspelt folder have the same message, and so become one finding.
			message := whyPassedOver(p, name)
			report(filepath.Join(p.Root, name), message, message)
		}
	}
	for _, skip := range p.Selected.Skipped {
		if skip.From == nil && skip.Kind != rules.Memory {
			report(skip.Path, "", whySkipped(p, skip))
		}
	}
	for _, file := range p.Settings.Files {
		if file.Fault != "" && (p.Selected.Whole() || p.Selected.Named[file.Path]) && p.InRepository(file.Path) {
			p.Report(diag.Finding{Path: file.Path, Cause: file.Fault, Message: "Claude Code drops this whole file, " +
				"with its hooks, permissions and excludes, because " + file.Fault + ". Correct that."})
		}
	}
}

// whyPassedOver explains a file that the host does not even come upon, or takes for something else.
func whyPassedOver(p *lint.Pass, name string) string {
	path := filepath.Join(p.Root, name)
	if isDeadSkillLink(p, name) {
		return deadLink
	}
	if _, entry := p.Resolve(path); entry.Type != fsys.Regular {
		return ""
	}
	if target := linkAsText(p, path); target != "" {
		return fmt.Sprintf("This was a link to %s and is now a file that holds only that path, so Claude Code "+
			"never loads what it leads to. Make it a link again: git needs core.symlinks=true. A CLAUDE.md can hold "+
			"an @ import instead.", target)
	}
	if file := p.Find(path); file != nil && (file.ImportedBy != nil || !strings.EqualFold(file.Name, path)) {
		return ""
	}
	if wrong, right := misspelling(p, name); wrong != "" {
		format := "Claude Code does not look for the name %s, so it never loads. Rename it to %s."
		if strings.EqualFold(wrong, right) {
			format = "On Linux, Claude Code does not find %s, because of its letter case. Rename it to %s."
		}
		return fmt.Sprintf(format, p.Show(filepath.Join(p.Root, wrong)), p.Show(filepath.Join(p.Root, right)))
	}
	if meant := meantSkill(p, name); meant != "" {
		return fmt.Sprintf("Claude Code finds a skill only as .claude/skills/NAME/SKILL.md, so it never lists "+
			"this one. Move it to %s.", p.Show(filepath.Join(p.Root, meant)))
	}
	if strings.HasSuffix("/"+name, "/.claude/CLAUDE.local.md") && p.Find(path) == nil {
		return "Claude Code does not look for CLAUDE.local.md inside .claude, so it never loads. Move it up one folder."
	}
	return ""
}

// isDeadSkillLink reports whether a skill, a command, an agent or their folder is a link to a file that no clone has.
// Unlike a rule's, it may lead outside the repository.
func isDeadSkillLink(p *lint.Pass, name string) bool {
	_, elements := cutAtClaude(name)
	path := filepath.Join(p.Root, name)
	isSkill := len(elements) > 1 && phrase.Among(elements[1], "skills commands agents")
	if !isSkill || p.Source().Stat(path).Type != fsys.Link {
		return false
	}
	real, entry := p.Resolve(path)
	target, inside := fsys.Within(p.Root, real)
	top, _, _ := strings.Cut(target, "/")
	// An installer may be going to make all of a folder such as .agents.
	_, above := p.Resolve(filepath.Join(p.Root, top))
	if !inside || entry.Type != fsys.Missing || above.Type != fsys.Folder {
		return false
	}
	inFolder := filepath.Join(real, "SKILL.md") // A pattern for a folder matches only what would lie in it.
	return !p.Hidden([]string{inFolder})[inFolder]
}

func whySkipped(p *lint.Pass, skip rules.Skip) string {
	extension := filepath.Ext(skip.Path)
	stem := strings.TrimSuffix(skip.Path, extension)
	real, _ := p.Resolve(skip.Path)
	switch {
	case skip.Reason == rules.WrongExtension && extension == ".md":
		return "This link leads to a file whose extension Claude Code does not read, so it never loads. " +
			"Rename that file to end in .md."
	case skip.Reason == rules.WrongExtension && (extension == "" || proseEndings.Has(strings.ToLower(extension))) &&
		!isAccessory(p, skip.Path, stem):
		return fmt.Sprintf("Claude Code loads only rules that end in .md, so it never loads this one. Rename it to %s.md.",
			strings.TrimSuffix(filepath.Base(stem), ".md"))
	case extension != ".md" && extension != "" && extension != ".claude":
	case skip.Reason == rules.Outside, skip.Reason == rules.NotFound && p.InRepository(skip.Path) && !p.InRepository(real):
		return "This link leads outside the launch folder, and Claude Code does not follow it. " +
			"Copy the text in, or link it from your own ~/.claude/rules."
	case skip.Reason == rules.NotFound:
		return deadLink
	case skip.Reason == rules.TooLarge:
		return "This file is over 4 MiB, so Claude Code skips all of it. " +
			"Move its records to a document that the model can search."
	case skip.Reason == rules.Unreadable:
		return "This cannot be read, so Claude Code skips it. Make it a plain, readable file."
	}
	return ""
}

// isAccessory reports whether a file in a rule folder is not meant to load by itself:
// a readme, a rule's copy for another tool, or what a link or an import brings in.
func isAccessory(p *lint.Pass, path, stem string) bool {
	const usual phrase.List = "readme,license,notice,codeowners,version,makefile"
	return usual.Has(strings.ToLower(filepath.Base(stem))) || p.Find(path) != nil || p.Find(stem+".md") != nil
}
