package plan

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
)

// typeTie looks for a file type: in the heading or the first sentence, or else in the examples.
func (p *proposer) typeTie(section markdown.Section) tie {
	if found := p.globTie(markdown.Range{Start: section.Start, End: section.BodyStart}, "the heading names"); found.holds() {
		found.titled = true
		return found
	}
	found := p.globTie(p.opening(section), "opens with")
	if found.doubtful = p.mayReachFurther(section); found.holds() {
		return found
	}
	if found = p.namedLanguageTie(section.Title, "the heading"); len(found.globs) > 0 {
		return found
	}
	if opening := p.Markdown.Slice(p.opening(section)); strings.Contains(opening, " file") && limiting().MatchString(opening) {
		if found = p.namedLanguageTie(opening, "the first sentence"); len(found.globs) > 0 {
			found.titled = false
			return found
		}
	}
	return p.exampleTie(section.Own(), 1)
}

// globTie looks for file types such as *.test.ts or .sql, of which the repository has a file.
func (p *proposer) globTie(within markdown.Range, says string) tie {
	var found tie
	for _, name := range p.names(within) {
		ending, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(name, "**/"), "*"), ".")
		isFile := len(p.tree.byName[name]) > 0 // such as .env
		if glob := "**/*." + ending; ok && !isFile && !strings.ContainsAny(ending, `/,[]{}\`) && p.tree.extensions[path.Ext(glob)] > 0 && !slices.Contains(found.globs, glob) {
			found.globs = append(found.globs, glob)
		}
	}
	found.name, found.why = slug(strings.Join(found.globs, " ")), says+" "+strings.Join(found.globs, " and ")
	return found
}

// namedLanguageTie looks for one language in a title or a path.
func (p *proposer) namedLanguageTie(text, what string) tie {
	inText := words(text)
	named := slices.DeleteFunc(slices.Clone(p.languages), func(l language) bool { return !l.isNamedIn(inText) })
	if len(named) != 1 {
		return tie{}
	}
	found := p.languageTie(named[0], what+" names "+named[0].name)
	found.titled = true
	return found
}

// exampleTie looks for a text that is largely examples in one language.
func (p *proposer) exampleTie(within markdown.Range, atLeast int) tie {
	var only language
	size, count := 0, 0
	for _, fence := range markdown.Within(p.Markdown.Fences, within) {
		info, _, _ := strings.Cut(strings.ToLower(fence.Info), " ")
		at := slices.IndexFunc(p.languages, func(l language) bool { return slices.Contains(l.fences, info) })
		if at < 0 {
			continue
		}
		if count > 0 && p.languages[at].name != only.name {
			return tie{}
		}
		only, size, count = p.languages[at], size+fence.Len(), count+1
	}
	// Examples in a language that the project hardly uses are pseudocode.
	if count < atLeast || size*4 < within.Len() || p.filesIn(only)*20 < p.tree.total {
		return tie{}
	}
	found := p.languageTie(only, "its examples are all "+only.name)
	found.doubtful = true
	return found
}

func (p *proposer) filesIn(l language) int {
	count := 0
	for _, extension := range l.extensions {
		count += p.tree.extensions["."+extension]
	}
	return count
}

func (p *proposer) languageTie(l language, why string) tie {
	found := tie{name: l.name, why: why}
	if p.filesIn(l) == 0 {
		found.why, found.doubtful = why+", of which the repository has no file", true
	}
	for _, extension := range l.extensions {
		found.globs = append(found.globs, "**/*."+extension)
	}
	return found
}
