package checks

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

const maxStoredKey = 100

// Acceptance is the baseline as Accept would have it.
type Acceptance struct {
	baseline.Update
	Findings []diag.Finding // the errors and warnings that it does not accept
}

// Accept works out the baseline for today's errors and warnings. A first baseline takes them all.
func Accept(ctx context.Context, project *rules.Project, settings config.Config, listing Listing, acceptNew bool) (Acceptance, error) {
	p := newPass(ctx, project, settings)
	p.survey(Options{Listing: listing})
	old := p.accepted()
	launch, _ := fsys.Within(p.Root, p.Launch)
	update := old.Update(p.entries(p.findings), acceptNew || old == nil, func(entry baseline.Entry) bool {
		_, there := p.Resolve(filepath.Join(p.Root, entry.From))
		return there.Type == fsys.Missing || entry.From == launch && slices.Contains(p.ran, entry.Check)
	})
	p.dropAccepted()
	if update.Refused == 0 {
		p.findings = nil
	}
	return Acceptance{update, p.findings}, p.err
}

// accepted reads the baseline once. A damaged one accepts nothing.
func (p *pass) accepted() baseline.Baseline {
	if !p.baselineRead {
		path := baseline.Path(p.Root)
		accepted, err := baseline.Load(path, p.Show(path), IDs())
		p.fail(err)
		p.baseline, p.baselineRead = accepted, true
	}
	return p.baseline
}

// dropAccepted drops the findings that the baseline covers. The hook reads no baseline unless there is a finding.
func (p *pass) dropAccepted() {
	if p.hurried && len(p.findings) == 0 || len(p.accepted()) == 0 {
		return
	}
	var kept []diag.Finding
	for i, match := range p.baseline.Match(p.entries(p.findings)) {
		finding := p.findings[i]
		if match >= 0 {
			if p.baseline[match].Covers(finding.Size) {
				continue
			}
			finding.Message += fmt.Sprintf(" It has grown from the baseline's %s to %s.",
				display.Number(p.baseline[match].Size), display.Number(finding.Size))
		}
		kept = append(kept, finding)
	}
	p.findings = kept
}

// settled reports whether the hook would drop this finding of the current check, so that its details are not worth their time.
func (p *pass) settled(finding diag.Finding) bool {
	if !p.hurried {
		return false
	}
	finding.Check = p.check.ID
	match := p.accepted().Match(p.entries([]diag.Finding{finding}))[0]
	return match >= 0 && p.baseline[match].Covers(finding.Size)
}

func (p *pass) entries(findings []diag.Finding) []baseline.Entry {
	entries := make([]baseline.Entry, len(findings))
	for i, finding := range findings {
		entries[i] = Entry(p.Project, finding)
	}
	return entries
}

// Entry gives what identifies a finding in every clone, whatever its line.
func Entry(project *rules.Project, f diag.Finding) baseline.Entry {
	launch, _ := fsys.Within(project.Root, project.Launch)
	path, inside := fsys.Within(project.Root, f.Path)
	switch {
	case concernsStart(f.Check) && launch == "":
		path = baseline.Top
	case concernsStart(f.Check):
		path = launch + "/"
	case !inside:
		path = f.Path
	}
	// A key may quote a file, and a clone on Windows has other line endings.
	key := strings.Join(strings.Fields(f.Key), " ")
	if len(key) > maxStoredKey {
		key = fmt.Sprintf("%s %x", display.Shorten(key, maxStoredKey/2), xxhash.Sum64String(key))
	}
	storable := func(text string) string { return strings.ToValidUTF8(text, "\ufffd") }
	return baseline.Entry{Check: f.Check, Path: storable(path), Key: storable(key), Size: f.Size, From: storable(launch)}
}
