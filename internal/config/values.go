package config

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Each function here stores a valid value and returns true, or reports why it is not valid.

func (d *decoder) text(f field) (string, bool) {
	text := strings.TrimSpace(f.value.Value)
	switch {
	case f.value.Kind != yaml.ScalarNode:
		d.report(f.key, "%s takes a single value. Quote it if it starts with [ or {, or holds a colon.", f.name)
	case f.value.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(f.value.Tag, "!!"):
		d.report(f.key, "YAML reads the ! in %s as a tag and drops the word. Put the value in quotes.", f.name)
	case isEmpty(f.value) || text == "":
		d.report(f.key, "%s has no value. Give one, in quotes if it starts with #.", f.name)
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
	*into = list(f, d.text)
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
	d.report(f.key, "%s cannot be %s. Did you mean %q? It takes one of: %s.",
		f.name, quote(text), Nearest(word, names), strings.Join(names, ", "))
	return false
}

func (d *decoder) number(f field, into *int) bool {
	text, ok := d.text(f)
	if !ok {
		return false
	}
	n, err := parseNumber(text)
	if err != nil {
		d.reject(f, err.Error())
		return false
	}
	*into = n
	return true
}
