package checks

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

// Suppression is the id of the check that finds a comment which allows nothing.
const Suppression = "suppression"

var suppression = &lint.Check{
	ID:    Suppression,
	Level: diag.Warning,
	Summary: "A suppression names no known check, gives no reason, stands where it has no effect, or suppresses " +
		"nothing.",
	Help: "Write `<!-- rulekeeper: allow ID because REASON -->` on a line of its own, below the header. The " +
		"reason tells the next reader whether it still holds. One that suppresses nothing would hide the next " +
		"real fault, so take it out. It is called unused only when its check has run.",
	Needs: lint.Text | lint.Verdicts,
	Run:   runSuppression,
}

func runSuppression(p *lint.Pass) {
	paths := map[string]bool{}
	for _, name := range p.SelectedNames() {
		if isGuarded(p.Config, name) {
			paths[filepath.Join(p.Root, name)] = true
		}
	}
	for _, s := range p.Selected.All {
		paths[s.Path] = true
	}
	for path := range paths {
		reportSuppressions(p, path)
		if lint.IsMarkdown(path) {
			reportStrayComments(p, path, p.DocumentAt(path))
		}
	}
}

func reportSuppressions(p *lint.Pass, path string) {
	for _, found := range p.Suppressions(path) {
		finding := diag.Finding{Path: path, Line: found.Line, Key: found.ID}
		switch _, err := p.Checks.Find(found.ID); {
		case found.Fault != "":
			finding.Message = found.Fault
		case err != nil:
			finding.Message = "This suppression has no effect: " + err.Error()
		case p.Unused(path, found):
			finding.Message = "This suppression is unused: " + found.ID + " finds nothing here. " +
				"Take it out, so that it hides no later fault."
		default:
			continue
		}
		p.Report(finding)
	}
}

// reportStrayComments tells why a comment that was meant as a suppression is none.
func reportStrayComments(p *lint.Pass, path string, document *rules.Document) {
	text := document.Markdown()
	for _, comment := range text.Comments {
		line := text.Line(comment.Start)
		says := text.CommentText(comment)
		if !meansToSuppress(says) ||
			slices.ContainsFunc(document.Allows, func(allow rules.Allow) bool { return allow.Line == line }) {
			continue
		}
		message := "This comment suppresses nothing. Write " + lint.SuppressionForm + "."
		if strings.HasPrefix(says, "rulekeeper:") {
			message = "This suppression stands inside other text, where it has no effect and Claude Code sends it " +
				"to the model. Put it on a line of its own."
		}
		p.Report(diag.Finding{Path: path, Line: line, Key: text.Slice(comment), Message: message})
	}
}

func meansToSuppress(comment string) bool {
	rest, ours := strings.CutPrefix(strings.ToLower(strings.TrimLeft(comment, "- ")), "rulekeeper")
	return ours && phrase.List("allow*,disable*,ignore*").Opening(strings.TrimLeft(rest, ":- ")) >= 0
}
