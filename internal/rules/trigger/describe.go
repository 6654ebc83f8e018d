package trigger

import (
	"path/filepath"
	"strings"

	"rulekeeper/internal/shell"
)

// Describe says when the triggers fire, as in: before Bash(git commit *); with a prompt that says "release".
func (s Set) Describe() string {
	var parts []string
	if len(s.Before) > 0 {
		parts = append(parts, "before "+strings.Join(s.Before, ", "))
	}
	if len(s.Keywords) > 0 {
		parts = append(parts, `with a prompt that says "`+strings.Join(s.Keywords, `" or "`)+`"`)
	}
	return strings.Join(parts, "; ")
}

// Paths returns the absolute paths that a call writes, or reads in a way that makes the host load their rules.
func (c Call) Paths() []string {
	var paths []string
	switch key := mainInput(c.Tool); {
	case key == "command":
		effects := shell.DialectOf(c.Tool).Analyze(c.input.Get(key).Str, c.dir, c.home)
		for _, write := range effects.Writes {
			paths = append(paths, write.Path)
		}
		for _, read := range effects.Reads {
			if read.Loads {
				paths = append(paths, read.Path)
			}
		}
	case strings.HasSuffix(key, "_path") && c.input.Get(key).Str != "":
		path := c.input.Get(key).Str
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.dir, path)
		}
		paths = append(paths, path)
	}
	return paths
}
