package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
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
		for _, finding := range BrokenTriggers(s.Path, s.Document) {
			p.Report(finding)
		}
	}
	for _, file := range p.Selected.Files {
		if !file.IsRule() || headers.IgnoresScope(p.Project, file) {
			continue
		}
		reportUnreadKeys(p, file.Path, file.Document, file.Header().Fields)
		reportNestedKeys(p, file)
		line := cmp.Or(headerLine(file.Document, "\nbefore:"), headerLine(file.Document, "\nkeywords:"))
		if line > 0 && file.Header().Fields == nil {
			p.Report(diag.Finding{Path: file.Path, Line: line + 1,
				Message: "The header is not valid YAML, so none of its triggers fires. Put each value in quotes."})
		}
	}
	for _, skill := range p.Selected.Skills {
		if skill.Kind == rules.Agent {
			continue
		}
		reportUnreadKeys(p, skill.Path, skill.Document, skill.Header().Field("metadata"))
		miscased := skill.Header().Under("Metadata")
		if miscased.Field("before") != nil || miscased.Field("keywords") != nil {
			p.Report(diag.Finding{Path: skill.Path, Line: headerLine(skill.Document, "Metadata:"), Key: "metadata",
				Message: "The triggers beneath Metadata: never fire. Write the key in lower case."})
		}
		if line := headerLine(skill.Document, "\nbefore:"); line > 0 {
			p.Report(diag.Finding{Path: skill.Path, Line: line + 1, Key: "before",
				Message: "A skill's triggers are read only under metadata:, so this one never fires. " +
					"Indent it beneath that key."})
		}
	}
}

// BrokenTriggers returns a finding for each trigger of a rule or a skill that is read, and yet can never fire.
func BrokenTriggers(path string, document *rules.Document) (findings []diag.Finding) {
	add := func(at, key, message string) {
		findings = append(findings, diag.Finding{Path: path, Line: headerLine(document, at), Key: key, Message: message})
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
		add(written, written, display.Shorten(written, 100)+" "+cause+", so this trigger never fires. "+way)
	}
	keywords := document.Triggers.Keywords
	if len(keywords) > 0 && strings.HasPrefix(keywords[0], "[") && !strings.Contains(keywords[0], "]") {
		add(keywords[0], "keywords",
			"This list of keywords is not valid YAML, so it is read as text. Put each value in quotes.")
	}
	return findings
}

// reportUnreadKeys finds a key that is misspelt or written twice, or has a value that YAML takes for no text.
func reportUnreadKeys(p *lint.Pass, path string, document *rules.Document, fields *yaml.Node) {
	if fields == nil || fields.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(fields.Content, 2) {
		written := pair[0].Value
		for _, key := range []string{"before", "keywords"} {
			finding := diag.Finding{Path: path, Key: key}
			switch {
			case len(written) > len(key)+1 || levenshtein.ComputeDistance(strings.ToLower(written), key) > 1:
				continue
			case written != key || isNotText(pair[1], key):
				finding.Message = fmt.Sprintf(
					`A trigger in this %s: cannot be read, so it never fires. Write %s: ["…"], with each value in quotes.`,
					written, key)
			case (frontmatter.Header{Fields: fields}).Field(key) != pair[1] && pair[1].Kind != yaml.AliasNode:
				finding.Message = "Only the last " + key + ": counts, so these triggers never fire. Put all in one list."
			default:
				continue
			}
			finding.Line = headerLine(document, written+":")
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
			p.Report(diag.Finding{Path: file.Path, Line: headerLine(file.Document, parent+":"), Key: parent,
				Message: "A rule's triggers are not read beneath " + parent + ":, so these never fire. Put them beside paths:."})
		}
	}
}

// triggerHolders returns the selected rules and skills that have a trigger.
func triggerHolders(p *lint.Pass) []lint.Subject {
	return slices.DeleteFunc(slices.Clone(p.Selected.All), func(s lint.Subject) bool {
		return s.Triggers.Empty() || s.File != nil && !s.File.IsRule()
	})
}
