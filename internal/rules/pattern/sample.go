package pattern

import (
	"path"
	"strings"
	"unicode"
)

// Sample makes up a path that a pattern names.
func Sample(glob string) string {
	return strings.Trim(strings.NewReplacer("**/", "", "**", "x", "*", "x", "?", "x", `\`, "").Replace(glob), "/")
}

// HasExtension reports whether a path or pattern ends like the name of a file.
func HasExtension(name string) bool {
	extension := path.Ext(name)
	return len(extension) > 1 && extension != path.Base(name) && strings.TrimRightFunc(extension, unicode.IsLetter) == "."
}
