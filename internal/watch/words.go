package watch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

const (
	maxFindings   = 5
	maxSummarized = 3
)

func (n News) shown() []diag.Finding { return n.Own[:min(len(n.Own), maxFindings)] }

// ToModel returns the paragraph for the model, if there is one. cwd is where its shell is, with links resolved.
func (n News) ToModel(place rules.Place, cwd string) []string {
	if len(n.Own) == 0 {
		return nil
	}
	dir := place.Launch
	if cwd == dir {
		dir = "."
	}
	lines := []string{"rulekeeper checked the files that just changed:"}
	for _, finding := range diag.WithLaunchDir(n.shown(), dir) {
		lines = append(lines, finding.Text(place.Show))
	}
	if len(n.Own) > maxFindings {
		lines = append(lines, "`"+display.Program(".")+" check` lists the rest.")
	}
	if slices.ContainsFunc(n.shown(), func(f diag.Finding) bool { return f.Size == 0 && f.Level > diag.Advice }) {
		lines = append(lines,
			"Repair what your own change broke. If a fault was there before, or is someone else's, only tell the user.")
	}
	if slices.ContainsFunc(n.shown(), func(f diag.Finding) bool { return f.Size > 0 }) {
		lines = append(lines, "Ask the user before you move any text. Do not delete rules or raise a budget.")
	}
	return []string{strings.Join(lines, "\n")}
}

// ToUser returns the sentences for the user.
func (n News) ToUser(place rules.Place) []string {
	var sentences []string
	if len(n.Own) > 0 {
		first := n.Own[0]
		first.Command = nil
		sentences = append(sentences, first.Text(place.Show)+display.AndMore(len(n.Own)-1))
	}
	if len(n.Others) > 0 {
		sentences = append(sentences, "git or another program left faulty instructions: "+summarize(place, n.Others))
	}
	return sentences
}

// Standing returns a sentence on the errors that are there at a start, or "". It is for the user alone: the model
// did not cause them, and has other work.
func Standing(ctx context.Context, project *workspace.Workspace) (string, error) {
	findings, err := checks.On(project.Project, project.Config).Standing(ctx)
	if len(findings) == 0 {
		return "", err
	}
	count := display.Count(len(findings), "error")
	return count + " in this project's instructions: " + summarize(project.Place, findings), err
}

// summarize names findings by file and check, in a few words.
func summarize(place rules.Place, findings []diag.Finding) string {
	var parts []string
	for _, finding := range findings {
		parts = append(parts, fmt.Sprintf("%s [%s]", place.Show(finding.Path), finding.Check))
	}
	return display.FirstOf(parts, maxSummarized) + ". Run `" + display.Program(".") + " check`."
}
