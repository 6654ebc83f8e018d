package checks

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/config"
	"rulekeeper/internal/markdown"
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

	hurried      bool    // the hook runs it
	listing      Listing // nil when hurried
	ran          []string
	sharedStart  []*rules.File // once a check has needed them, largest first
	suppressions map[string][]*suppression
	baseline     baseline.Baseline
	baselineRead bool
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

// outlineAhead parses on every core the large files, whose outlines the checks of size will ask for.
func (p *pass) outlineAhead() {
	var group errgroup.Group
	var lock sync.Mutex
	group.SetLimit(runtime.GOMAXPROCS(0))
	parse := func(path string, document *rules.Document) {
		if text, err := p.Read(path); err == nil {
			group.Go(func() error {
				outline := markdown.Parse(text, min(document.BodyOffset, len(text)))
				lock.Lock()
				defer lock.Unlock()
				p.outlines[path] = outline
				return nil
			})
		}
	}
	for _, file := range p.files {
		if p.mayHoldRecord(file) {
			parse(file.Path, file.Document)
		}
	}
	for _, skill := range p.skills {
		if skill.Tokens > p.config.Budget.Skill {
			parse(skill.Path, skill.Document)
		}
	}
	_ = group.Wait()
}
