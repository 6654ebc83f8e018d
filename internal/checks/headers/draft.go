package headers

import (
	"slices"
	"strings"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/frontmatter"
)

// maxDraftSize is the largest header that is read as its author sees it. Real ones stay under a tenth of it.
const maxDraftSize = 32 << 10

// draft is a header as its author sees it, whether or not the host does.
type draft struct {
	text    string
	earlier row   // the closing fence of a header that comes before this one
	open    row   // empty, at the first field, when it is missing
	rows    []row // between the fences
	close   row   // empty, after the last field, when it is missing
	keys    []scopeKey
}

// row is one line.
type row struct {
	text        string // without its ending
	start, next int
}

func (r row) end() int    { return r.start + len(r.text) }
func (r row) blank() bool { return jstext.Trim(r.text) == "" }
func (r row) indent() int { return len(r.text) - len(jstext.TrimLeft(r.text)) }

// filler reports whether the row means nothing to YAML.
func (r row) filler() bool { return r.blank() || jstext.TrimLeft(r.text)[0] == '#' }

func rowAt(text string, start int) row {
	length := strings.IndexAny(text[start:], "\r\n")
	if length < 0 {
		return row{text[start:], start, len(text)}
	}
	r := row{text[start : start+length], start, start + length + 1}
	if strings.HasPrefix(text[r.end():], "\r\n") {
		r.next++
	}
	return r
}

func (d *draft) lineOf(offset int) int {
	before := d.text[:offset]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}

// ending gives the line ending for a new line in the header.
func (d *draft) ending() string {
	if len(d.rows) > 0 && d.rows[0].next-d.rows[0].end() == 2 {
		return "\r\n"
	}
	return "\n"
}

func readDraft(text string, host frontmatter.Header, scoped bool) draft {
	d := draft{text: text}
	d.read(len(text)-len(strings.TrimPrefix(text, frontmatter.ByteOrderMark)), scoped)
	// A tool that adds its own header pushes the author's down.
	if len(d.keys) == 0 && !scoped && host.Start > 0 && d.close.text != "" && !d.alwaysApplies() {
		second := draft{text: text, earlier: d.close}
		if second.read(d.close.next, false); len(second.keys) > 0 {
			return second
		}
	}
	return d
}

// read finds the header that starts at from, or after nothing but blank lines, comments and a title.
func (d *draft) read(from int, scoped bool) {
	titled := d.earlier.text != ""
	for at := from; at < min(len(d.text), maxDraftSize); {
		r := rowAt(d.text, at)
		content := jstext.Trim(r.text)
		name, _, isField := cutKey(r.text)
		switch at = r.next; {
		case content == "":
		case strings.HasPrefix(content, commentOpen):
			length := strings.Index(d.text[r.start:], commentClose)
			if length < 0 {
				return
			}
			at = r.start + length + len(commentClose)
		case isFence(content) || strings.HasPrefix(content, fence) && r.start == from:
			if r.start == from || r.indent() < 4 { // or else it is a block of code
				d.open = r
				d.readFields(r.next, scoped)
			}
			if titled && (d.close.text == "" || !d.looksLikeYAML()) {
				d.keys = nil
			}
			return
		case isField && r.start == from && (rankOf(name) >= toolKey || name == "description"):
			d.open = row{start: r.start, next: r.start}
			if d.readFields(r.start, scoped); !d.looksLikeYAML() {
				d.keys = nil
			}
			return
		case titled || !isTitle(content):
			return
		default:
			titled = true
		}
	}
}

// looksLikeYAML tells fields that are out of place from text such as "Files: src/**" between two rules.
func (d *draft) looksLikeYAML() bool {
	return len(d.keys) > 0 && d.keys[0].name[0] >= 'a' && !d.rows[0].blank() && !slices.ContainsFunc(d.rows, isProse)
}

func isTitle(line string) bool {
	lower := strings.ToLower(line)
	return (line[0] == '#' || jstext.IsAlphanumeric(line[0]) && !strings.HasSuffix(line, ".")) && !strings.HasSuffix(line, ":") &&
		!strings.Contains(lower, "example") && !strings.Contains(lower, "template")
}

