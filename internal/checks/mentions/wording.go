package mentions

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

const (
	maxReach  = 200 // bytes on each side of a mention
	nearWords = 4
)

// IsHypothetical reports whether the words around a code span make it an example, an output or a thing of the past.
func IsHypothetical(d *markdown.Document, span markdown.Range) bool {
	before, after := wordsAround(d, span)
	says := func(list phrase.List, words ...[]string) bool {
		return list.In(strings.Join(slices.Concat(words...), " "))
	}
	justBefore := before[max(len(before)-nearWords, 0):]
	justAfter := after[:min(len(after), nearWords)]
	last := lastWord(before)
	switch {
	case isReplaced(d, span) || says(phrase.Absence, before, after) ||
		namesOtherRepository(slices.Concat(before, justAfter)):
		return true
	case phrase.Pointer.Has(last):
		return false
	case phrase.Means.Has(last):
		justBefore = nil
	case phrase.Destination.Has(last) && says(phrase.Copying, before):
		return true
	}
	return isCaption(d, span) || phrase.Negation.Has(last) || says(phrase.Example, before) ||
		says(phrase.NotRunning, before[max(len(before)-2, 0):]) ||
		says(phrase.Output, justBefore) || says(phrase.Status, justBefore, justAfter) ||
		says(phrase.ExampleLeadIn, wordsWithoutCode(leadIn(d, span.Start)))
}

// IsPointedTo reports whether the word before a code span sends the reader there.
func IsPointedTo(d *markdown.Document, span markdown.Range) bool {
	before, _ := wordsAround(d, span)
	return phrase.Pointer.Has(lastWord(before))
}

// OpensEntry reports whether a code span begins its paragraph, item or cell.
func OpensEntry(d *markdown.Document, span markdown.Range) bool {
	passage, _ := markdown.At(d.Passages, span.Start)
	before := strings.TrimRight(d.Text[passage.Start:span.Start], "* ")
	return before == "" || strings.HasSuffix(before, "|")
}

// IsInPassing reports whether a code span has an aside or a condition around it, or stands among words that the
// vocabulary does not know. A note, which is often written only when it is needed, must also be said to be there.
func IsInPassing(d *markdown.Document, span markdown.Range, isNote bool) bool {
	before, after := wordsAround(d, span)
	rest := strings.Join(after, " ")
	above := d.Text[:span.Start]
	isLocated := phrase.Location.Has(lastWord(before)) || strings.HasSuffix(strings.TrimRight(above, "* "), ":")
	isQualified := strings.HasSuffix(above, "(") || strings.Contains(rest, "(") || phrase.Condition.In(rest)
	return isNote && !isLocated || isQualified || !isEnglish(d, span.Start)
}

// isEnglish guesses from the letters around an offset.
func isEnglish(d *markdown.Document, offset int) bool {
	const reach = 2000
	others := 0
	for _, r := range d.Text[max(offset-reach, 0):min(offset+reach, len(d.Text))] {
		if r > unicode.MaxASCII && unicode.IsLetter(r) {
			others++
		}
	}
	return others < 5
}

// IsAboutThePast reports whether the heading above an offset announces things that are gone.
func IsAboutThePast(d *markdown.Document, offset int) bool {
	section := d.SectionAt(offset)
	return section >= 0 && phrase.PastTitle.In(d.Sections[section].Title)
}

// wordsAround returns the words of a span's sentence on each side of it.
func wordsAround(d *markdown.Document, span markdown.Range) (before, after []string) {
	near, ok := markdown.At(d.Passages, span.Start)
	if !ok {
		return nil, nil
	}
	near.Start = max(near.Start, span.Start-maxReach)
	near.End = min(near.End, span.End+maxReach)
	for sentence := range d.Sentences(near) {
		// Each side keeps a backtick, so that what touches the span counts as code.
		if sentence.Contains(span.Start) {
			before = wordsWithoutCode(d.Text[sentence.Start : span.Start+1])
		}
		if sentence.Contains(span.End - 1) {
			after = wordsWithoutCode(d.Text[span.End-1 : sentence.End])
		}
	}
	return before, after
}

func lastWord(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return strings.Trim(words[len(words)-1], "(*:")
}

// wordsWithoutCode returns a text's words in lower case, less those that touch a backtick. A script without spaces
// would lose whole clauses that way, so its words stay.
func wordsWithoutCode(text string) []string {
	isUnspaced := func(r rune) bool { return r > unicode.MaxLatin1 && unicode.IsLetter(r) }
	return slices.DeleteFunc(strings.Fields(strings.ToLower(text)), func(word string) bool {
		return strings.Contains(word, "`") && !strings.ContainsFunc(word, isUnspaced)
	})
}

// namesOtherRepository finds "the backend repository" or "its own repo", but not "this repo" or "the repository layer".
func namesOtherRepository(words []string) bool {
	for i := 1; i < len(words); i++ {
		word := strings.Trim(strings.TrimSuffix(words[i], "'s"), ",:;()*")
		// A repository is also a class that stores things, which lies in this one.
		if (word == "repo" || word == "repository" && slices.Contains(words[:i], "in")) && !phrase.ThisOne.Has(words[i-1]) {
			return true
		}
	}
	return false
}

// isReplaced reports whether an arrow leads from a path to another of the same kind, as in a list of what moved.
func isReplaced(d *markdown.Document, span markdown.Range) bool {
	next := markdown.Within(d.CodeSpans, markdown.Range{Start: span.End, End: span.End + len(" --> `")})
	return len(next) > 0 && strings.ContainsAny(d.Text[span.End:next[0].Start], "→>") &&
		path.Ext(d.Slice(span)) == path.Ext(d.Slice(next[0].Range))
}

// isCaption reports whether only a colon stands between a path and a fence, which then shows what such a file holds.
func isCaption(d *markdown.Document, span markdown.Range) bool {
	rest := strings.TrimLeft(d.Text[span.End:], "* ")
	below := strings.TrimLeft(rest, ":：")
	return below != rest && d.InCodeBlock(len(d.Text)-len(strings.TrimLeft(below, "* \t\r\n")))
}

// leadIn returns the header of the table at an offset, and the line that introduces that table or list.
func leadIn(d *markdown.Document, offset int) string {
	header := ""
	if table, ok := markdown.At(d.Tables, offset); ok {
		header = d.Slice(table.Header)
	}
	blocks := markdown.Within(d.Blocks, markdown.Range{End: offset + 1})
	if len(blocks) < 2 || blocks[len(blocks)-1].Paragraph || !d.Introduces(blocks[len(blocks)-2].Range) {
		return header
	}
	return header + " " + d.Slice(d.LineAt(blocks[len(blocks)-2].End-1))
}
