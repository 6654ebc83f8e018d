package checks

import (
	"fmt"
	"path/filepath"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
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
	for _, skip := range p.Skipped {
		if skip.From != nil || skip.Kind == rules.Memory || seen[skip.Path] {
			continue
		}
		seen[skip.Path] = true
		if message := whySkipped(p, skip); message != "" && (p.Selected.Whole() || isNamed(p, skip.Path)) {
			p.Report(diag.Finding{Path: skip.Path, Message: message})
		}
	}
}

func isNamed(p *lint.Pass, path string) bool {
	real, _ := p.Resolve(path)
	return p.Selected.Names(real)
}

func whySkipped(p *lint.Pass, skip rules.Skip) string {
	extension := filepath.Ext(skip.Path)
	switch stem := strings.TrimSuffix(skip.Path, extension); {
	case skip.Reason == rules.WrongExtension && extension == ".md":
		return "This link leads to a file whose extension Claude Code does not read, so it never loads. Rename that file to end in .md."
	case skip.Reason == rules.WrongExtension && (extension == "" || isProseExtension(strings.ToLower(extension))) && !isAccessory(p, skip.Path, stem):
		return fmt.Sprintf("Claude Code loads only rules that end in .md, so it never loads this one. Rename it to %s.md.", strings.TrimSuffix(filepath.Base(stem), ".md"))
	case extension != ".md" && extension != "" && extension != ".claude":
	case skip.Reason == rules.NotFound:
		return "This link leads to no file, so Claude Code loads nothing and does not say so. Point it at the file again."
	case skip.Reason == rules.Outside:
		return "This link leads outside the launch folder, and Claude Code does not follow it. Copy the text in, or link it from your own ~/.claude/rules."
	case skip.Reason == rules.TooLarge:
		return "This file is over 4 MiB, so Claude Code skips all of it. Move its records to a document that the model can search."
	case skip.Reason == rules.Unreadable:
		return "This cannot be read, so Claude Code skips it. Make it a plain, readable file."
	}
	return ""
}

// isAccessory reports whether a file in a rule folder is not meant to load by itself:
// a readme, a rule's copy for another tool, or what a link or an import brings in.
func isAccessory(p *lint.Pass, path, stem string) bool {
	name := strings.ToLower(filepath.Base(stem))
	if isAnyOf(name, "readme license notice codeowners version makefile") || p.Find(path) != nil {
		return true
	}
	return p.Find(stem+".md") != nil
}
