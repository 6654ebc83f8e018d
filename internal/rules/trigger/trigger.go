// Package trigger matches the keys before: and keywords: of a rule's header against tool calls and prompts.
// The host ignores both keys. before: is written like one of its permission rules.
package trigger

import (
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/phrase"
)

// textInput stands for all the text of a write, which each tool has under other names.
const textInput = "text"

// OnNames opens a trigger that waits for one of some names to be written, as in Edit(text:localStorage, unsafeHTML).
const OnNames = "Edit(" + textInput + ":"

// Set is the triggers of one rule or skill, as they are written.
type Set struct {
	Before   []string
	Keywords []string
}

// NewSet takes the values of the two keys. One value may hold several triggers, with commas between them.
func NewSet(before, keywords []string) Set {
	return Set{Before: unquoted(Split(rejoined(before), ",\n")), Keywords: unquoted(Split(keywords, ",，、;；|\n"))}
}

// rejoined mends a list of calls without quotes. YAML cuts it at the commas within a call, or takes all of it for text.
func rejoined(values []string) []string {
	var calls []string
	open := -1
	for _, value := range values {
		if strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
			value = value[1 : len(value)-1]
		}
		calls = append(calls, value)
		switch surplus := strings.Count(value, "(") - strings.Count(value, ")"); {
		case surplus > 0:
			open = len(calls) - 1
		case surplus < 0 && open >= 0:
			calls = append(calls[:open], strings.Join(calls[open:], ", "))
			open = -1
		}
	}
	return calls
}

// unquoted drops the quotes that YAML takes for text: curly ones, and those within a value.
func unquoted(items []string) []string {
	for i, item := range items {
		items[i] = strings.Trim(item, " \"'“”„‘’`")
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// Split cuts values at the separators outside parentheses, and evens out their spaces.
func Split(values []string, separators string) []string {
	var items []string
	for _, value := range values {
		depth := 0
		for item := range strings.FieldsFuncSeq(value, func(r rune) bool {
			depth += strings.Count(string(r), "(") - strings.Count(string(r), ")")
			return depth <= 0 && strings.ContainsRune(separators, r)
		}) {
			if words := strings.Fields(item); len(words) > 0 {
				items = append(items, strings.Join(words, " "))
			}
		}
	}
	return items
}

// Empty reports whether there is no trigger.
func (s Set) Empty() bool { return len(s.Before) == 0 && len(s.Keywords) == 0 }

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

// Fields describes the stored form.
func (s *Set) Fields(c *cache.Codec) {
	cache.Slice(c, &s.Before, cache.String)
	cache.Slice(c, &s.Keywords, cache.String)
}

// MatchCall returns the first trigger that fires before a call. A faulty one never does.
func (s Set) MatchCall(call Call) (string, bool) {
	for _, written := range s.Before {
		tool, argument, ok := parse(written)
		isNamed := namesTool(tool, call.Tool)
		if ok && (isNamed && call.matches(argument) || call.standsFor(tool, argument)) {
			return written, true
		}
	}
	return "", false
}

// WaitsFor reports whether a trigger could fire before some call of a tool.
func (s Set) WaitsFor(name string) bool {
	return slices.ContainsFunc(s.Before, func(written string) bool {
		tool, _, ok := parse(written)
		return ok && namesTool(tool, name)
	})
}

// Naming returns the first trigger for a tool itself. That Bash stands for Monitor too says nothing of its commands.
func (s Set) Naming(name string) (string, bool) {
	for _, written := range s.Before {
		if tool, _, ok := parse(written); ok && spellsTool(tool, name) {
			return written, true
		}
	}
	return "", false
}

// Text is a prompt, or a brief to a subagent, ready for keywords.
type Text string

// NewText drops the letter case and the line breaks of a text.
func NewText(text string) Text { return Text(strings.Join(strings.Fields(fold(text)), " ")) }

// fold drops the letter case. The way through upper case joins letters that have two small forms, such as σ and ς.
// Some keyboards curl the apostrophe.
func fold(text string) string {
	text = strings.ReplaceAll(text, "’", "'")
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, text)
}

// MatchText returns the first keyword that a text holds as whole words.
func (s Set) MatchText(text Text) (string, bool) {
	for _, keyword := range s.Keywords {
		if phrase.Index(string(text), fold(keyword)) >= 0 {
			return keyword, true
		}
	}
	return "", false
}

// parse reads Tool or Tool(argument). A bare tool has the argument *.
func parse(written string) (tool, argument string, ok bool) {
	tool, rest, opened := strings.Cut(written, "(")
	argument, closed := strings.CutSuffix(rest, ")")
	if !opened {
		argument = "*"
	}
	argument = strings.TrimSpace(argument)
	return tool, argument, tool != "" && !strings.Contains(tool, " ") && opened == closed && argument != ""
}

// namesTool reports whether the tool in a trigger stands for the one that is called. As in the host's permissions,
// Edit stands for every tool that writes a file, and an MCP server for its tools. Bash stands for every tool that
// runs a command, so that one rule serves a team on several systems.
func namesTool(written, called string) bool {
	switch written {
	case "Bash":
		return runsCommand(called)
	case "Edit":
		return writesFile(called)
	case "Agent", "Task":
		return called == "Agent" || called == "Task"
	}
	return spellsTool(written, called)
}

func spellsTool(written, called string) bool {
	rest, begins := strings.CutPrefix(called, written)
	return begins && strings.HasPrefix(rest, "__") || matchStars(written, called)
}

// matchWords matches one simple command. A final ":*", or a star between words or after them, also stands for
// no arguments at all.
func matchWords(glob, command string) bool {
	if prefix, ok := strings.CutSuffix(glob, ":*"); ok {
		return matchWords(strings.TrimSpace(prefix)+" *", command) || matchStars(prefix+":*", command)
	}
	if before, after, ok := strings.Cut(glob, " * "); ok && after != "*" && matchStars(before+" *", command) &&
		matchWords(before+" "+after, command) {
		return true
	}
	bare, open := strings.CutSuffix(glob, " *")
	return matchStars(glob, command) || open && matchStars(bare, command)
}

// matchStars matches a text in which each * of the glob stands for any characters.
func matchStars(glob, text string) bool {
	first, glob, starred := cutStar(glob)
	text, ok := strings.CutPrefix(text, first)
	if !starred {
		return ok && text == ""
	}
	for ok {
		var part string
		part, glob, starred = cutStar(glob)
		if !starred {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}

// cutStar cuts a glob at its first wildcard. \* is a plain star.
func cutStar(glob string) (before, after string, found bool) {
	before, after, found = strings.Cut(glob, "*")
	if plain, escaped := strings.CutSuffix(before, `\`); found && escaped {
		before, after, found = cutStar(after)
		before = plain + "*" + before
	}
	return before, after, found
}
