package shell

import (
	"strconv"
	"strings"

	"rulekeeper/internal/phrase"
)

// Shown returns the files of which the line's output holds another version: those in a diff, and those that git
// printed from a commit. The host loads no rule for them.
func (e Effects) Shown(output func() string) []string {
	var shown, dirs []string
	for _, c := range e.innermost() {
		if c.hidden || c.dir == "" || !phrase.Among(c.program(), "git gh glab diff") {
			continue
		}
		args := c.options(optionSpec{})
		for _, operand := range args.operands {
			if _, name, found := strings.Cut(operand.text, ":"); found && phrase.Among(args.operand(0), "show cat-file") {
				shown = append(shown, blobPath(c.dir, name))
			}
		}
		if folder, _ := args.value("--relative"); folder.text != "" {
			c.dir = folder.pathFrom(repositoryRoot(c.dir))
		}
		dirs = append(dirs, c.dir) // Only the output shows whether the command printed a diff.
	}
	for _, dir := range firstOf(dirs, maxFolders) {
		shown = append(shown, filesInDiff(output(), dir)...)
	}
	return distinct(shown)
}

// blobPath resolves the PATH of REV:PATH, which starts at the root unless it starts with a dot and a slash.
func blobPath(dir, name string) string {
	if !strings.HasPrefix(strings.TrimLeft(name, "."), "/") {
		dir = repositoryRoot(dir)
	}
	return resolve(dir, name)
}

// filesInDiff returns the files whose new lines a unified diff shows.
func filesInDiff(diff, dir string) []string {
	if !strings.Contains(diff, "+++ ") {
		return nil
	}
	root := repositoryRoot(dir)
	var files []string
	var before, after string
	for line := range strings.Lines(diff) {
		if strings.HasPrefix(line, "\x1b[") {
			_, line, _ = strings.Cut(line, "m") // The line starts with a colour.
		}
		line = strings.TrimLeft(line, "| ") // git log --graph draws its lines there.
		isHeader := strings.HasPrefix(before, "--- ") && strings.HasPrefix(after, "+++ ") && strings.HasPrefix(line, "@@")
		if isHeader && markedName(after) != "/dev/null" && len(files) < maxPaths {
			files = append(files, locate(markedName(before), markedName(after), root, dir))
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

// locate returns the file that a diff's two names stand for. git names it from the root, but under diff.relative from
// the folder, as diff itself does. Its prefixes can be set to anything, so up to three folders are taken off.
func locate(before, after, root, dir string) string {
	var names []string
	if prefix, name, _ := strings.Cut(after, "/"); before != after && phrase.Among(prefix, "a b c i o w 2") {
		names = append(names, name)
	}
	names = append(names, after)
	for at, r := range after {
		if (r == '/' || r == ':') && len(names) <= 3 {
			names = append(names, after[at+1:])
		}
	}
	for _, name := range names {
		for _, base := range []string{root, dir} {
			if path := resolve(base, name); exists(path) {
				return path
			}
		}
	}
	return resolve(root, names[0]) // A diff may show a file that is not checked out.
}
