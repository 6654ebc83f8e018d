package lint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// SuppressionForm is how a suppression is written in Markdown.
const SuppressionForm = "<!-- rulekeeper: allow ID because REASON -->"

const idPunctuation = ",:;`\"'[]"

// Suppression allows one check in one file, unless it has a fault.
type Suppression struct {
	ID     string
	Reason string
	Line   int
	Fault  string // Why it has no effect, as a message.
	used   bool
}

// Suppressions returns those in the file at a resolved path. It is for a check that needs the Verdicts.
func (p *Pass) Suppressions(path string) []*Suppression {
	if _, known := p.suppressions[path]; !known {
		p.suppressions[path] = p.readSuppressions(path)
	}
	return p.suppressions[path]
}

func (p *Pass) readSuppressions(path string) []*Suppression {
	var comments []rules.Allow
	if IsMarkdown(path) {
		comments = p.DocumentAt(path).Allows
	} else if p.Trusted(path) {
		text, _ := p.Source().Read(path, rules.MaxFileSize) // TextAt would keep all of a repository's source in memory.
		comments = sourceComments(fsys.Decode(text))
	}
	return ParseSuppressions(comments)
}

// ParseSuppressions returns those in a file's comments, with the faulty ones.
func ParseSuppressions(comments []rules.Allow) (found []*Suppression) {
	for _, comment := range comments {
		found = append(found, parseComment(comment)...)
	}
	return found
}

// Unused reports whether the checks that have run so far show that a suppression in a file allows nothing.
func (p *Pass) Unused(path string, suppression *Suppression) bool {
	at := slices.IndexFunc(p.ran, func(check *Check) bool { return check.ID == suppression.ID })
	if suppression.used || p.Failed() || at < 0 {
		return false
	}
	return p.Selected.Whole() && p.Launch == p.Root || fsys.Holds(p.Launch, path) && p.ran[at].Needs&Neighbours == 0
}

// suppressed reports whether a comment allows a finding of the running check, and marks that comment as used.
func (p *Pass) suppressed(finding diag.Finding) bool {
	holders := []string{finding.Path}
	if p.Check.AboutStart {
		holders = append(holders, p.StartFilesThatAllow(finding.Check)...)
	}
	allowed := false
	for _, path := range holders {
		for _, suppression := range p.Suppressions(path) {
			if suppression.Allows(finding.Check) {
				suppression.used = true
				allowed = true
			}
		}
	}
	return allowed
}

// Allows reports whether the suppression has no fault and is for this check.
func (s *Suppression) Allows(id string) bool { return s.ID == id && s.Fault == "" }

// StartFilesThatAllow returns the paths of the shared files with a comment that allows a check about the start. Any of
// them may hold it, because the file that such a finding is reported on changes with every edit.
func (p *Pass) StartFilesThatAllow(id string) (paths []string) {
	for _, file := range p.Start {
		for ; file != nil; file = file.ImportedBy {
			allows := func(s *Suppression) bool { return s.Allows(id) }
			if slices.ContainsFunc(p.readSuppressions(file.Path), allows) && p.IsShared(file) {
				paths = append(paths, file.Path)
			}
		}
	}
	return paths
}

func parseComment(comment rules.Allow) []*Suppression {
	words := strings.Fields(strings.ToLower(comment.Text))
	if len(words) > 1 && words[0] == "map" && (words[1] == "begin" || words[1] == "end") {
		return nil
	}
	if len(words) < 2 || words[0] != "allow" || words[1] == "because" {
		return []*Suppression{{Line: comment.Line, Fault: "This comment suppresses nothing. Write " + SuppressionForm + "."}}
	}
	because := slices.IndexFunc(words, func(word string) bool { return strings.TrimRight(word, ":,") == "because" })
	if because < 0 || because == len(words)-1 {
		id := display.Shorten(strings.Trim(words[1], idPunctuation), 40)
		fault := fmt.Sprintf("This suppression gives no reason, so it has no effect. Write: allow %s because REASON.", id)
		return []*Suppression{{ID: id, Line: comment.Line, Fault: fault}}
	}
	var parsed []*Suppression
	reason := strings.Join(strings.Fields(comment.Text)[because+1:], " ")
	isPunctuation := func(r rune) bool { return strings.ContainsRune(idPunctuation, r) }
	for id := range strings.FieldsFuncSeq(strings.Join(words[1:because], ","), isPunctuation) {
		if id != "and" && id != "-" {
			parsed = append(parsed, &Suppression{ID: id, Reason: reason, Line: comment.Line})
		}
	}
	return parsed
}

// IsMarkdown reports whether a file is named like Markdown. In any other, # and ` and <!-- mean other things.
func IsMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(filepath.Ext(path)))
}

// sourceComments finds the suppressions that stand on a line of their own, in a comment of any language.
func sourceComments(text string) []rules.Allow {
	var comments []rules.Allow
	for i, line := range strings.Split(text, "\n") {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t/#*-<!;%{("), "rulekeeper: allow "); ok {
			comments = append(comments, rules.Allow{Text: "allow " + strings.TrimRight(rest, " \r*/->})"), Line: i + 1})
		}
	}
	return comments
}
