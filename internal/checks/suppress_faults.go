package checks

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

var suppression = lint.Check{
	ID:    "suppression",
	Level: diag.Warning,
	Trigger: "A suppression names no known check, gives no reason, stands where it has no effect, or suppresses " +
		"nothing.",
	Advice: "Write `<!-- rulekeeper: allow ID because REASON -->` on a line of its own, below the frontmatter. The " +
		"reason tells the next reader whether it still holds. One that suppresses nothing would hide the next " +
		"real fault, so take it out. It is called unused only when its check has run.",
	Needs: lint.Text,
	Run:   runSuppression,
}

func runSuppression(p *lint.Pass) {
	examined := map[string]bool{}
	examine := func(path string, document *rules.Document) {
		if examined[path] {
			return
		}
		examined[path] = true
		reportSuppressions(p, path)
		if document != nil && lint.IsMarkdown(path) {
			reportStrayComments(p, path, document)
		}
	}
	for _, file := range p.Selected.Files {
		examine(file.Path, file.Document)
	}
	for _, skill := range p.Selected.Skills {
		examine(skill.Path, skill.Document)
	}
	for _, path := range guardedPaths(p) {
		if text := addressedText(p, path); text != "" {
			examine(path, rules.Parse(text, p.Tokenizer))
		}
	}
}

// guardedPaths lists the covered files that a guard looks at.
func guardedPaths(p *lint.Pass) []string {
	paths := slices.Clone(p.Selected.Paths)
	if guards := p.Config.Guards; p.Selected.Whole() && len(guards.Inventory)+len(guards.Structure)+len(guards.SourceLines) == 0 {
		paths = []string{filepath.Join(p.Root, p.Config.Decisions)}
	} else if p.Selected.Whole() {
		for _, name := range p.Listed() {
			paths = append(paths, filepath.Join(p.Root, name))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !Guarded(p.Project, p.Config, path) })
}

func reportSuppressions(p *lint.Pass, path string) {
	for _, s := range p.Suppressions(path) {
		finding := diag.Finding{Path: path, Line: s.Line, Key: s.ID, Message: s.Fault}
		if finding.Message == "" {
			if _, err := p.Checks.Find(s.ID); err != nil {
				finding.Message = "This suppression has no effect: " + err.Error()
			} else if p.Unused(path, s) {
				finding.Message = "This suppression is unused: " + s.ID + " finds nothing here. Take it out, so that it hides no later fault."
			}
		}
		if finding.Message != "" {
			p.Report(finding)
		}
	}
}

// reportStrayComments tells why a comment that was meant as a suppression is none.
func reportStrayComments(p *lint.Pass, path string, document *rules.Document) {
	if text, err := p.Read(path); err != nil || !strings.Contains(text, "<!--") || mentionsOfUs(text) <= len(document.Allows) {
		return
	}
	outline := document.Markdown()
	for _, comment := range outline.Comments {
		line := outline.Line(comment.Start)
		_, heeded := slices.BinarySearchFunc(document.Allows, line, func(allow rules.Allow, line int) int { return allow.Line - line })
		if heeded || !meansToSuppress(outline, comment) {
			continue
		}
		message := "This comment suppresses nothing. Write " + lint.SuppressionForm + "."
		if strings.HasPrefix(strings.TrimSpace(outline.Slice(comment)[len("<!--"):]), "rulekeeper:") {
			message = "This suppression stands inside other text, where it has no effect and Claude Code sends it to the model. Put it on a line of its own."
		}
		p.Report(diag.Finding{Path: path, Line: line, Key: outline.Slice(comment), Message: message})
	}
}

func meansToSuppress(outline *markdown.Document, comment markdown.Range) bool {
	rest, ours := strings.CutPrefix(strings.ToLower(strings.TrimLeft(outline.Slice(comment), "<!- \t\r\n")), "rulekeeper")
	rest = strings.TrimLeft(rest, ":- ")
	return ours && (strings.HasPrefix(rest, "allow") || strings.HasPrefix(rest, "disable") || strings.HasPrefix(rest, "ignore"))
}

// addressedText gives the text of a file in the repository if it mentions us. A finding may be about a file that
// cannot be read, so that is no error here.
func addressedText(p *lint.Pass, path string) string {
	if real, _ := p.Resolve(path); p.InRepository(real) {
		if text, err := fsys.ReadFile(real, rules.MaxFileSize); err == nil && mentionsOfUs(text) > 0 {
			return text
		}
	}
	return ""
}

func mentionsOfUs(text string) int {
	return strings.Count(text, "ulekeeper") + strings.Count(text, "RuleKeeper") + strings.Count(text, "RULEKEEPER")
}
