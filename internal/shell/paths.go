package shell

import (
	"path/filepath"
	"runtime"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
)

// resolve returns the absolute path of name as seen from dir. In this package, the empty path is one that is not
// known or is no ordinary file.
func resolve(dir, name string) string {
	if runtime.GOOS == "windows" {
		name = fromGitBash(name)
	}
	if name == "" || len(dir)+len(name) > fsys.MaxPath || strings.ContainsAny(name, "\x00"+UnknownPiece) {
		return ""
	}
	if !filepath.IsAbs(name) {
		if dir == "" {
			return ""
		}
		name = dir + "/" + name
	}
	name = filepath.Clean(name)
	if strings.HasPrefix(name, "/proc/") || strings.HasPrefix(name, "/dev/") && !strings.HasPrefix(name, "/dev/shm/") {
		return ""
	}
	return name
}

// fromGitBash turns /c/x into C:/x. It knows no place for /tmp/x, which lies wherever Git Bash mounts it, nor for
// C:x, which is what bash leaves of an unquoted C:\x.
func fromGitBash(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	first, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	rooted := strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "//")
	switch {
	case rooted && len(first) == 1, len(first) == 2 && first[1] == ':':
		return strings.ToUpper(first[:1]) + ":/" + rest
	case rooted, strings.Contains(first, ":"), strings.EqualFold(name, "nul"):
		return ""
	}
	return name
}

// pathFrom resolves the word as an operand of a command that runs in dir.
func (w word) pathFrom(dir string) string {
	if w.loose {
		return ""
	}
	return resolve(dir, w.text)
}

// glob is an unquoted word of a command that runs in dir.
type glob struct{ dir, pattern string }

// matches returns the first files that the shell puts in the word's place.
func (g glob) matches() []string {
	plainDir := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(g.dir)
	matches, _ := filepath.Glob(resolve(plainDir, g.pattern)) // What is no valid glob matches nothing.
	return firstOf(matches, maxPaths)
}

func exists(path string) bool { return fsys.Disk{}.Stat(path).Type != fsys.Missing }

func repositoryRoot(dir string) string {
	return git.FindCheckout(fsys.NewTree(fsys.Disk{}, fsys.Ancestors(dir)[0]), dir).Root
}

// namesFolder reports whether only a folder can be spelled so.
func (w word) namesFolder() bool {
	last := w.text[strings.LastIndexByte(w.text, '/')+1:]
	return w.known() && (last == "" || last == "." || last == "..")
}
