package markdown

import "strings"

// CutFence splits a line that could open or close a fence, less its indent, into its run of backticks or tildes and
// what follows. For any other line both are empty.
func CutFence(content string) (marker, info string) {
	if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
		return "", ""
	}
	rest := strings.TrimLeft(content, content[:1])
	if content[0] == '`' && strings.Contains(rest, "`") {
		return "", ""
	}
	return content[:len(content)-len(rest)], strings.TrimSpace(rest)
}
