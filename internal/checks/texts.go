package checks

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// subject is an instruction file or a skill, with its text.
type subject struct {
	*rules.Document
	path  string
	text  string
	file  *rules.File  // nil for a skill
	skill *rules.Skill // nil for an instruction file
}

// subjects reads the files and skills that the run reports on.
func (p *pass) subjects() []subject { return p.subjectsOf(p.files, p.skills) }

func (p *pass) subjectsOf(files []*rules.File, skills []*rules.Skill) []subject {
	var subjects []subject
	seen := map[string]bool{}
	add := func(s subject) {
		var err error
		s.text, err = p.Read(s.path)
		if p.fail(err); !seen[s.path] && s.BodyOffset < len(s.text) {
			seen[s.path], subjects = true, append(subjects, s)
		}
	}
	for _, file := range files {
		if !file.Foreign {
			add(subject{Document: file.Document, path: file.Path, file: file})
		}
	}
	for _, skill := range skills {
		add(subject{Document: skill.Document, path: skill.Path, skill: skill})
	}
	return subjects
}

// markdownSubjects leaves out imported source and data files, where # and ` mean other things.
func (p *pass) markdownSubjects() []subject {
	return slices.DeleteFunc(p.subjects(), func(s subject) bool {
		return s.file != nil && s.file.ImportedBy != nil && !isMarkdownName(s.path)
	})
}

func (s subject) body() string { return s.text[s.BodyOffset:] }

func lineNumber(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// fenceLine splits a line that could open or close a fence into its run of backticks or tildes and what follows.
func fenceLine(line string) (marker, info string) {
	at := 0
	for at < len(line) && (line[at] == ' ' || line[at] == '\t' || line[at] == '>') {
		at++
	}
	if line = line[at:]; !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(rest, "`") {
		return "", ""
	}
	return line[:len(line)-len(rest)], strings.TrimSpace(rest)
}

// fenceTracker follows fences line by line, without knowing lists and quotes as the parser does.
type fenceTracker struct{ open string }

// fenced takes the next line and reports whether it belongs to a fence.
func (f *fenceTracker) fenced(line string) bool {
	if f.open == "" {
		if item, ok := cutListMarker(line); ok {
			line = item
		}
		f.open, _ = fenceLine(line)
		return f.open != ""
	}
	if marker, info := fenceLine(line); info == "" && strings.HasPrefix(marker, f.open) {
		f.open = ""
	}
	return true
}

// cutListMarker gives the text of a line that starts a list item.
func cutListMarker(line string) (string, bool) {
	at := 0
	for at < len(line) && (line[at] == ' ' || line[at] == '\t') {
		at++
	}
	markers := "-*+"
	for ; at < len(line) && '0' <= line[at] && line[at] <= '9'; at++ {
		markers = ".)"
	}
	if at+1 < len(line) && line[at+1] == ' ' && strings.IndexByte(markers, line[at]) >= 0 {
		return line[at+2:], true
	}
	return line, false
}

// unfencedLines gives the lines outside fences with their offsets. It is many times faster than parsing,
// so checks use it to find out whether a file is worth parsing.
func unfencedLines(text string, offset int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var fences fenceTracker
		body := strings.TrimPrefix(text[offset:], "\ufeff")
		at := len(text) - len(body)
		for line := range strings.Lines(body) {
			if !fences.fenced(line) && !yield(at, line) {
				return
			}
			at += len(line)
		}
	}
}

// inRanges reports whether one of the sorted ranges holds offset.
func inRanges(ranges []markdown.Range, offset int) bool {
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].End > offset })
	return i < len(ranges) && ranges[i].Contains(offset)
}

// indexOfPhrase finds a phrase that is not part of a longer word. One that ends in * may go on.
func indexOfPhrase(text, phrase string) int {
	stem, open := strings.CutSuffix(phrase, "*")
	first, _ := utf8.DecodeRuneInString(stem)
	last, _ := utf8.DecodeLastRuneInString(stem)
	for from := 0; stem != ""; {
		found := strings.Index(text[from:], stem)
		if found < 0 {
			break
		}
		start := from + found
		from = start + len(stem)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[from:])
		if !sameWord(before, first) && (open || !sameWord(last, after)) {
			return start
		}
	}
	return -1
}

// sameWord reports whether two neighbours belong to one word. In East Asian scripts nothing marks a word's end.
func sameWord(a, b rune) bool {
	const eastAsian = 0x2E80
	inWord := func(r rune) bool { return r < eastAsian && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)) }
	return inWord(a) && inWord(b)
}

// saysAny reports whether a lower-case text holds one of the comma-separated phrases.
func saysAny(text, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, ",") {
		if indexOfPhrase(text, phrase) >= 0 {
			return true
		}
	}
	return false
}

// isAnyOf reports whether word is one of the space-separated words.
func isAnyOf(word, words string) bool {
	for each := range strings.SplitSeq(words, " ") {
		if each == word {
			return true
		}
	}
	return false
}
