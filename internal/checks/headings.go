package checks

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/markdown"
)

// maxHeading is the length, in characters, past which text is a sentence and no heading.
const maxHeading = 100

var headingGlued = lint.Check{
	ID:      "heading-glued",
	Level:   diag.Warning,
	Trigger: "A heading has run into the line before it, as in `the end.## Next`.",
	Advice: "It is no heading any more, so its text reads as part of the section above. This happens when text is " +
		"appended to a file that lacks a final newline. Put the heading on a line of its own.",
	Needs: lint.Text,
	Run:   runHeadingGlued,
}

func runHeadingGlued(p *lint.Pass) {
	for _, s := range markdownSubjects(p) {
		var prose []markdown.Range
		for offset, line := range unfencedLines(s.text, s.BodyOffset) {
			at := gluedHeading(line)
			if at < 0 {
				continue
			}
			outline := s.Markdown()
			if prose == nil {
				prose = outline.Prose()
			}
			if heading := strings.TrimSpace(line[at:]); inRanges(prose, offset+at) {
				p.Report(diag.Finding{Path: s.path, Line: outline.Line(offset), Key: heading, Message: fmt.Sprintf(
					`"%s" has run into the text before it, so it is no heading and its section reads as part of the one above. Start it on a line of its own.`, heading)})
			}
		}
	}
}

// gluedHeading gives the offset of a heading that ends a line of other text, or -1.
func gluedHeading(line string) int {
	end := lastHashAndSpace(line)
	if end < 0 {
		return -1
	}
	before := strings.TrimRight(line[:end], "#")
	level, title := end-len(before), strings.TrimSpace(line[end:])
	if level > 6 || lettersOf(before) == "" || !mayBeTitle(title) {
		return -1
	}
	words := strings.TrimRight(before, " \t")
	last, _ := utf8.DecodeLastRuneInString(words)
	spaced, endsSentence := words != before, strings.ContainsRune(".!?。！？", last)
	switch {
	case strings.Count(before, "`")%2 == 1: // in a code span
	case (spaced || level == 1) && !isCasedAsTitle(title): // only "text.## title" leaves no doubt without that
	case level == 1 && (spaced || !endsSentence): // C# and a shell comment
	case spaced && (!endsSentence || strings.HasSuffix(words, "e.g.") || strings.HasSuffix(words, "i.e.")): // see README.md ## Usage
	case strings.ContainsRune(`([{“‘«「\/=&`, last) || last == '"' && strings.Count(before, `"`)%2 == 1:
	case strings.HasSuffix(before, " '") || strings.HasSuffix(before, " *") || strings.HasSuffix(before, " **") || strings.HasSuffix(before, `\n`):
	default:
		return len(before)
	}
	return -1
}

// lastHashAndSpace gives the offset of the space in a line's last "# ", or -1.
func lastHashAndSpace(line string) int {
	last := -1
	for at := 0; ; {
		found := strings.Index(line[at:], "# ")
		if found < 0 {
			return last
		}
		at += found + 1
		// A title may well say C# or F#.
		if at < 2 || !strings.ContainsRune("CF", rune(line[at-2])) {
			last = at
		}
	}
}

func mayBeTitle(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && utf8.RuneCountInString(text) <= maxHeading && !strings.Contains(text, "|") &&
		strings.Count(text, `"`)%2 == 0 && strings.Count(text, "(") == strings.Count(text, ")")
}

func isCasedAsTitle(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return !unicode.IsLower(first) && !strings.HasSuffix(text, ".")
}

var headingDuplicate = lint.Check{
	ID:      "heading-duplicate",
	Level:   diag.Warning,
	Trigger: "The same heading stands twice under one parent.",
	Advice: "Usually a section was appended instead of updated, and the model gets both versions. Merge the two, or " +
		"give each a heading that tells them apart.",
	Needs: lint.Text,
	Run:   runHeadingDuplicate,
}

func runHeadingDuplicate(p *lint.Pass) {
	type sibling struct {
		parent, level int
		title         string
	}
	for _, s := range markdownSubjects(p) {
		if !mayRepeatHeading(s) {
			continue
		}
		outline := s.Markdown()
		// After a broken fence, the headings of examples count as the file's own.
		broken, _ := brokenFence(outline)
		first, count := map[sibling]int{}, map[sibling]int{}
		for _, section := range outline.Sections {
			if broken != nil && section.Start > broken.Start {
				break
			}
			same := sibling{section.Parent, section.Level, strings.ToLower(strings.TrimSuffix(section.Title, ":"))}
			if count[same]++; count[same] == 1 {
				first[same] = section.Line
			} else if count[same] == 2 && section.Title != "" {
				key := same.title
				for parent := section.Parent; parent >= 0; parent = outline.Sections[parent].Parent {
					key = strings.ToLower(outline.Sections[parent].Title) + " > " + key
				}
				p.Report(diag.Finding{Path: s.path, Line: section.Line, Key: key, Message: fmt.Sprintf(
					`"%s" already stands on line %d under the same parent, so the model gets two sections of one name. Merge them, or rename one.`,
					display.Shorten(section.Title, maxHeading), first[same])})
			}
		}
	}
}

// mayRepeatHeading compares the letters and digits of sibling headings, without parsing.
func mayRepeatHeading(s subject) bool {
	seen := map[heading]bool{}
	for _, found := range scanHeadings(s.text, s.BodyOffset) {
		same := heading{level: found.level, parent: found.parent, title: lettersOf(found.title)}
		if seen[same] {
			return true
		}
		seen[same] = true
	}
	return false
}

// lettersOf keeps the letters and digits, in lower case.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
