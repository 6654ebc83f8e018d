package shell

import (
	"slices"
	"strconv"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/phrase"
)

// Shown returns the files of which the line's output holds another version: those in a diff, and those that git
// printed from a commit. The host loads no rule for them.
func (e Effects) Shown(output string) []string {
	var shown pathSet
	shown.add(e.blobs...)
	for _, dir := range e.diffs.list {
		if !strings.Contains(output, "+++ ") {
			break
		}
		// git names files from the root, but under diff.relative from the folder, as diff itself does.
		dirs := []string{repositoryRoot(dir), dir}
		for _, names := range diffNames(output) {
			shown.add(locate(names, dirs)...)
		}
	}
	return shown.list
}

func repositoryRoot(dir string) string {
	return git.FindCheckout(fsys.NewTree(fsys.Disk{}, fsys.Ancestors(dir)[0]), dir).Root
}

// locate returns the files that the first fitting name leads to. A diff may also show a file that is not checked out.
func locate(names, dirs []string) []string {
	for _, name := range names {
		var found []string
		for _, dir := range dirs {
			if candidate := resolve(dir, name); exists(candidate) {
				found = append(found, candidate)
			}
		}
		if found != nil {
			return found
		}
	}
	return []string{resolve(dirs[0], names[0])}
}

// diffNames returns, for each file whose new lines a unified diff shows, what its name may be, likeliest first.
func diffNames(output string) [][]string {
	var files [][]string
	var before, after string
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "\x1b[") {
			_, line, _ = strings.Cut(line, "m") // The line starts with a colour.
		}
		line = strings.TrimLeft(line, "| ") // git log --graph draws its lines there.
		isHeader := strings.HasPrefix(before, "--- ") && strings.HasPrefix(after, "+++ ") && strings.HasPrefix(line, "@@")
		if isHeader && markedName(after) != "/dev/null" && len(files) < maxPaths {
			files = append(files, withoutPrefixes(markedName(before), markedName(after)))
		}
		before = after
		after = line
	}
	return files
}

// markedName drops the marker before a name, and the time or the colour after it.
func markedName(line string) string {
	name := line[len("+++ "):strings.IndexAny(line, "\t\r\n\x1b")]
	if plain, err := strconv.Unquote(name); err == nil {
		return plain
	}
	return name
}

// withoutPrefixes returns a name with up to three folders taken off, since git's prefixes can be set to anything.
func withoutPrefixes(before, after string) []string {
	names := []string{after}
	for at, r := range after {
		if (r == '/' || r == ':') && len(names) <= 3 {
			names = append(names, after[at+1:])
		}
	}
	if len(names) > 1 && before != after {
		// Both sides end with the real name, unless the file is new or renamed.
		shared := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(before, "/"+name) })
		if phrase.Among(after[:2], "a/ b/ c/ i/ o/ w/ 2/") {
			shared = 1
		}
		if shared > 0 && !strings.HasPrefix(before, "/") || shared == 1 && before == "/dev/null" {
			return slices.Insert(names, 0, names[shared])
		}
	}
	return names
}
