package install

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/edit"
)

const whitespace = " \t\r\n"

// document is valid JSON that is edited as text, so that all else keeps its bytes and additions follow its layout.
// sjson does neither for a new key. Each edit makes the nodes found before it stale.
type document struct{ text string }

// node is a value and its place in the text.
type node struct {
	value      gjson.Result
	key        string
	from       int // Its key starts here, or in a list the value itself.
	start, end int
}

func (d *document) root() node {
	rest := strings.TrimLeft(d.text, whitespace)
	raw := strings.TrimRight(rest, whitespace)
	start := len(d.text) - len(rest)
	return node{value: gjson.Parse(raw), from: start, start: start, end: start + len(raw)}
}

func (n node) children() []node {
	if n.value.Type != gjson.JSON {
		return nil
	}
	var children []node
	gjson.Parse(n.value.Raw).ForEach(func(key, value gjson.Result) bool {
		start := n.start + value.Index
		child := node{value: value, from: start, start: start, end: start + len(value.Raw)}
		if n.value.IsObject() {
			child.key = key.Str
			child.from = n.start + key.Index
		}
		children = append(children, child)
		return true
	})
	return children
}

// member finds a value by its keys. Of two equal keys, the host uses the last.
func (n node) member(keys ...string) (node, bool) {
	if len(keys) == 0 {
		return n, true
	}
	for _, child := range slices.Backward(n.children()) {
		if child.key == keys[0] {
			return child.member(keys[1:]...)
		}
	}
	return node{}, false
}

// add appends a value to a list, or with a key to an object.
func (d *document) add(container node, key string, value any) {
	children := container.children()
	if len(children) == 0 {
		var outer, inner string
		if !d.onOneLine() {
			outer = d.lineStart(container.from)
			inner = outer + d.indentUnit()
		}
		d.splice(container.start+1, container.end-1, inner+d.render(key, value, inner)+outer)
		return
	}
	last := children[len(children)-1]
	gap := d.gapBefore(last.from)
	d.splice(last.end, last.end, ","+gap+d.render(key, value, gap))
}

func (d *document) replace(old node, value any) {
	d.splice(old.start, old.end, d.render("", value, d.gapBefore(old.from)))
}

// remove takes back exactly what add puts in.
func (d *document) remove(container, child node) {
	children := container.children()
	i := slices.IndexFunc(children, func(n node) bool { return n.start == child.start })
	switch {
	case i > 0:
		d.splice(children[i-1].end, child.end, "")
	case len(children) > 1:
		d.splice(child.from, children[1].from, "")
	default:
		d.splice(container.start+1, container.end-1, "")
	}
}

func (d *document) splice(start, end int, text string) { d.text = d.text[:start] + text + d.text[end:] }

// render writes a value that follows gap: indented if the gap starts a line, and otherwise on one line.
func (d *document) render(key string, value any, gap string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	colon := ":"
	if at := strings.LastIndexByte(gap, '\n'); at >= 0 {
		encoder.SetIndent(gap[at+1:], d.indentUnit())
		colon = ": "
	}
	if key != "" {
		out.WriteString(`"` + key + `"` + colon)
	}
	_ = encoder.Encode(value) // Only this package's own plain types get here.
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", edit.LineEnding(d.text))
}

// gapBefore returns the white space that ends at an offset, without blank lines.
func (d *document) gapBefore(offset int) string {
	gap := d.text[len(strings.TrimRight(d.text[:offset], whitespace)):offset]
	if strings.Contains(gap, "\n") {
		return d.lineStart(offset)
	}
	return gap
}

// lineStart returns a line break and the indentation of the line that holds an offset.
func (d *document) lineStart(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return edit.LineEnding(d.text) + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *document) indentUnit() string {
	if children := d.root().children(); len(children) > 0 {
		if _, unit, _ := strings.Cut(d.gapBefore(children[0].from), "\n"); unit != "" {
			return unit
		}
	}
	return "  "
}

func (d *document) onOneLine() bool {
	root := d.root()
	return len(root.children()) > 0 && !strings.Contains(root.value.Raw, "\n")
}
