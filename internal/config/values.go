package config

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"
)

// Each function here stores a valid value and returns true, or reports why it is not valid.

func (d *decoder) text(f field) (string, bool) {
	text := strings.TrimSpace(f.value.Value)
	switch {
	case f.value.Kind != yaml.ScalarNode:
		d.report(f.key, "%s takes a single value. Put it in quotes if it starts with [ or {, or holds a colon.", f.name)
	case f.value.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(f.value.Tag, "!!"):
		d.report(f.key, "YAML reads the ! in %s as a tag and drops the word. Put the value in quotes.", f.name)
	case isEmpty(f.value) || text == "":
		d.report(f.key, "%s has no value.", f.name)
	case strings.IndexAny(text, "“”‘’„«") == 0:
		d.report(f.key, `%s is in curly quotes. Use straight ones: ".`, f.name)
	default:
		return text, true
	}
	return "", false
}

func (d *decoder) texts(f field, into *[]string) bool {
	if f.value.Kind == yaml.ScalarNode && f.value.Style == 0 && strings.Contains(f.value.Value, ",") {
		d.report(f.key, "%s could be one value or several. Write a list in brackets: [a, b].", f.name)
		return false
	}
	if f.value.Kind == yaml.SequenceNode && len(f.value.Content) == 0 || isEmpty(f.value) {
		d.report(f.key, "%s needs at least one value.", f.name)
		return false
	}
	*into = list(d, f, d.text)
	return len(*into) > 0
}

// choose stores the position of the value among names.
func choose[Choice ~uint8](d *decoder, f field, names []string, into *Choice) bool {
	text, ok := d.text(f)
	if !ok {
		return false
	}
	word := normalize(text)
	if at := slices.Index(names, word); at >= 0 {
		*into = Choice(at)
		return true
	}
	// Tools that follow YAML 1.1 rewrite off as false.
	if at := slices.Index(names, "off"); at >= 0 && word == "false" {
		*into = Choice(at)
		return true
	}
	d.report(f.key, "%s cannot be %s. Did you mean %q? It takes one of: %s.", f.name, quote(text), nearest(word, names), strings.Join(names, ", "))
	return false
}

func (d *decoder) number(f field, into *int) bool {
	text, ok := d.text(f)
	if !ok {
		return false
	}
	n, err := parseNumber(text)
	if err != nil {
		d.report(f.key, "%s: %s %v.", f.name, quote(text), err)
		return false
	}
	*into = n
	return true
}

// path reads a file's path, with either kind of slash.
func (d *decoder) path(f field, into *string) bool {
	text, ok := d.text(f)
	return ok && d.insideProject(f, strings.ReplaceAll(text, `\`, "/"), into)
}

func (d *decoder) glob(f field, into *string) bool {
	text, ok := d.text(f)
	switch {
	case !ok:
	case hasBackslashSeparator(text):
		d.report(f.key, `%s: write %s with / between folders. In a glob, \ only escapes a bracket or brace.`, f.name, quote(text))
	case text[0] == '!':
		d.report(f.key, "%s: a glob cannot be negated with !. Name the files that it covers.", f.name)
	case !doublestar.ValidatePattern(text):
		d.report(f.key, "%s: %s is not a valid glob. Check its brackets and braces, and put it in quotes.", f.name, quote(text))
	case strings.HasSuffix(text, "/"):
		return d.insideProject(f, text+"**", into)
	default:
		return d.insideProject(f, text, into)
	}
	return false
}

func hasBackslashSeparator(glob string) bool {
	return slices.ContainsFunc(strings.Split(glob, `\`)[1:], func(after string) bool {
		return strings.IndexAny(after, "[]{}") != 0
	})
}

// insideProject judges by spelling and not by the system, so that a file is valid on all systems or on none.
func (d *decoder) insideProject(f field, slashPath string, into *string) bool {
	clean := path.Clean(slashPath)
	absolute := path.IsAbs(clean) || strings.HasPrefix(clean, "~/") || strings.IndexByte(clean, ':') == 1
	// Splitting at braces and commas finds the .. in {src,../lib}/** too.
	parts := strings.FieldsFunc(clean, func(r rune) bool { return strings.ContainsRune("/{,}", r) })
	switch {
	case absolute || slices.Contains(parts, ".."):
		d.report(f.key, "%s: %s leads outside the project. Write it relative to the folder that holds .claude.", f.name, quote(slashPath))
	case clean == ".":
		d.report(f.key, "%s: %s names the project's folder, not a file.", f.name, quote(slashPath))
	default:
		*into = clean
		return true
	}
	return false
}
