package checks

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

// subject is an instruction file or a skill.
type subject struct {
	*rules.Document
	path  string
	file  *rules.File  // It is nil for a skill.
	skill *rules.Skill // It is nil for an instruction file.
}

// subjectsOf lists each file and skill once, if it may be read.
func subjectsOf(p *lint.Pass, files []*rules.File, skills []*rules.Skill) []subject {
	var subjects []subject
	seen := map[string]bool{}
	add := func(s subject) {
		if !seen[s.path] && p.Trusted(s.path) {
			seen[s.path] = true
			subjects = append(subjects, s)
		}
	}
	for _, file := range files {
		add(subject{Document: file.Document, path: file.Path, file: file})
	}
	for _, skill := range skills {
		add(subject{Document: skill.Document, path: skill.Path, skill: skill})
	}
	return subjects
}

// markdownSubjects lists what the run reports on, less imported source and data files, where # and ` mean other things.
func markdownSubjects(p *lint.Pass) []subject {
	return slices.DeleteFunc(subjectsOf(p, p.Selected.Files, p.Selected.Skills), func(s subject) bool {
		return s.file != nil && s.file.ImportedBy != nil && !lint.IsMarkdown(s.path)
	})
}

// ownSubjects keeps those of markdownSubjects that speak of this repository.
func ownSubjects(p *lint.Pass) []subject {
	return slices.DeleteFunc(markdownSubjects(p), func(s subject) bool {
		return !fsys.Holds(p.Root, s.path) || s.file != nil && (s.file.Owner != rules.Team || isSample(p, s.file))
	})
}

// sampleFolders hold instructions that are about another project than the one they lie in.
const sampleFolders phrase.List = "template,templates,fixture,fixtures,__fixtures__,testdata,golden,scaffold,scaffolds"

func isSample(p *lint.Pass, file *rules.File) bool {
	name, _ := fsys.Within(p.Launch, file.Base)
	folders := strings.Split(name, "/")
	// src/templates/CLAUDE.md is about the templates; tests/fixtures/shop/CLAUDE.md is one of the fixtures.
	return slices.ContainsFunc(folders[:len(folders)-1], sampleFolders.Has)
}

// sentence is a sentence, a title or a table's row.
type sentence struct {
	markdown.Range
	lower string // Its words are in lower case, with one space between them.
}

// In a longer sentence, words meet by chance.
const longestSentence = 600 // bytes

func (s subject) sentences() iter.Seq[sentence] {
	return func(yield func(sentence) bool) {
		d := s.Markdown()
		for _, passage := range d.Passages {
			for each := range d.Sentences(passage) {
				lower := strings.ToLower(strings.Join(strings.Fields(d.Slice(each)), " "))
				if len(lower) <= longestSentence && !yield(sentence{Range: each, lower: lower}) {
					return
				}
			}
		}
	}
}

// uncapped returns the first sentence that gives an order, unless any sentence on the topic sets a cap.
func (s subject) uncapped(gives func(lower string) bool, caps, topic phrase.List) (first sentence, found bool) {
	for each := range s.sentences() {
		if caps.In(each.lower) && topic.In(each.lower) && !phrase.NoCap.In(each.lower) {
			return sentence{}, false
		}
		if !found && gives(each.lower) {
			first = each
			found = true
		}
	}
	return first, found
}

// namedFiles returns the files in the repository that a part of the text names.
func (s subject) namedFiles(p *lint.Pass, text string) []string {
	home, _ := rules.HomeOf(s.path)
	separates := func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("_./-", r) }
	var files []string
	for name := range strings.FieldsFuncSeq(text, separates) {
		name = strings.TrimRight(name, ".")
		if filepath.Ext(name) == "" {
			continue
		}
		for _, dir := range []string{filepath.Dir(s.path), home, p.Launch, p.Root} {
			if real, entry := p.Resolve(filepath.Join(dir, name)); entry.Type == fsys.Regular && p.InRepository(real) {
				files = append(files, real)
				break
			}
		}
	}
	return files
}

// written returns a part of a sentence's lower case as it stands in the text, in whole words.
func (s subject) written(found sentence, start, end int) string {
	words := strings.Fields(s.Markdown().Slice(found.Range))
	first := strings.Count(found.lower[:start], " ")
	return strings.Join(words[first:first+len(strings.Fields(found.lower[start:end]))], " ")
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
