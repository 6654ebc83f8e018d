package lint

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/rules"
)

// Pass is what a check is given: the project, the files to report on, and a place for its findings.
// Checks may run at the same time, each on a copy.
type Pass struct {
	*rules.Project
	Context  context.Context
	Config   *config.Config
	Selected *Selection
	Checks   List       // Every check that there is.
	Check    *Check     // The one that is running, at its configured level.
	Lowest   diag.Level // Findings below this level are dropped, so a check need not work them out.

	reports  []report
	ran      List
	known    rules.Set
	unpinned bool
	failure  *atomic.Pointer[error]

	// These are worked out when first asked for. The hook has no lister.
	lister       Lister
	fileList     func() *rules.FileList
	shared       func() *rules.Project
	baseline     func() *baseline.File
	suppressions map[string][]*Suppression
}

// report is a finding, and what is still to be worked out about it.
type report struct {
	diag.Finding
	describe func(*diag.Finding)
}

// Report adds a finding, at the check's level unless it names a lower one.
func (p *Pass) Report(finding diag.Finding) { p.ReportLazily(finding, nil) }

// ReportLazily is Report for a finding whose wording takes time. describe may set all but its Level, Path, Key and
// Size, and is called only if someone will read the result.
func (p *Pass) ReportLazily(finding diag.Finding, describe func(*diag.Finding)) {
	finding.Check = p.Check.ID
	if finding.Level == diag.Off || finding.Level > p.Check.Level {
		finding.Level = p.Check.Level
	}
	finding.Line = max(finding.Line, 1)
	p.reports = append(p.reports, report{Finding: finding, describe: describe})
}

// Fail records why the run is incomplete. It ignores nil.
func (p *Pass) Fail(err error) {
	if err != nil {
		p.failure.CompareAndSwap(nil, &err)
	}
}

// Failed reports whether something that a check asked for could not be had.
func (p *Pass) Failed() bool { return p.err() != nil }

func (p *Pass) err() error { return *cmp.Or(p.failure.Load(), new(error)) }

// Argument returns an absolute path as an argument of a finding's Command, which must not take it for a flag.
func (p *Pass) Argument(path string) string {
	shown := p.Show(path)
	if strings.HasPrefix(shown, "-") {
		return "./" + shown
	}
	return shown
}
