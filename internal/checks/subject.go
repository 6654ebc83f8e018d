package checks

import (
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

// markdownSubjects lists what the run reports on, less imported source and data files, where # and ` mean other things.
func markdownSubjects(p *lint.Pass) []lint.Subject {
	return slices.DeleteFunc(slices.Clone(p.Selected.All), func(s lint.Subject) bool {
		return s.File != nil && s.File.ImportedBy != nil && !lint.IsMarkdown(s.Path)
	})
}

// ownSubjects keeps those of markdownSubjects that speak of this repository.
func ownSubjects(p *lint.Pass) []lint.Subject {
	return slices.DeleteFunc(markdownSubjects(p), func(s lint.Subject) bool {
		return !fsys.Holds(p.Root, s.Path) || s.File != nil && (s.File.Owner != rules.Team || isSample(p, s.File))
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
