package checks

import (
	"slices"
	"sort"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// subject is an instruction file or a skill, with its text.
type subject struct {
	*rules.Document
	path  string
	text  string
	file  *rules.File  // nil for a skill
	skill *rules.Skill // nil for an instruction file
}

// selectedSubjects reads the files and skills that the run reports on.
func selectedSubjects(p *lint.Pass) []subject {
	return subjectsOf(p, p.Selected.Files, p.Selected.Skills)
}

func subjectsOf(p *lint.Pass, files []*rules.File, skills []*rules.Skill) []subject {
	var subjects []subject
	seen := map[string]bool{}
	add := func(s subject) {
		var err error
		s.text, err = p.Read(s.path)
		if p.Fail(err); !seen[s.path] && s.BodyOffset < len(s.text) {
			seen[s.path], subjects = true, append(subjects, s)
		}
	}
	for _, file := range files {
		if !file.Foreign {
			add(subject{Document: file.Document, path: file.Path, file: file})
		}
	}
	for _, skill := range skills {
		add(subject{Document: skill.Document, path: skill.Path, skill: skill})
	}
	return subjects
}

// markdownSubjects leaves out imported source and data files, where # and ` mean other things.
func markdownSubjects(p *lint.Pass) []subject {
	return slices.DeleteFunc(selectedSubjects(p), func(s subject) bool {
		return s.file != nil && s.file.ImportedBy != nil && !lint.IsMarkdown(s.path)
	})
}

func (s subject) body() string { return s.text[s.BodyOffset:] }

func lineNumber(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// inRanges reports whether one of the sorted ranges holds offset.
func inRanges(ranges []markdown.Range, offset int) bool {
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].End > offset })
	return i < len(ranges) && ranges[i].Contains(offset)
}

// isAnyOf reports whether word is one of the space-separated words.
func isAnyOf(word, words string) bool {
	for each := range strings.SplitSeq(words, " ") {
		if each == word {
			return true
		}
	}
	return false
}
