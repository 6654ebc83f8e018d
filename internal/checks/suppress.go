package checks

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

const (
	suppressionID   = "suppression"
	suppressionForm = "<!-- rulekeeper: allow ID because REASON -->"
)

// suppression allows one check in one file, unless it has a fault.
type suppression struct {
	id    string
	line  int
	fault string
	used  bool
}

func parseSuppressions(comments []rules.Allow) []*suppression {
	var parsed []*suppression
	for _, comment := range comments {
		words := strings.Fields(strings.ToLower(comment.Text))
		if len(words) > 1 && words[0] == "map" && (words[1] == "begin" || words[1] == "end") {
			continue
		}
		if len(words) < 2 || words[0] != "allow" || words[1] == "because" {
			parsed = append(parsed, &suppression{line: comment.Line, fault: "This comment suppresses nothing. Write " + suppressionForm + "."})
			continue
		}
		because := slices.IndexFunc(words, func(word string) bool { return strings.TrimRight(word, ":,") == "because" })
		if because < 0 || because == len(words)-1 {
			id := display.Shorten(strings.Trim(words[1], idPunctuation), 40)
			parsed = append(parsed, &suppression{id: id, line: comment.Line, fault: fmt.Sprintf(
				"This suppression gives no reason, so it has no effect. Write: allow %s because REASON.", id)})
			continue
		}
		for id := range strings.FieldsFuncSeq(strings.Join(words[1:because], ","), func(r rune) bool { return strings.ContainsRune(idPunctuation, r) }) {
			if id != "and" && id != "-" {
				parsed = append(parsed, &suppression{id: id, line: comment.Line})
			}
		}
	}
	return parsed
}

const idPunctuation = ",:;`\"'[]"

// unsuppressed drops those of one check's findings that a comment allows.
func (p *pass) unsuppressed(findings []diag.Finding) []diag.Finding {
	allowed := map[string]bool{}
	return slices.DeleteFunc(findings, func(finding diag.Finding) bool {
		if _, known := allowed[finding.Path]; !known {
			allowed[finding.Path] = p.suppressed(finding)
		}
		return allowed[finding.Path]
	})
}

// suppressed reports whether a comment allows the finding, and marks that comment as used.
func (p *pass) suppressed(finding diag.Finding) bool {
	paths := []string{finding.Path}
	if concernsStart(finding.Check) {
		// Which file the finding is reported on changes with every edit, so a comment in any of them counts.
		for _, file := range p.sharedStart {
			for ; file != nil; file = file.ImportedBy {
				paths = append(paths, file.Path)
			}
		}
	}
	allowed := false
	for _, path := range paths {
		for _, s := range p.suppressionsIn(path) {
			if s.id == finding.Check && s.fault == "" {
				s.used, allowed = true, true
			}
		}
	}
	return allowed
}

func (p *pass) suppressionsIn(path string) []*suppression {
	found, known := p.suppressions[path]
	if !known {
		found = parseSuppressions(p.commentsToUs(path))
		p.suppressions[path] = found
	}
	return found
}

func (p *pass) commentsToUs(path string) []rules.Allow {
	for _, files := range [][]*rules.File{p.files, p.Start} {
		if at := slices.IndexFunc(files, func(file *rules.File) bool { return file.Path == path }); at >= 0 && isMarkdownName(path) {
			return files[at].Allows
		}
	}
	if at := slices.IndexFunc(p.skills, func(skill *rules.Skill) bool { return skill.Path == path }); at >= 0 {
		return p.skills[at].Allows
	}
	text := p.addressedText(path)
	if text != "" && isMarkdownName(path) {
		return rules.Parse(text, p.Tokenizer).Allows
	}
	// A source file has comments of its own language.
	var comments []rules.Allow
	number := 0
	for line := range strings.Lines(text) {
		number++
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, "\ufeff \t/#*-<!;%{("), "rulekeeper: allow "); ok {
			comments = append(comments, rules.Allow{Text: "allow " + strings.TrimRight(rest, " \r\n*/->})"), Line: number})
		}
	}
	return comments
}

// addressedText gives the text of a file in the repository if it mentions us. A finding may be about a file that
// cannot be read, so that is no error here.
func (p *pass) addressedText(path string) string {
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
