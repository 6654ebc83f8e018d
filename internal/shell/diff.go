package shell

import (
	"strconv"
	"strings"
)

// DiffPaths returns the files whose new lines a unified diff shows, as slash paths, in order and without duplicates.
func DiffPaths(output string) []string {
	var paths []string
	var before, after string
	seen := map[string]bool{"": true, "/dev/null": true}
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "\x1b[") {
			_, line, _ = strings.Cut(line, "m") // The line starts with a colour.
		}
		if strings.HasPrefix(before, "--- ") && strings.HasPrefix(after, "+++ ") && strings.HasPrefix(line, "@@") {
			name := withoutPrefix(markedName(before), markedName(after))
			if !seen[name] {
				seen[name] = true
				paths = append(paths, name)
			}
		}
		before = after
		after = line
	}
	return paths
}

// markedName drops the marker before a name, and the time or the colour after it.
func markedName(line string) string {
	name := line[len("+++ "):strings.IndexAny(line, "\t\r\n\x1b")]
	if plain, err := strconv.Unquote(name); err == nil {
		return plain
	}
	return name
}

// withoutPrefix knows git's usual prefixes and those of diff.mnemonicPrefix.
func withoutPrefix(before, after string) string {
	prefix, name, _ := strings.Cut(after, "/")
	if prefix == "." || before != after && among(prefix, "a b c i o w 2") {
		return name
	}
	return after
}
