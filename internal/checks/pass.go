package checks

import (
	"context"
	"errors"

	"rulekeeper/internal/config"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/repo"
	"rulekeeper/internal/rules"
)

// pass is what one run of the checks looks at. What costs time is worked out when a check first asks for it.
type pass struct {
	*rules.Project
	ctx    context.Context
	config config.Config

	files  []*rules.File  // the instruction files to report on
	skills []*rules.Skill // likewise the skills, commands and agents
	only   []string       // the resolved paths that the run is confined to; nil for the whole project
	brief  bool           // the findings are only counted, so messages need no detail

	check     Check
	findings  []Finding
	err       error
	outlines  map[string]*markdown.Document
	repoFiles []string
}

// report adds a finding of the current check, at the check's level unless it names a lower one.
func (p *pass) report(finding Finding) {
	finding.Check, finding.Line = p.check.ID, max(finding.Line, 1)
	if finding.Level == config.Off || finding.Level > p.check.Level {
		finding.Level = p.check.Level
	}
	p.findings = append(p.findings, finding)
}

func (p *pass) fail(err error) { p.err = errors.Join(p.err, err) }

// outline gives the Markdown structure of a file. One that cannot be read is empty.
func (p *pass) outline(path string, document *rules.Document) *markdown.Document {
	if p.outlines[path] == nil {
		text, err := p.Read(path)
		p.fail(err)
		p.outlines[path] = markdown.Parse(text, min(document.BodyOffset, len(text)))
	}
	return p.outlines[path]
}

// repository lists the repository's files, relative to Root. Only a check that walks may call it.
func (p *pass) repository() []string {
	if p.repoFiles == nil {
		files, err := repo.Files(p.ctx, p.Checkout)
		p.fail(err)
		p.repoFiles = append([]string{}, files...)
	}
	return p.repoFiles
}

// shared keeps the files that count for budgets. It may run git, so ask only when the answer matters.
func (p *pass) shared(files []*rules.File) []*rules.File {
	files, err := repo.Shared(p.ctx, p.Project, files)
	p.fail(err)
	return files
}
