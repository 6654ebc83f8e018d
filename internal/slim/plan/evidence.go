package plan

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/slim"
)

// tie is what binds a text to some files of the repository.
type tie struct {
	name  string // for the rule's file
	globs []string
	why   string
	// titled ties come from a heading or the file's name, and hold for the subsections too.
	titled bool
	// A doubtful tie is proposed and marked; a faint one is only mentioned.
	doubtful, faint bool
	spans           bool // the text names several areas, and so has no tie
}

func (t tie) holds() bool { return len(t.globs) > 0 && !t.faint }

// names gives the words of a range that may be paths. Those in code blocks and commands are mostly run or imported.
func (p *proposer) names(within markdown.Range) []string {
	d := p.Markdown
	var names []string
	for _, span := range markdown.Within(d.CodeSpans, within) {
		if !strings.Contains(span.Code, " ") {
			names = append(names, span.Code)
		}
	}
	for _, prose := range p.proseIn(within) {
		for word := range strings.FieldsFuncSeq(prose, func(r rune) bool { return r > '~' || r <= ' ' || strings.ContainsRune(`|"'(),;`, r) }) {
			if word = strings.TrimRight(word, ".:!?"); strings.HasPrefix(word, "**") && strings.HasSuffix(word, "**") {
				word = strings.Trim(word, "*")
			}
			if strings.Contains(word, "/") || strings.HasPrefix(word, "*.") {
				names = append(names, word)
			}
		}
	}
	return names
}

func (p *proposer) proseIn(within markdown.Range) []string {
	first, _ := slices.BinarySearchFunc(p.prose, within.Start, func(r markdown.Range, start int) int { return r.End - start })
	var texts []string
	for _, prose := range p.prose[first:] {
		if prose.Start >= within.End {
			break
		}
		texts = append(texts, p.Markdown.Text[max(prose.Start, within.Start):min(prose.End, within.End)])
	}
	return texts
}

func (p *proposer) places(within markdown.Range) []place {
	var places []place
	for _, name := range p.names(within) {
		if at, ok := p.tree.locate(name); ok {
			places = append(places, at)
		}
	}
	return places
}

// tieOf judges a section's own text: by the folders that it names, then by file types.
func (p *proposer) tieOf(section markdown.Section) tie {
	byFolder := p.folderTie(section)
	if byFolder.holds() || byFolder.spans {
		return byFolder
	}
	for _, found := range []tie{p.namedLanguageTie(section.Title, "the heading"), p.globTie(section), p.exampleTie(section.Own(), 1)} {
		if found.holds() {
			return found
		}
	}
	return byFolder
}

func (p *proposer) folderTie(section markdown.Section) tie {
	places := p.places(section.Own())
	if len(places) == 0 {
		return tie{}
	}
	folder := p.tree.commonFolder(places)
	if folder == "" {
		return tie{spans: true}
	}
	inside := func(at place) bool { return strings.HasPrefix(at.folder+"/", folder+"/") }
	inHeading := slices.ContainsFunc(p.places(markdown.Range{Start: section.Start, End: section.BodyStart}), inside) ||
		strings.Contains("-"+slug(section.Title)+"-", "-"+slug(path.Base(folder))+"-")
	opens := slices.ContainsFunc(p.places(p.opening(section)), func(at place) bool { return at.whole && inside(at) })
	// Other names of files, such as those at the top of the repository, show a section that is about more.
	others := len(slices.DeleteFunc(p.names(section.Own()), func(name string) bool {
		_, located := p.tree.locate(name)
		return located || len(p.tree.byName[name]) == 0 || !strings.Contains(name, ".")
	}))
	recurs := len(places) >= 3 && len(places)*1500 >= section.Own().Len() && others*2 < len(places)
	return tie{
		name: slug(folder), globs: []string{slim.Literal(folder) + "/**"}, why: "names only " + folder + "/",
		titled: inHeading, doubtful: !inHeading && (!opens || !recurs), faint: !inHeading && !recurs && (!opens || others >= len(places)),
	}
}

// opening gives the first sentence of a section's text, where it would say what it is about.
func (p *proposer) opening(section markdown.Section) markdown.Range {
	body := p.Markdown.Text[section.BodyStart:section.OwnEnd]
	start := section.OwnEnd - len(strings.TrimLeft(body, " \t\r\n"))
	line := p.Markdown.Text[start:min(p.Markdown.LineAt(start).End, section.OwnEnd)]
	if lists := markdown.Within(p.Markdown.Lists, markdown.Range{Start: start, End: start + 1}); len(lists) > 0 && len(lists[0].Items) > 2 {
		line = "" // one item does not speak for the others
	}
	sentence, _, _ := strings.Cut(line, ". ")
	return markdown.Range{Start: start, End: start + len(sentence)}
}

// globTie looks for a file type such as *.test.ts at the top of a section.
func (p *proposer) globTie(section markdown.Section) tie {
	found := tie{doubtful: true}
	for _, name := range p.names(markdown.Range{Start: section.Start, End: p.opening(section).End}) {
		ending, ok := strings.CutPrefix(strings.TrimPrefix(name, "**/"), "*.")
		if glob := "**/*." + ending; ok && !strings.ContainsAny(ending, `/,[]{}\`) && p.tree.extensions[path.Ext(glob)] > 0 && !slices.Contains(found.globs, glob) {
			found.globs = append(found.globs, glob)
		}
	}
	found.name, found.why = slug(strings.Join(found.globs, " ")), "opens with "+strings.Join(found.globs, " and ")
	return found
}

// namedLanguageTie looks for one language in a title or a path.
func (p *proposer) namedLanguageTie(text, what string) tie {
	named := slices.DeleteFunc(slices.Clone(p.languages), func(l language) bool { return !l.isNamedIn(text) })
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
		found.why, found.doubtful, found.faint = why+", of which the repository has no file", true, true
	}
	for _, extension := range l.extensions {
		found.globs = append(found.globs, "**/*."+extension)
	}
	return found
}
