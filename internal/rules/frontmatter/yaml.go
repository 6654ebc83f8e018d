package frontmatter

import (
	"errors"
	"io"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"rulekeeper/internal/jstext"
)

// parseYAML makes yaml.v3 accept and refuse what the host's YAML 1.2 parser does.
func parseYAML(text string) (*yaml.Node, bool) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	text = mapLines(strings.Map(mask, text), bridgeLine)
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document yaml.Node
	if err := decoder.Decode(&document); err != nil || len(document.Content) == 0 {
		return nil, errors.Is(err, io.EOF)
	}
	root := document.Content[0]
	return root, errors.Is(decoder.Decode(&yaml.Node{}), io.EOF) && hostAccepts(root, strings.Split(text, "\n"), 0)
}

// Characters that are plain text to the host and not to yaml.v3 travel through it in a private-use plane.
const maskPlane = 0x100000

func mask(r rune) rune {
	isControl := r != 0 && r != '\n' && r != '\t' && unicode.IsControl(r)
	if r == '\u2028' || r == '\u2029' || r == '\ufffe' || r == '\uffff' || isControl {
		return maskPlane + r
	}
	return r
}

func unmask(text string) string {
	return strings.Map(func(r rune) rune { return r &^ maskPlane }, text)
}

// bridgeLine respells what only yaml.v3 trips over.
func bridgeLine(line string) string {
	content := strings.TrimLeft(line, " \t")
	indent := line[:len(line)-len(content)]
	if strings.Contains(indent, "\t") && (content == "" || content[0] == '#') {
		return content
	}
	if strings.HasPrefix(content, "-\t") || strings.HasPrefix(content, "- \t") {
		content = "- " + strings.TrimLeft(content[1:], " \t")
	}
	if content != "?" && !strings.Contains(content, "? ") {
		content = strings.ReplaceAll(content, "?", string(rune(maskPlane+'?')))
	}
	content = strings.Replace(content, ": ,", ": "+string(rune(maskPlane+',')), 1)
	if strings.Contains(content, `\/`) && strings.Contains(content, `"`) {
		content = strings.NewReplacer(`\\`, `\\`, `\/`, "/").Replace(content)
	}
	for _, tight := range [...]string{`"#`, "'#", "]#", "}#"} { // a comment needs a space before it
		content = strings.ReplaceAll(content, tight, tight[:1]+string(rune(maskPlane+'#')))
	}
	// An unquoted negation is a tag without a value, whatever characters it holds. So it is with an anchor.
	if item, ok := strings.CutPrefix(content, "- "); ok {
		item, _, _ = strings.Cut(strings.TrimSpace(item), " #")
		if len(item) > 1 && (item[0] == '!' || item[0] == '&') && startsTag(item[1]) &&
			!strings.ContainsAny(item[1:], " !%") {
			content = "- null"
		}
	}
	return indent + endTagAtBracket(content)
}

// endTagAtBracket keeps yaml.v3 from taking the end of [a, !b] for part of the tag.
func endTagAtBracket(line string) string {
	list, _, _ := strings.Cut(line, " #")
	list, closed := strings.CutSuffix(strings.TrimSpace(list), "]")
	last := strings.TrimSpace(list[strings.LastIndexAny(list, "[,")+1:])
	if closed && len(last) > 1 && last[0] == '!' && startsTag(last[1]) && !strings.ContainsAny(last, ` "'`) {
		return list + " " + line[len(list):]
	}
	return line
}

func startsTag(b byte) bool { return jstext.IsAlphanumeric(b) || b == '-' }

// hostAccepts applies the rules that yaml.v3 is lax about. parent is the column of the block that holds value.
func hostAccepts(value *yaml.Node, lines []string, parent int) bool {
	tag := value.Tag
	isLocalTag := value.Style&yaml.TaggedStyle != 0 && len(tag) > 1 && tag[0] == '!'
	if isLocalTag && tag[1] != '!' && !startsTag(tag[1]) {
		return false
	}
	if value.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && !wrapsIndented(value, lines, parent) {
		return false
	}
	flow := value.Style&yaml.FlowStyle != 0
	if !flow {
		parent = value.Column
		if value.Kind == yaml.SequenceNode && len(value.Content) > 0 && value.Line != value.Content[0].Line {
			parent = 1 // the column is that of an anchor or tag on the line before
		}
	}
	for _, item := range value.Content {
		if flow && !isIndented(item, lines, parent) || !hostAccepts(item, lines, parent) {
			return false
		}
	}
	return true
}

// isIndented reports whether an item of a flow list lies past the block that holds it. Tabs do not indent.
func isIndented(item *yaml.Node, lines []string, parent int) bool {
	return item.Column > parent && (item.Line > len(lines) || !strings.HasPrefix(lines[item.Line-1], "\t"))
}

// wrapsIndented reports whether every further line of a quoted value is indented past the block that holds it.
func wrapsIndented(value *yaml.Node, lines []string, parent int) bool {
	if value.Line > len(lines) || !strings.ContainsAny(value.Value, " \n") {
		return true
	}
	quote := `"`
	if value.Style&yaml.SingleQuotedStyle != 0 {
		quote = "'"
	}
	open := false
	for _, line := range lines[value.Line-1:] {
		if content := strings.TrimLeft(line, " "); open && content != "" && len(line)-len(content) < parent {
			return false
		}
		marks := strings.Count(line, quote)
		if quote == `"` {
			marks -= strings.Count(strings.ReplaceAll(line, `\\`, ""), `\"`)
		}
		open = open != (marks%2 == 1)
		if !open || strings.Contains(lines[value.Line-1], value.Value) {
			break
		}
	}
	return true
}
