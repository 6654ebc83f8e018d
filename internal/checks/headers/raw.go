package headers

import (
	"iter"
	"slices"
	"strings"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules/frontmatter"
)

// maxRawSize is how far into a file a header is looked for. Real ones stay under a tenth of it.
const maxRawSize = 32 << 10

// rawHeader is a header as its author sees it, whether or not the host does.
type rawHeader struct {
	text   string // the whole file
	top    int    // where the file begins, after a byte order mark
	open   line   // empty, at the first field, when it is missing
	close  line   // empty, after the last field, when it is missing
	lines  []line // between the two
	fields []field
	meant  field // the one with the scope; it has no name if there is none
	second bool  // another header, without a scope, stands before it
}

type line struct {
	text        string // without its ending
	start, next int
}

func (l line) end() int        { return l.start + len(l.text) }
func (l line) content() string { return jstext.Trim(l.text) }
func (l line) indent() int     { return len(l.text) - len(jstext.TrimLeft(l.text)) }

// isFiller reports whether the line means nothing to YAML.
func (l line) isFiller() bool { return l.content() == "" || l.content()[0] == '#' }

// isFence also knows what editors and other formats make of three dashes.
func (l line) isFence() bool {
	content := l.content()
	dashes := len(content) > 1 && strings.Trim(content, "-–— \u200b") == ""
	return l.indent() < 4 && (dashes || content == "+++" || strings.HasPrefix(content, frontmatter.Fence))
}

// isProse reports whether the line can be no part of a field.
func (l line) isProse() bool {
	name, _ := cutKey(l.text)
	return !l.isFiller() && l.indent() == 0 && name == "" && !strings.ContainsAny(l.text[:1], `-]"'`)
}

// linesFrom yields the lines that begin from an offset on, within maxRawSize.
func linesFrom(text string, start int) iter.Seq[line] {
	return func(yield func(line) bool) {
		for start < min(len(text), maxRawSize) {
			l := line{text: text[start:], start: start, next: len(text)}
			if length := strings.IndexAny(l.text, "\r\n"); length >= 0 {
				l.text = l.text[:length]
				l.next = l.end() + 1
			}
			if strings.HasPrefix(text[l.end():], "\r\n") {
				l.next++
			}
			if !yield(l) {
				return
			}
			start = l.next
		}
	}
}

// linesToFence returns the lines from an offset on, up to and with the first fence.
func linesToFence(text string, start int) []line {
	var lines []line
	for l := range linesFrom(text, start) {
		lines = append(lines, l)
		if l.isFence() {
			break
		}
	}
	return lines
}

// readRaw finds the header. If the host finds a scope, the fences are the host's.
func readRaw(text string, scoped bool) rawHeader {
	h := rawHeader{text: text, top: frontmatter.Top(text)}
	h.read(scoped)
	if scoped || h.close.text == "" || h.meant.name != "" || h.alwaysApplies() {
		return h
	}
	// A tool that adds its own header pushes the author's down.
	second := rawHeader{text: text, top: h.close.next, second: true}
	second.read(false)
	if second.close.text != "" && second.meant.name != "" {
		return second
	}
	return h
}

// opening returns the first fence, or an empty line at the top if the fields begin there without one.
func (h *rawHeader) opening() (line, bool) {
	for l := range linesFrom(h.text, h.top) {
		if l.start == h.top {
			if name, _ := cutKey(l.text); rankOf(name) >= toolKey || name == "description" {
				return line{start: h.top, next: h.top}, true
			}
		}
		if l.isFence() {
			return l, true
		}
	}
	return line{}, false
}

