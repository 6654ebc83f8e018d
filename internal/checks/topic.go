package checks

import (
	"fmt"
	"path"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

var topicGuard = &lint.Check{
	ID:    "topic",
	Level: diag.Warning,
	Summary: "With `guards.topic`: one of the `keywords` appears, as a whole word in any letter case, in an " +
		"instruction file other than its `rule`. A line that names the rule's file is a pointer, and is left " +
		"alone.",
	Help: "Instructions on one topic drift apart when they stand in two places. Move the text into the rule that " +
		"owns it.",
	Needs: lint.Text,
	Run:   runTopic,
}

func runTopic(p *lint.Pass) {
	for _, guard := range p.Config.Guards.Topic {
		owner, entry := configured(p, guard.Rule)
		if entry.Type != fsys.Regular {
			if p.Selected.Whole() {
				reportMissingTarget(p, guard.Origin, guard.Rule)
			}
			continue
		}
		for _, file := range p.Selected.Files {
			if file.Path != owner && p.InRepository(file.Path) && file.Owner == rules.Team {
				reportKeywords(p, file, guard)
			}
		}
	}
}

func reportKeywords(p *lint.Pass, file *rules.File, guard config.Topic) {
	d := file.Markdown()
	pointer := strings.ToLower(path.Base(guard.Rule))
	for _, keyword := range guard.Keywords {
		word := strings.ToLower(keyword)
		for line := range d.Lines(markdown.Range{Start: d.Preamble.Start, End: len(d.Text)}) {
			lower := strings.ToLower(d.Slice(line))
			if at := phrase.Index(lower, word); at >= 0 && !strings.Contains(lower, pointer) && !d.InComment(line.Start+at) {
				p.Report(diag.Finding{
					Path: file.Path, Line: d.Line(line.Start), Key: word,
					Message: fmt.Sprintf("%s is a topic of %s, and instructions in two places drift apart. "+
						"Move this text there, or point to that file.", keyword, guard.Rule),
				})
				break
			}
		}
	}
}
