package markdown

import (
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/order"
	"rulekeeper/internal/phrase"
)

// GeneratedBlocks returns the ranges from a generator's opening marker to its closing one.
func (d *Document) GeneratedBlocks() []Range {
	var blocks []Range
	opened := map[string]int{}
	var declared []string // the generators whose marker says that it opens, the innermost last
	for _, at := range d.markers() {
		m := readMarker(d.Slice(at))
		_, isKnown := opened[m.generator]
		if m.closes && m.isSure && !isKnown && len(declared) > 0 {
			m.generator = declared[len(declared)-1] // A closing marker need not repeat the name.
		}
		start, isOpen := opened[m.generator]
		switch {
		case m.closes && isOpen:
			blocks = append(blocks, Range{Start: start, End: at.End})
			delete(opened, m.generator)
			if inner := slices.Index(declared, m.generator); inner >= 0 {
				declared = declared[:inner]
			}
		case !m.closes && !isOpen:
			opened[m.generator] = at.Start
			if m.opens {
				declared = append(declared, m.generator)
			}
		}
	}
	return blocks
}

// markers returns the comments that begin a line, and the lines that are a tag or a link definition used as a comment.
func (d *Document) markers() []Range {
	found := slices.DeleteFunc(slices.Clone(d.Comments), func(comment Range) bool { return !d.startsLine(comment.Start) })
	for line := range d.Lines(Range{Start: d.Preamble.Start, End: len(d.Text)}) {
		text := strings.TrimSpace(d.Slice(line))
		name, _, _ := strings.Cut(text, " ")
		// A tag without a hyphen in its name is HTML, or frames an example.
		isTag := strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">") && strings.Contains(name, "-")
		isMarker := isTag && !strings.HasPrefix(text, commentOpen) || strings.HasPrefix(text, "[//]:")
		if isMarker && !d.InCodeBlock(line.Start) {
			found = append(found, line)
		}
	}
	order.Sort(found, func(a, b Range) int { return a.Start - b.Start })
	return found
}

// marker is what a comment would say if it were a generator's. It may do neither of the two.
type marker struct {
	generator     string
	opens, closes bool
	isSure        bool // it is no remark that merely has such a word, as "Front-end" has
}

func readMarker(text string) marker {
	const edges = phrase.MarkerOpens + "," + phrase.MarkerCloses
	inner := strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(text), "<"), "!- ")
	label, _, _ := strings.Cut(strings.TrimPrefix(inner, "[//]: # ("), "(")
	words := phrase.Words(label)
	// The name may hold such a word too, so the one that stands first counts, or else the last.
	edge := ""
	for i, word := range words {
		if !edges.InLower(word) || i > 0 && words[i-1] == "the" {
			continue
		}
		edge = word
		if i == 0 {
			break
		}
	}
	var m marker
	m.closes = strings.HasPrefix(inner, "/") || strings.HasPrefix(inner, "<<<") || phrase.MarkerCloses.InLower(edge)
	m.opens = strings.HasPrefix(inner, "[[[") || phrase.MarkerOpens.InLower(edge) || phrase.GeneratedNotice.In(inner)
	m.isSure = edge != "" && (edge == words[0] || edge[0] > unicode.MaxASCII) || phrase.GeneratedNotice.In(label)
	words = slices.DeleteFunc(words, edges.Has)
	m.generator = strings.Join(words[:min(len(words), 1)], "")
	return m
}
