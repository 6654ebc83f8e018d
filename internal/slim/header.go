package slim

import (
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/rules/frontmatter"
)

// key is a key of a header with its value, as lines that end in a line feed.
type key struct{ name, lines string }

// listKey returns the key for a list, or none for an empty one.
func listKey(name string, values []string) []key {
	if len(values) == 0 {
		return nil
	}
	lines := name + ":\n"
	for _, value := range values {
		lines += "  - " + headers.Quote(value) + "\n"
	}
	return []key{{name: name, lines: lines}}
}

// textKey returns the key for a line of prose, or none for an empty one. The host would end the header at a ---.
func textKey(name, text string) []key {
	text = strings.Join(strings.Fields(strings.ReplaceAll(text, frontmatter.Fence, "—")), " ")
	if text == "" {
		return nil
	}
	return []key{{name: name, lines: name + ": " + headers.Quote(text) + "\n"}}
}

// withKeys sets keys in the header at the beginning of a text, and keeps its other keys. It adds a missing header.
func withKeys(text string, keys []key, ending string) string {
	if len(keys) == 0 {
		return text
	}
	added := ""
	for _, key := range keys {
		added += strings.ReplaceAll(key.lines, "\n", ending)
	}
	header := frontmatter.Read(text)
	if header.End == 0 {
		fence := frontmatter.Fence + ending
		return text[:header.BodyOffset] + fence + added + fence + ending + text[header.BodyOffset:]
	}
	isReplaced := false
	for line := range strings.Lines(text[header.Start:header.End]) {
		if name, _, ok := strings.Cut(line, ":"); ok && strings.IndexAny(line, " \t-#") != 0 {
			isReplaced = slices.ContainsFunc(keys, func(k key) bool { return k.name == strings.Trim(name, `"' `) })
		}
		if !isReplaced || strings.HasPrefix(line, "#") {
			added += line
		}
	}
	return text[:header.Start] + added + text[header.End:]
}
