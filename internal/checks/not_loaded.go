package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/rules"
)

func notLoaded(p *pass) {
	seen := map[string]bool{}
	for _, skip := range p.Skipped {
		if skip.From != nil || skip.Kind == rules.Memory || seen[skip.Path] {
			continue
		}
		seen[skip.Path] = true
		if message := p.whySkipped(skip); message != "" && (p.only == nil || p.isNamed(skip.Path)) {
			p.report(diag.Finding{Path: skip.Path, Message: message})
		}
	}
}

func (p *pass) isNamed(path string) bool {
	real, _ := p.Resolve(path)
	return slices.Contains(p.only, real)
}

func (p *pass) whySkipped(skip rules.Skip) string {
	extension := filepath.Ext(skip.Path)
	switch stem := strings.TrimSuffix(skip.Path, extension); {
	case skip.Reason == rules.WrongExtension && extension == ".md":
		return "This link leads to a file whose extension Claude Code does not read, so it never loads. Rename that file to end in .md."
	case skip.Reason == rules.WrongExtension && (extension == "" || isProseExtension(strings.ToLower(extension))) && !p.isAccessory(skip.Path, stem):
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
func (p *pass) isAccessory(path, stem string) bool {
	name := strings.ToLower(filepath.Base(stem))
	if isAnyOf(name, "readme license notice codeowners version makefile") || p.Find(path) != nil {
		return true
	}
	return p.Find(stem+".md") != nil
}
