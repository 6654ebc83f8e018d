package checks

import (
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/display"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// dutyWording is how instructions phrase a duty to write or to read. The patterns expect lower case.
type dutyWording struct {
	record, routine, subject, thisFile, read, partly, refusal, fileName *regexp.Regexp
}

var dutyPatterns = sync.OnceValue(func() dutyWording {
	return dutyWording{
		record:   regexp.MustCompile(`\b(add|append|record|log|document|write|capture|note|update|list|save|put)\b|\b(be|is|are|gets?) (added|appended|recorded|logged|documented|written|captured|noted|listed)\b|\b(goes|go) (in|into|here)\b`),
		routine:  regexp.MustCompile(`\b(every|each|all|any|whenever|always|after|when|new)\b`),
		subject:  regexp.MustCompile(`\b(lessons?|learn\w*|decisions?|tests?|gotchas?|mistakes?|corrections?|corrects?|pitfalls?|insights?|discover\w*|incidents?|bugs?|fix(es)?|sessions?|tasks?|features?)\b`),
		thisFile: regexp.MustCompile(`\b(to|in|into|update|of) this (file|document|rule|list|table|section)\b|\b(to|in|into) the \w+( \w+)? (below|above)\b|\b(here|below)\b[.:!*]*($|,| so\b| with\b| as\b)`),
		read:     regexp.MustCompile(`(^|[\s*(])(re-?)?read(ing)?[\s:*]`),
		partly:   regexp.MustCompile(`\b(sections?|search|grep|rg|head|tail|lines?|only|relevant|part|entry|offset|limit|skim)\b|§|\.md#`),
		refusal:  regexp.MustCompile(`\b(never|not|no|avoid|without|instead of|rather than)\b|n['’]t\b`),
		fileName: regexp.MustCompile(`[\pL\pN_./-]+\.[A-Za-z]\w*`),
	}
})

// order is a sentence of an instruction file or a skill.
type order struct {
	path       string
	line       int
	text       string // on one line
	lower      string
	introduces string // the list that follows, if the sentence ends in a colon or is a heading
}

// orders yields the sentences that hold one of some words, from all the files that the run covers.
func (p *pass) orders(words ...string) iter.Seq[order] {
	return func(yield func(order) bool) {
		visit := func(path string, document *rules.Document) bool {
			outline := p.outline(path, document)
			for part := range sentenceRanges(outline) {
				lower := strings.ToLower(outline.Slice(part))
				if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) }) {
					continue
				}
				found := order{path: path, line: outline.Line(part.Start), text: strings.Join(strings.Fields(outline.Slice(part)), " ")}
				found.lower = strings.ToLower(found.text)
				if lists := markdown.Within(outline.Lists, markdown.Range{Start: part.End, End: part.End + len("\r\n\r\n")}); len(lists) > 0 &&
					(strings.HasSuffix(strings.TrimRight(found.text, "*"), ":") || strings.HasPrefix(found.text, "#")) {
					found.introduces = outline.Slice(lists[0].Range)
				}
				if !yield(found) {
					return false
				}
			}
			return true
		}
		for _, file := range p.files {
			if isMarkdownName(file.Path) && !visit(file.Path, file.Document) {
				return
			}
		}
		for _, skill := range p.skills {
			if !visit(skill.Path, skill.Document) {
				return
			}
		}
	}
}

// sentenceRanges yields the sentences outside fences and comments. One may be wrapped over several lines.
func sentenceRanges(outline *markdown.Document) iter.Seq[markdown.Range] {
	return func(yield func(markdown.Range) bool) {
		text, fences, comments := outline.Text, outline.Fences, outline.Comments
		start := outline.Preamble.Start
		for at := start; at < len(text); {
			end, next := at+1, at+1
			switch {
			case len(fences) > 0 && fences[0].Start <= at:
				end, next, fences = at, max(at, fences[0].End), fences[1:]
			case len(comments) > 0 && comments[0].Start <= at:
				end, next, comments = at, max(at, comments[0].End), comments[1:]
			case at == start && text[at] <= ' ':
				end = at
			case end < len(text) && !endsSentence(text, start, at):
				at++
				continue
			}
			if end > start && !yield(markdown.Range{Start: start, End: end}) {
				return
			}
			start, at = next, next
		}
	}
}

