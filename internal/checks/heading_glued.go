package checks

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
)

var headingGlued = &lint.Check{
	ID:      "heading-glued",
	Level:   diag.Warning,
	Summary: "A heading has run into the line before it, as in `the end.## Next`.",
	Help: "It is no heading any more, so its text reads as part of the section above. This happens when text is " +
		"appended to a file that lacks a final newline. Put the heading on a line of its own.",
	Needs: lint.Text,
	Run:   runHeadingGlued,
}

// maxHeading is the length, in characters, past which text is a sentence and no heading.
const maxHeading = 100

func runHeadingGlued(p *lint.Pass) {
	for _, s := range markdownSubjects(p) {
		d := s.Markdown()
		for _, passage := range d.Passages {
			if !strings.Contains(d.Slice(passage), "#") {
				continue
			}
			for line := range d.Lines(passage) {
				at := gluedHeading(d.Slice(line))
				if at < 0 || !d.InProse(line.Start+at) {
					continue
				}
				heading := strings.TrimSpace(d.Slice(line)[at:])
				p.Report(diag.Finding{
					Path: s.Path, Line: d.Line(line.Start), Key: heading,
					Message: `"` + heading + `" has run into the text before it, so it is no heading and its section ` +
						"reads as part of the one above. Start it on a line of its own.",
				})
			}
		}
	}
}

// gluedHeading returns the offset of a heading that ends a line of other text, or -1.
func gluedHeading(line string) int {
	end := strings.LastIndex(line, "# ") + 1
	for end > 1 && (line[end-2] == 'C' || line[end-2] == 'F') { // A title may well say C# or F#.
		end = strings.LastIndex(line[:end], "# ") + 1
	}
	if end == 0 {
		return -1
	}
	before := strings.TrimRight(line[:end], "#")
	level := end - len(before)
	title := strings.TrimSpace(line[end:])
	if level > 6 || !strings.ContainsFunc(before, phrase.IsWordRune) || !mayBeTitle(title) {
		return -1
	}
	words := strings.TrimRight(before, " \t")
	last, _ := utf8.DecodeLastRuneInString(words)
	spaced := words != before
	endsSentence := strings.ContainsRune(".!?。！？", last)
	endsIn := func(ending string) bool { return strings.HasSuffix(before, ending) }
	switch {
	case (spaced || level == 1) && !isCasedAsTitle(title): // Without that, only "text.## title" leaves no doubt.
	case level == 1 && (spaced || !endsSentence): // This is C# or a shell comment.
	case spaced && (!endsSentence || endsIn("e.g. ") || endsIn("i.e. ")): // It cites one, as in "see README.md ## Use".
	case strings.ContainsRune(`([{“‘«「\/=&`, last) || last == '"' && strings.Count(before, `"`)%2 == 1:
	case endsIn(" '") || endsIn(" *") || endsIn(" **") || endsIn(`\n`):
	default:
		return len(before)
	}
	return -1
}

func mayBeTitle(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && utf8.RuneCountInString(text) <= maxHeading &&
		!strings.Contains(text, "|") && strings.Count(text, `"`)%2 == 0 &&
		strings.Count(text, "(") == strings.Count(text, ")")
}

func isCasedAsTitle(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return !unicode.IsLower(first) && !strings.HasSuffix(text, ".")
}
