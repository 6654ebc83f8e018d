package shell

import (
	"strconv"
	"strings"
)

// DiffPaths returns the files that a unified or git diff leaves changed, as slash paths, in order and without
// duplicates. A renamed file has its new name, and a deleted one is left out.
func DiffPaths(output string) []string {
	var (
		diff     diffReader
		previous string
	)
	for line := range strings.Lines(output) {
		line = withoutColour(strings.TrimRight(line, "\r\n"))
		if diff.hunk.consume(line) {
			previous = ""
			continue
		}
		diff.header(previous, line)
		previous = line
	}
	diff.endFile()
	return diff.paths
}

type diffReader struct {
	paths []string
	seen  map[string]bool

	file      string // whose header is being read
	gitHeader bool
	prefixed  bool // its names start with a/ and b/, or the like
	hunk      hunk
}

func (d *diffReader) endFile() {
	if d.file != "" && !d.seen[d.file] {
		if d.seen == nil {
			d.seen = map[string]bool{}
		}
		d.seen[d.file] = true
		d.paths = append(d.paths, d.file)
	}
	d.file, d.gitHeader = "", false
}

func (d *diffReader) header(previous, line string) {
	var rest string
	startsWith := func(prefixes ...string) (ok bool) {
		rest, ok = cutAnyPrefix(line, prefixes...)
		return ok
	}
	switch {
	case startsWith("diff --git "):
		d.endFile()
		before, after := splitNames(rest)
		d.gitHeader, d.prefixed = true, hasSidePrefixes(before, after)
		d.setFile(after)
	case startsWith("diff --cc ", "diff --combined "):
		d.endFile()
		d.file, d.gitHeader = unquote(rest), true
	case d.gitHeader && startsWith("rename to ", "copy to "):
		d.file = unquote(rest)
	case d.gitHeader && startsWith("deleted file mode "):
		d.file = ""
	case startsWith("+++ ") && strings.HasPrefix(previous, "--- "):
		d.fileLines(markedName(previous), markedName(line))
	case startsWith("@@ -"):
		d.hunk = parseHunk(line)
	}
}

// fileLines takes the names after --- and +++, which count where no git header gave one.
func (d *diffReader) fileLines(before, after string) {
	if !d.gitHeader {
		d.prefixed = hasSidePrefixes(before, after) || before == "/dev/null" && strings.HasPrefix(after, "b/")
		d.setFile(after)
	}
	if after == "/dev/null" {
		d.file = ""
	}
	d.endFile()
}

func (d *diffReader) setFile(name string) {
	if d.prefixed {
		name = name[2:]
	}
	d.file = strings.TrimPrefix(name, "./")
}

// splitNames splits the two names of a git header, where spaces are not quoted. Names of unequal length may be
// split wrongly, but then a rename or a copy line follows.
func splitNames(names string) (before, after string) {
	if i := strings.LastIndex(names, ` "`); i >= 0 && strings.HasSuffix(names, `"`) {
		return unquote(names[:i]), unquote(names[i+1:])
	}
	middle := len(names) / 2
	if len(names)%2 == 1 && names[middle] == ' ' && hasSameTail(names[:middle], names[middle+1:]) {
		return names[:middle], names[middle+1:]
	}
	if i := strings.LastIndex(names, " b/"); i >= 0 {
		return names[:i], names[i+1:]
	}
	before, after, _ = strings.Cut(names, " ")
	return before, after
}

func hasSameTail(before, after string) bool {
	return before == after || hasSidePrefixes(before, after) && before[2:] == after[2:]
}

// hasSidePrefixes knows git's usual prefixes and those of diff.mnemonicPrefix.
func hasSidePrefixes(before, after string) bool {
	const sides = "a/ b/ c/ i/ o/ w/ 1/ 2/"
	return len(before) > 2 && len(after) > 2 && before[0] != after[0] && among(before[:2], sides) && among(after[:2], sides)
}

// markedName drops the marker before a name and the time after it.
func markedName(line string) string {
	name, _, _ := strings.Cut(line[len("+++ "):], "\t")
	return unquote(name)
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

func cutAnyPrefix(line string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			return rest, true
		}
	}
	return "", false
}

// hunk counts the lines still to come, because a changed line can look like a header.
type hunk struct{ before, after int }

func parseHunk(line string) hunk {
	before, rest, _ := strings.Cut(line[len("@@ "):], " ")
	after, _, _ := strings.Cut(rest, " ")
	return hunk{before: rangeLength(before), after: rangeLength(after)}
}

func rangeLength(lines string) int {
	_, length, ok := strings.Cut(lines, ",")
	if !ok {
		return 1
	}
	n, _ := strconv.Atoi(length) // a damaged header counts no lines
	return n
}

// consume reports whether line belongs to the hunk. Any other line ends it, since the output may have been cut.
func (h *hunk) consume(line string) bool {
	switch {
	case strings.HasPrefix(line, "-") && h.before > 0:
		h.before--
	case strings.HasPrefix(line, "+") && h.after > 0:
		h.after--
	case (line == "" || line[0] == ' ') && h.before > 0 && h.after > 0:
		h.before--
		h.after--
	case !strings.HasPrefix(line, `\`):
		*h = hunk{}
		return false
	}
	return true
}

func withoutColour(line string) string {
	if !strings.Contains(line, "\x1b[") {
		return line
	}
	var plain strings.Builder
	for line != "" {
		text, code, _ := strings.Cut(line, "\x1b[")
		plain.WriteString(text)
		line = strings.TrimPrefix(strings.TrimLeft(code, "0123456789;"), "m")
	}
	return plain.String()
}
