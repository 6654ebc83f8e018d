package checks

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

func suppressionCheck() Check {
	return Check{
		ID: suppressionID, Level: diag.Warning, run: faultySuppressions,
		Trigger: "A suppression names no known check, gives no reason, stands where it has no effect, or suppresses nothing.",
		Advice: "Write `" + suppressionForm + "` on a line of its own, below the frontmatter. " +
			"The reason tells the next reader whether it still holds. One that suppresses nothing would hide the next real fault, " +
			"so take it out. It is called unused only when its check has run.",
	}
}

func faultySuppressions(p *pass) {
	examined := map[string]bool{}
	examine := func(path string, document *rules.Document) {
		if examined[path] {
			return
		}
		examined[path] = true
		p.reportSuppressions(path)
		if document != nil && isMarkdownName(path) {
			p.reportStrayComments(path, document)
		}
	}
	for _, file := range p.files {
		examine(file.Path, file.Document)
	}
	for _, skill := range p.skills {
		examine(skill.Path, skill.Document)
	}
	for _, path := range p.guardedPaths() {
		if text := p.addressedText(path); text != "" {
			examine(path, rules.Parse(text, p.Tokenizer))
		}
	}
}

// guardedPaths lists the covered files that a guard looks at.
func (p *pass) guardedPaths() []string {
	paths := slices.Clone(p.only)
	if guards := p.config.Guards; p.only == nil && len(guards.Inventory)+len(guards.Structure)+len(guards.SourceLines) == 0 {
		paths = []string{filepath.Join(p.Root, p.config.Decisions)}
	} else if p.only == nil {
		for _, name := range p.repository() {
			paths = append(paths, filepath.Join(p.Root, name))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !Guarded(p.Project, p.config, path) })
}

func (p *pass) reportSuppressions(path string) {
	for _, s := range p.suppressionsIn(path) {
		finding := diag.Finding{Path: path, Line: s.line, Key: s.id, Message: s.fault}
		if finding.Message == "" && !s.used {
			if _, err := Find(s.id); err != nil {
				finding.Message = "This suppression has no effect: " + err.Error()
			} else if p.wouldHaveFound(s.id, path) {
				finding.Message = "This suppression is unused: " + s.id + " finds nothing here. Take it out, so that it hides no later fault."
			}
		}
		if finding.Message != "" {
			p.report(finding)
		}
	}
}

// wouldHaveFound reports whether this run would have met every finding of a check in a file.
func (p *pass) wouldHaveFound(id, path string) bool {
	if p.err != nil || !slices.Contains(p.ran, id) {
		return false
	}
	if p.only == nil && p.Launch == p.Root {
		return true
	}
	// These depend on other files, or on where the host is launched.
	switch id {
	case BudgetStart, budgetNearID, "truncated", "double-load", "map-drift", "scope-defeated", "import-broken", "key-orphan", "inventory":
		return false
	}
	_, beneath := fsys.Within(p.Launch, path)
	return beneath
}

// reportStrayComments tells why a comment that was meant as a suppression is none.
func (p *pass) reportStrayComments(path string, document *rules.Document) {
	if text, err := p.Read(path); err != nil || !strings.Contains(text, "<!--") || mentionsOfUs(text) <= len(document.Allows) {
		return
	}
	outline := p.outline(path, document)
	for _, comment := range outline.Comments {
		line := outline.Line(comment.Start)
		_, heeded := slices.BinarySearchFunc(document.Allows, line, func(allow rules.Allow, line int) int { return allow.Line - line })
		if heeded || !meansToSuppress(outline, comment) {
			continue
		}
		message := "This comment suppresses nothing. Write " + suppressionForm + "."
		if strings.HasPrefix(strings.TrimSpace(outline.Slice(comment)[len("<!--"):]), "rulekeeper:") {
			message = "This suppression stands inside other text, where it has no effect and Claude Code sends it to the model. Put it on a line of its own."
		}
		p.report(diag.Finding{Path: path, Line: line, Key: outline.Slice(comment), Message: message})
	}
}

func meansToSuppress(outline *markdown.Document, comment markdown.Range) bool {
	rest, ours := strings.CutPrefix(strings.ToLower(strings.TrimLeft(outline.Slice(comment), "<!- \t\r\n")), "rulekeeper")
	rest = strings.TrimLeft(rest, ":- ")
	return ours && (strings.HasPrefix(rest, "allow") || strings.HasPrefix(rest, "disable") || strings.HasPrefix(rest, "ignore"))
}
