package rules

import (
	"cmp"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/tokens"
)

// size is the length in tokens of a text of the host's own, by each tokenizer. docs/host.md has the method.
type size struct{ newer, older int }

func (p *Project) tokensOf(text size) int {
	if p.Tokenizer == tokens.Old {
		return text.older
	}
	return text.newer
}

// HostPrompt returns the tokens of the host's own prompt, tools and skills.
func (p *Project) HostPrompt() int { return p.tokensOf(size{newer: 17_400, older: 21_000}) }

// Frames returns the tokens that come with the start files: a lead-in, a line with each file's path, a mark before
// each line of the auto-memory, and what the settings say: an organisation's instructions, and the language.
func (p *Project) Frames() int {
	total := p.Tokenizer.Count(p.Settings.ManagedText())
	if p.Settings.Language() != "" {
		total += p.tokensOf(size{newer: 152, older: 112})
	}
	leadIn := 0
	for _, file := range p.Start {
		// The root is counted apart, so that two checkouts whose roots cost the same have the same frames.
		if rest, inside := fsys.Within(p.Root, file.Name); inside {
			total += p.Tokenizer.Count(p.Root) + p.Tokenizer.Count("/"+rest)
		} else {
			total += p.Tokenizer.Count(file.Name)
		}
		if file.Kind == Memory {
			marks := min(file.Lines, MemoryLines) * p.tokensOf(size{newer: 13, older: 11}) / 10
			total += p.tokensOf(size{newer: 76, older: 55}) + marks
		} else {
			total += p.tokensOf(size{newer: 21, older: 17})
			leadIn = p.tokensOf(size{newer: 82, older: 52})
		}
	}
	return total + leadIn
}

// Style is the output style that a start is sent.
type Style struct {
	Name   string // empty without one
	Path   string // empty for one of the host's own
	Tokens int    // with the lines that announce it
}

// OutputStyle returns the style that a plugin forces, or else the one that the settings choose.
func (p *Project) OutputStyle() Style {
	wanted := p.Settings.OutputStyle()
	var chosen Style
	locator := p.newLocator()
	for _, root := range p.skillRoots(plainFile) {
		for _, file := range locator.under(root) {
			text, _ := p.Read(file.Path)
			header := frontmatter.Read(text)
			_, name := fsys.Split(file.Path)
			name = root.prefix() + cmp.Or(header.Text("name"), strings.TrimSuffix(name, ".md"))
			count := p.Tokenizer.Count(strings.TrimSpace(text[header.BodyOffset:])) + p.tokensOf(size{newer: 50, older: 35})
			style := Style{Name: name, Path: file.Path, Tokens: count}
			if root.plugin != "" && header.Flag("force-for-plugin") {
				return style
			}
			// A project's style beats the user's, but only by its exact name.
			usersOwn := root.owner == User && chosen.Name == "" && strings.EqualFold(name, wanted)
			if usersOwn || root.owner == Team && name == wanted {
				chosen = style
			}
		}
	}
	builtIn := map[string]size{
		"explanatory": {newer: 350, older: 240},
		"learning":    {newer: 1600, older: 1140},
		"concise":     {newer: 490, older: 350},
		"proactive":   {newer: 480, older: 310},
	}
	if text, ok := builtIn[strings.ToLower(wanted)]; ok && chosen.Name == "" {
		return Style{Name: wanted, Tokens: p.tokensOf(text)}
	}
	return chosen
}
