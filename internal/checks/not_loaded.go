package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

var notLoaded = lint.Check{
	ID:    "not-loaded",
	Level: diag.Warning,
	Trigger: "A rule that Claude Code skips: a wrong or missing extension, a link that is broken or leads outside, " +
		"over 4 MiB.",
	Advice: "The file looks like a rule, but the model never sees it. A rule's name must end in `.md`, in lower case.",
	Run:    runNotLoaded,
}

func runNotLoaded(p *lint.Pass) {
	seen := map[string]bool{}
	for _, skip := range p.Selected.Skipped {
		if skip.From != nil || skip.Kind == rules.Memory || seen[skip.Path] {
			continue
		}
		seen[skip.Path] = true
		if message := whySkipped(p, skip); message != "" {
			p.Report(diag.Finding{Path: skip.Path, Message: message})
		}
	}
}

func whySkipped(p *lint.Pass, skip rules.Skip) string {
	extension := filepath.Ext(skip.Path)
	stem := strings.TrimSuffix(skip.Path, extension)
	real, _ := p.Resolve(skip.Path)
	switch {
	case skip.Reason == rules.WrongExtension && extension == ".md":
		return "This link leads to a file whose extension Claude Code does not read, so it never loads. " +
			"Rename that file to end in .md."
	case skip.Reason == rules.WrongExtension && (extension == "" || isProseExtension(strings.ToLower(extension))) &&
		!isAccessory(p, skip.Path, stem):
		return fmt.Sprintf("Claude Code loads only rules that end in .md, so it never loads this one. Rename it to %s.md.",
			strings.TrimSuffix(filepath.Base(stem), ".md"))
	case extension != ".md" && extension != "" && extension != ".claude":
	case skip.Reason == rules.Outside, skip.Reason == rules.NotFound && p.InRepository(skip.Path) && !p.InRepository(real):
		return "This link leads outside the launch folder, and Claude Code does not follow it. " +
			"Copy the text in, or link it from your own ~/.claude/rules."
	case skip.Reason == rules.NotFound:
		return "This link leads to no file, so Claude Code loads nothing and does not say so. Point it at the file again."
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
	usual := []string{"readme", "license", "notice", "codeowners", "version", "makefile"}
	return slices.Contains(usual, strings.ToLower(filepath.Base(stem))) || p.Find(path) != nil || p.Find(stem+".md") != nil
}
