package config

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxAlternatives bounds a glob's brace expansion, which takes exponential time to match.
const maxAlternatives = 1000

// path reads a file's path, with either kind of slash.
func (d *decoder) path(f field, into *string) bool {
	text, ok := d.text(f)
	if ok {
		*into = clean(strings.ReplaceAll(text, `\`, "/"))
	}
	return ok
}

func (d *decoder) glob(f field, into *string) bool {
	text, ok := d.text(f)
	switch {
	case !ok:
	case hasBackslashSeparator(text):
		d.reject(f, `needs / between folders. In a glob, \ only escapes a bracket or brace`)
	case text[0] == '!':
		d.reject(f, "is negated, which a glob cannot be. Name the files that it covers")
	case !doublestar.ValidatePattern(text):
		d.reject(f, "is not a valid glob. Check its brackets and braces")
	case hasTooManyAlternatives(text):
		d.reject(f, fmt.Sprintf("is over the limit of %d alternatives in braces", maxAlternatives))
	case isCommaList(text):
		d.reject(f, "must be one glob. Join several with braces: {a,b}")
	default:
		if strings.HasSuffix(text, "/") {
			text += "**"
		}
		*into = clean(text)
		return true
	}
	return false
}

func (d *decoder) projectPath(f field, into *string) bool {
	var slashPath string
	return d.path(f, &slashPath) && d.insideProject(f, slashPath, into)
}

func (d *decoder) projectGlob(f field, into *string) bool {
	var glob string
	return d.glob(f, &glob) && d.insideProject(f, glob, into)
}

// insideProject judges by spelling and not by the system, so that a file is valid on all systems or on none.
func (d *decoder) insideProject(f field, slashPath string, into *string) bool {
	// Splitting at braces and commas finds the .. in {src,../lib}/** too.
	names := strings.FieldsFunc(slashPath, func(r rune) bool { return strings.ContainsRune("/{,}", r) })
	switch {
	case slices.Contains(names, "..") || isAbsolute(slashPath):
		d.reject(f, "leads outside the project. Write it relative to the repository's root")
	case slashPath == ".":
		d.reject(f, "names the project's folder, not a file")
	default:
		*into = slashPath
		return true
	}
	return false
}

func clean(slashPath string) string {
	if rest, found := strings.CutPrefix(slashPath, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return path.Join(filepath.ToSlash(home), rest)
		}
	}
	return path.Clean(slashPath)
}

func isAbsolute(slashPath string) bool {
	if alternatives, found := strings.CutPrefix(slashPath, "{"); found {
		alternatives, _, _ = strings.Cut(alternatives, "}")
		return slices.ContainsFunc(strings.Split(alternatives, ","), isAbsolute)
	}
	return path.IsAbs(slashPath) || strings.HasPrefix(slashPath, "~/") || strings.IndexByte(slashPath, ':') == 1
}

func hasBackslashSeparator(glob string) bool {
	return slices.ContainsFunc(strings.Split(glob, `\`)[1:], func(after string) bool {
		return strings.IndexAny(after, "[]{}") != 0
	})
}

func hasTooManyAlternatives(glob string) bool {
	alternatives := 1
	for group := range strings.SplitSeq(glob, "{") {
		alternatives *= 1 + strings.Count(group, ",")
		if alternatives > maxAlternatives {
			return true
		}
	}
	return false
}

// isCommaList spots "src/**, lib/**", which a rule's paths: accepts but which here would match nothing.
func isCommaList(glob string) bool {
	depth := 0
	for _, r := range glob {
		switch {
		case r == '{' || r == '[':
			depth++
		case r == '}' || r == ']':
			depth--
		case r == ',' && depth == 0:
			return true
		}
	}
	return false
}