func endsSentence(text string, start, at int) bool {
	switch text[at] {
	case '.', '!', '?', ';':
		return text[at+1] <= ' '
	case '\n':
		next := strings.TrimLeft(text[at+1:], " \t")
		return next == "" || text[start] == '#' || strings.ContainsRune("\r\n#|-*+0123456789", rune(next[0]))
	}
	return false
}

// namedFiles gives the files in the repository that a text of the file at path names.
func (p *pass) namedFiles(path, text string) []string {
	home, _ := rules.HomeOf(path)
	var files []string
	for _, name := range dutyPatterns().fileName.FindAllString(text, -1) {
		for _, dir := range []string{filepath.Dir(path), home, p.Launch, p.Root} {
			if real, entry := p.Resolve(filepath.Join(dir, name)); entry.Type == rules.Regular && p.InRepository(real) {
				if !slices.Contains(files, real) {
					files = append(files, real)
				}
				break
			}
		}
	}
	return files
}

func growthDuty(p *pass) {
	wording := dutyPatterns()
	for order := range p.orders(".md", "this ", "here", "below", "above") {
		verb := wording.record.FindStringIndex(order.lower)
		if verb == nil || !wording.subject.MatchString(order.lower) || !wording.routine.MatchString(order.lower) || wording.refusal.MatchString(order.lower) {
			continue
		}
		// The place to write to follows the verb: "as CLAUDE.md says, log each fix in the tracker" is no such duty.
		var targets []string
		if object := order.lower[verb[0]:]; wording.thisFile.MatchString(object) {
			targets = []string{order.path}
		} else if words := strings.Fields(order.text); !strings.Contains(object, " see ") {
			targets = p.namedFiles(order.path, strings.Join(words[len(words)-len(strings.Fields(object)):], " "))
		}
		if at := slices.IndexFunc(p.Start, func(file *rules.File) bool { return slices.Contains(targets, file.Path) }); at >= 0 {
			p.report(Finding{Path: order.path, Line: order.line, Key: order.lower, Message: fmt.Sprintf(
				"This has the model keep adding to %s, which Claude Code loads at every start (%s so far). Point it at a document that does not load.",
				p.Show(p.Start[at].Path), display.Count(p.Start[at].Tokens, "token"))})
		}
	}
}

func readWhole(p *pass) {
	wording := dutyPatterns()
	costs, said := map[string]int{}, map[[2]string]bool{}
	for order := range p.orders("read") {
		if !wording.read.MatchString(order.lower) || wording.refusal.MatchString(order.lower) || wording.partly.MatchString(order.lower) {
			continue
		}
		text := order.text
		for item := range strings.Lines(order.introduces) {
			if !wording.partly.MatchString(strings.ToLower(item)) {
				text += " " + item
			}
		}
		for _, target := range p.namedFiles(order.path, text) {
			if _, known := costs[target]; !known {
				costs[target] = p.costOfReading(target)
			}
			if pair := [2]string{order.path, target}; costs[target] > p.config.Budget.File && !said[pair] {
				said[pair] = true
				name, _ := rules.Within(p.Root, target)
				p.report(Finding{Path: order.path, Line: order.line, Key: name, Size: costs[target], Message: fmt.Sprintf(
					"This has the model read all of %s, which costs %s each time. Say what to search it for, or to read only its first lines.",
					p.Show(target), display.Count(costs[target], "token"))})
			}
		}
	}
}

// costOfReading is 0 for what is no text, and for an instruction file, which budget-file covers.
func (p *pass) costOfReading(path string) int {
	text, err := p.Read(path)
	if err != nil || strings.ContainsRune(text, 0) || p.Find(path) != nil {
		return 0
	}
	return p.Tokenizer.Count(text)
}
