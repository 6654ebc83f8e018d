package checks

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/trigger"
)

var triggerBroken = &lint.Check{
	ID:    "trigger-broken",
	Level: diag.Warning,
	Summary: "A trigger under `before:` cannot be parsed or names no known tool, or a key or a value that was " +
		"meant as a trigger is not read.",
	Help: "Such a trigger never fires and never blocks a call, so the rule does not arrive. Write `Tool` or " +
		"`Tool(pattern)`, as in a permission rule: `Bash(git commit *)`. A skill has its triggers under " +
		"`metadata:`.",
	Needs: lint.Text,
	Run:   runTriggerBroken,
}

func runTriggerBroken(p *lint.Pass) {
	for _, s := range triggerHolders(p) {
		for _, finding := range BrokenTriggers(s.Path, s.Document, s.Skill != nil) {
			p.Report(finding)
		}
	}
	for _, file := range p.Selected.Files {
		if !file.IsRule() || headers.IgnoresScope(p.Project, file) {
			continue
		}
		reportUnreadKeys(p, file.Path, file.Header())
		reportNestedKeys(p, file)
		reportUnreadHeader(p, file)
	}
	for _, skill := range p.Selected.Skills {
		if skill.Kind == rules.Agent {
			continue
		}
		header := skill.Header()
		reportUnreadKeys(p, skill.Path, header.Under("metadata"))
		miscased := header.Under("Metadata")
		if miscased.Field("before") != nil || miscased.Field("keywords") != nil {
			p.Report(diag.Finding{Path: skill.Path, Line: header.KeyLine("Metadata"), Key: "metadata",
				Message: "The triggers beneath Metadata: never fire. Write the key in lower case."})
		}
		if line := header.KeyLine("before"); line > 0 {
			p.Report(diag.Finding{Path: skill.Path, Line: line, Key: "before",
				Message: "A skill's triggers are read only under metadata:, so this one never fires. " +
					"Indent it beneath that key."})
		}
	}
}

// BrokenTriggers returns a finding for each trigger of a rule or a skill that is read, and yet can never fire.
func BrokenTriggers(path string, document *rules.Document, isSkill bool) (findings []diag.Finding) {
	add := func(field, key, message string) {
		line := triggerFields(document, isSkill).ItemLine(field, key)
		findings = append(findings, diag.Finding{Path: path, Line: line, Key: key, Message: message})
	}
	for _, written := range document.Triggers.Before {
		cause, better := trigger.Fault(written)
		if cause == "" {
			continue
		}
		way := "Take it out, and make the others narrower."
		if better != "" {
			way = "Did you mean " + headers.Quote(better) + "?"
		}
		add("before", written, display.Shorten(written, 100)+" "+cause+", so this trigger never fires. "+way)
	}
	keywords := document.Triggers.Keywords
	if len(keywords) > 0 && strings.HasPrefix(keywords[0], "[") && !strings.Contains(keywords[0], "]") {
		add("keywords", "keywords",
			"This list of keywords is not valid YAML, so it is read as text. Put each value in quotes.")
	}
	return findings
}

// reportUnreadKeys finds a key that is misspelt or written twice, or has a value that YAML takes for no text.
func reportUnreadKeys(p *lint.Pass, path string, fields frontmatter.Header) {
	for _, pair := range fields.Pairs() {
		written := pair[0].Value
		for _, key := range []string{"before", "keywords"} {
			finding := diag.Finding{Path: path, Line: fields.LineOf(pair[0]), Key: key}
			switch {
			case phrase.Distance(written, key) > 1:
				continue
			case written != key || isNotText(pair[1], key):
				finding.Message = fmt.Sprintf(
					`A trigger in this %s: cannot be read, so it never fires. Write %s: ["…"], with each value in quotes.`,
					written, key)
			case fields.Field(key) != pair[1] && pair[1].Kind != yaml.AliasNode:
				finding.Message = "Only the last " + key + ": counts, so these triggers never fire. Put all in one list."
			default:
				continue
			}
			p.Report(finding)
		}
	}
}

// isNotText allows for a keyword such as 404.
func isNotText(value *yaml.Node, key string) bool {
	isText := frontmatter.IsString(value) || key == "keywords" && value.Tag != "!!null"
	return value.Kind == yaml.MappingNode || !isText ||
		slices.ContainsFunc(value.Content, func(item *yaml.Node) bool { return isNotText(item, key) })
}

// reportNestedKeys finds a rule's triggers where a skill has them. Keywords alone may be meant for another tool.
func reportNestedKeys(p *lint.Pass, file *rules.File) {
	for _, parent := range []string{"metadata", "triggers"} {
		nested := file.Header().Under(parent).Triggers()
		if len(nested.Before) > 0 || !nested.Empty() && file.OnRequest() {
			p.Report(diag.Finding{Path: file.Path, Line: file.Header().KeyLine(parent), Key: parent,
				Message: "A rule's triggers are not read beneath " + parent + ":, so these never fire. Put them beside paths:."})
		}
	}
}

// reportUnreadHeader searches the text, since such a header has no fields.
func reportUnreadHeader(p *lint.Pass, file *rules.File) {
	header := file.Header()
	text := file.Text()[:header.End]
	at := strings.Index(text, "\nbefore:")
	if at < 0 {
		at = strings.Index(text, "\nkeywords:")
	}
	if at >= 0 && header.Fields == nil {
		p.Report(diag.Finding{Path: file.Path, Line: file.Markdown().Line(at + 1),
			Message: "The header is not valid YAML, so none of its triggers fires. Put each value in quotes."})
	}
}

// triggerFields returns the part of a header that holds before: and keywords:.
func triggerFields(document *rules.Document, isSkill bool) frontmatter.Header {
	if isSkill {
		return document.Header().Under("metadata")
	}
	return document.Header()
}

// triggerHolders returns the selected rules and skills that have a trigger.
func triggerHolders(p *lint.Pass) []lint.Subject {
	return slices.DeleteFunc(slices.Clone(p.Selected.All), func(s lint.Subject) bool {
		return s.Triggers.Empty() || s.File != nil && !s.File.IsRule()
	})
}
