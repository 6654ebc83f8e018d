package checks

import (
	"context"
	"errors"
	"path"
	"strings"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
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
	advice bool           // advice is asked for
	brief  bool           // the findings are only counted, so messages need no detail

	check     Check
	inClone   map[*rules.File]bool
	findings  []diag.Finding
	err       error
	outlines  map[string]*markdown.Document
	repoFiles []string
	matchable *rules.FileList
	explained map[absence]bool

	hurried      bool    // the hook runs it
	listing      Listing // nil when hurried
	ran          []string
	sharedStart  []*rules.File // once a check has needed them, largest first
	suppressions map[string][]*suppression
	baseline     baseline.Baseline
	baselineRead bool
}

// report adds a finding of the current check, at the check's level unless it names a lower one.
func (p *pass) report(finding diag.Finding) {
	finding.Check, finding.Line = p.check.ID, max(finding.Line, 1)
	if finding.Level == diag.Off || finding.Level > p.check.Level {
		finding.Level = p.check.Level
	}
	p.findings = append(p.findings, finding)
}

// absence is a line's mention of a file that is not there.
type absence struct {
	path, name string
	line       int
}

func absenceIn(finding diag.Finding) absence {
	return absence{finding.Path, path.Base(strings.TrimPrefix(finding.Key, "@")), finding.Line}
}

// reportAbsent reports a finding whose Key names a missing file, on which stale-path then has nothing to add.
func (p *pass) reportAbsent(finding diag.Finding) {
	p.explained[absenceIn(finding)] = true
	p.report(finding)
}

func (p *pass) fail(err error) { p.err = errors.Join(p.err, err) }