// read takes the header from the top on.
func (h *rawHeader) read(scoped bool) {
	open, found := h.opening()
	if !found {
		return
	}
	h.open = open
	lines := linesToFence(h.text, open.next)
	end := slices.IndexFunc(lines, line.isFence)
	body := startOfBody(lines)
	if end < 0 && body == len(lines) && len(h.text) > maxRawSize {
		return
	}
	if end < 0 || !scoped && body < end && isBodyText(lines[:end]) {
		end = body
		for end > 0 && lines[end-1].isFiller() {
			end--
		}
		h.close = line{start: h.open.next, next: h.open.next}
		if end > 0 {
			h.close = line{start: lines[end-1].next, next: lines[end-1].next}
		}
	}
	if end < len(lines) && (lines[end].isFence() || lines[end].content() == "...") {
		h.close = lines[end]
	}
	h.lines = lines[:end]
	h.fields = readFields(h.text, h.lines)
	h.meant = scopeField(h.fields)
	isInPlace := !h.second && h.open.text != "" && h.open.start == h.top
	if !isInPlace && (h.meant.name == "" || !h.looksMisplaced()) {
		*h = rawHeader{text: h.text}
	}
}

func isBlank(l line) bool { return l.content() == "" }

// startOfBody returns how many lines belong to a header that nothing closes. Past the scope, a line in doubt is left to
// the body: what a repair takes into the header is no longer sent.
func startOfBody(lines []line) int {
	pastScope := false
	for i, l := range lines {
		name, _ := cutKey(l.text)
		value, isItem := strings.CutPrefix(withoutComment(l.content()), "- ")
		afterGap := i > 0 && lines[i-1].isFiller()
		space := strings.LastIndexByte(value, ' ')
		isSentence := isItem && space >= 0 && quotedLength(value) != len(value) && (afterGap || !isGlob(value[space+1:]))
		isLabel := name != "" && !isItem && l.indent() == 0 && rankOf(name) == otherKey && (afterGap || name[0] < 'a')
		if l.isProse() || pastScope && (isLabel || isSentence || isItem && afterGap && !isPathLike(value)) {
			return i
		}
		pastScope = pastScope || rankOf(name) > otherKey
	}
	return len(lines)
}

// isBodyText reports whether the lines before a fence run on into the body, so that the fence is a rule in it.
func isBodyText(lines []line) bool {
	isHeading := func(l line) bool { return strings.HasPrefix(l.text, "# ") }
	gap := slices.IndexFunc(lines, isBlank)
	return gap >= 0 && (slices.ContainsFunc(lines, line.isProse) ||
		isBlank(lines[len(lines)-1]) && slices.ContainsFunc(lines[gap:], isHeading))
}

// above returns the text between the top and the header.
func (h *rawHeader) above() string { return h.text[h.top : h.open.start+h.open.indent()] }

// isInCodeFence reports whether the file was copied with the fence in which an editor or a chat showed it.
func (h *rawHeader) isInCodeFence() bool {
	language := strings.Trim(h.above(), "`\r\n")
	return strings.HasPrefix(h.above(), "```") && slices.Contains([]string{"instructions", "markdown", "md"}, language)
}

// looksMisplaced tells a header that is out of place from an example, or from "Files: src/**" between two rules.
// Only comments and a title may stand above it.
func (h *rawHeader) looksMisplaced() bool {
	isLabel := rankOf(h.meant.name) == vagueKey && h.meant.name[0] < 'a'
	if isLabel || isBlank(h.lines[0]) || slices.ContainsFunc(h.lines, line.isProse) {
		return false
	}
	above := markdown.Parse(h.above(), 0)
	title := above.Text
	for _, comment := range slices.Backward(above.Comments) {
		title = title[:comment.Start] + title[comment.End:]
	}
	title = strings.ToLower(jstext.Trim(title))
	if h.isInCodeFence() || title == "" {
		return true
	}
	introduces := strings.HasSuffix(title, ":") || strings.Contains(title, "example") ||
		strings.Contains(title, "template")
	return h.close.text != "" && !h.second && len(above.Fences) == 0 && !strings.Contains(title, "\n") && !introduces
}

func (h *rawHeader) lineOf(offset int) int {
	before := h.text[:offset]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}
