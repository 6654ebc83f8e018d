package checks

import (
	"context"
	"slices"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/rules"
)

// Repair is the change that removes faults from one rule's header.
type Repair struct {
	edit.Change
	Faults []headers.Fault
}

// Repairs gives the repairs for the files that Run would cover. It leaves alone what is suppressed or turned off.
func Repairs(ctx context.Context, project *rules.Project, settings config.Config, options Options) ([]Repair, error) {
	p := surveyHeaders(ctx, project, settings, options)
	var repairs []Repair
	for _, file := range p.files {
		wanted := func(effect headers.Effect) bool {
			return slices.Contains(p.ran, checkFor(effect)) && !p.suppressed(diag.Finding{Check: checkFor(effect), Path: file.Path})
		}
		faults := slices.DeleteFunc(slices.Clone(headers.Faults(p.Project, file)), func(fault headers.Fault) bool { return !fault.Fixable || !wanted(fault.Effect) })
		if len(faults) == 0 {
			continue
		}
		before, err := p.Read(file.Path)
		p.fail(err)
		if after := headers.Repair(p.Project, file, before, wanted); after != before {
			repairs = append(repairs, Repair{edit.Change{Path: file.Path, Before: []byte(before), After: []byte(after)}, faults})
		}
	}
	return repairs, p.err
}

// HeaderFindings is Run for the checks that Repairs works for.
func HeaderFindings(ctx context.Context, project *rules.Project, settings config.Config, options Options) ([]diag.Finding, error) {
	p := surveyHeaders(ctx, project, settings, options)
	p.dropAccepted()
	return p.findings, p.err
}

func surveyHeaders(ctx context.Context, project *rules.Project, settings config.Config, options Options) *pass {
	p := newPass(ctx, project, settings)
	p.coverAll(options)
	p.run(func(check Check) bool {
		return check.ID == scopeIgnored || check.ID == scopeNever || check.ID == globUnquoted
	})
	return p
}
