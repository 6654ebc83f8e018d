package headers

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// strayScope returns the first glob of a scope that opens the file in no header's shape, and the offset of its key.
// That is JSON, a header on one line, a comment, a code fence, or the heading that a formatter makes of a header.
func (l *linter) strayScope() (offset int, glob string) {
	isYAML := l.host.Fields != nil && l.host.Fields.Style != yaml.FlowStyle
	if isYAML || l.meant.name != "" {
		return 0, ""
	}
	const marks = "-*#<!`{\"' \r\n"
	rest := strings.TrimLeft(l.text[l.top:], marks)
	start := len(l.text) - len(rest)
	paragraph, _, _ := strings.Cut(rest, "\n\n")
	lines := linesToFence(l.text[:start+len(paragraph)], start)
	if gap := slices.IndexFunc(lines, isBlank); gap >= 0 {
		lines = lines[:gap]
	}
	lead := l.text[l.top:start]
	if len(lines) == 0 || strings.HasSuffix(lead, "\n# ") { // A comment in a header turns the scope off on purpose.
		return 0, ""
	}
	opening := l.text[start:lines[len(lines)-1].end()]
	isData := strings.Contains(lead, "{") || strings.HasPrefix(lead, fence) && !strings.Contains(lead, "\n")
	for _, key := range []string{"paths", "globs", "applyTo"} {
		before, after, _ := strings.Cut(opening, key)
		value, isKey := strings.CutPrefix(strings.TrimLeft(after, `"' `), ":")
		value = strings.TrimLeft(value, "-[\"' \r\n")
		value = strings.TrimRight(value[:strings.IndexAny(value+" ", "]\"'\\ \r\n")], "-,")
		isFirst := before == "" || strings.TrimSpace(before) == "yaml"
		if isKey && (isData || isFirst) && isGlob(value) && !meansEveryFile(value) && !strings.Contains(opening, "true") {
			return start + len(before), value
		}
	}
	return 0, ""
}