// isFence also knows what editors and other formats make of three dashes.
func isFence(line string) bool {
	return len(line) > 1 && strings.Trim(line, "-–— ") == "" || line == "+++"
}

func (d *draft) readFields(from int, scoped bool) {
	for at := from; at < len(d.text); {
		r := rowAt(d.text, at)
		if r.next-from > maxDraftSize {
			if !slices.ContainsFunc(d.rows[d.endOfFields():], isProse) {
				return
			}
			break
		}
		if content := jstext.Trim(r.text); r.indent() <= d.open.indent()+1 && (isFence(content) || strings.HasPrefix(content, fence)) {
			d.close = r
			break
		}
		d.rows, at = append(d.rows, r), r.next
	}
	// Without a closing fence, or with one that is a rule in the body, the header ends where its fields do.
	if end := d.endOfFields(); d.close.text == "" || !scoped && slices.ContainsFunc(d.rows[end:], isProse) {
		d.close = row{start: from, next: from}
		if end > 0 {
			d.close = row{start: d.rows[end-1].next, next: d.rows[end-1].next}
		}
		if end < len(d.rows) && jstext.Trim(d.rows[end].text) == "..." {
			d.close = d.rows[end]
		}
		d.rows = d.rows[:end]
	}
	d.keys = d.scopeKeys()
}

// endOfFields counts the rows up to the first gap that no field follows, or up to a heading.
func (d *draft) endOfFields() int {
	end, heading := 0, false
	for i, r := range d.rows {
		name, _, isField := cutKey(r.text)
		switch gap := i > end; {
		case r.filler():
			heading = heading || !r.blank() && r.indent() == 0 && i+1 < len(d.rows) && d.rows[i+1].blank()
			continue
		case strings.HasPrefix(r.text, "```") || strings.HasPrefix(r.text, "~~~"),
			d.close.text == "" && (isProse(r) && !isField || jstext.Trim(r.text) == fence),
			gap && end > 0 && (heading || r.indent() == 0 && (!isField || name != strings.ToLower(name) && rankOf(name) == otherKey)),
			gap && end == 0 && (heading || !isField):
			return end
		}
		end = i + 1
	}
	return end
}

// isProse reports whether a row can be no part of a field.
func isProse(r row) bool {
	_, _, isField := cutKey(r.text)
	return !r.filler() && r.indent() == 0 && !isField && !strings.ContainsAny(r.text[:1], `-]"'`)
}

// alwaysApplies reports whether the header tells another tool to load the rule always.
func (d *draft) alwaysApplies() bool {
	return slices.ContainsFunc(d.rows, func(r row) bool {
		name, at, _ := cutKey(r.text)
		value, _, _ := strings.Cut(r.text[at:], "#")
		switch plainName(name) + ":" + plainName(strings.Trim(jstext.Trim(value), `"'`)) {
		case "alwaysapply:true", "alwaysapply:yes", "trigger:alwayson", "inclusion:always":
			return true
		}
		return false
	})
}

// wantsScope reports whether the author meant the rule for some files only.
func (d *draft) wantsScope() bool {
	return len(d.keys) > 0 && !d.alwaysApplies() && !slices.ContainsFunc(d.meant().patterns(), meansEveryFile)
}

func meansEveryFile(pattern string) bool {
	pattern = strings.TrimPrefix(pattern, "./")
	return strings.Trim(pattern, "*/") == "" || pattern == "." || strings.TrimPrefix(pattern, "**/") == "*.*"
}

// MeantForAll reports whether a rule's header says that it is for every file, or has a comment that can say why.
func MeantForAll(text string) bool {
	d := readDraft(text, frontmatter.Read(text), false)
	return d.alwaysApplies() || len(d.keys) > 0 && !d.wantsScope() ||
		d.close.text != "" && slices.ContainsFunc(d.rows, func(r row) bool { return r.filler() && !r.blank() })
}

// span is a range of bytes in the file.
type span struct{ start, end int }

const (
	fence        = frontmatter.Fence
	commentOpen  = "<!--"
	commentClose = "-->"
)
