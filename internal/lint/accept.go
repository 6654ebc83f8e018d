package lint

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

const maxStoredKey = 100

// Acceptance is the baseline as Accept would have it.
type Acceptance struct {
	baseline.Update
	Findings []diag.Finding // The errors and warnings that it does not accept.
}

// Accept works out the baseline for today's errors and warnings. A first baseline takes them all.
func (r Runner) Accept(ctx context.Context, lister Lister, acceptNew bool) (Acceptance, error) {
	p := r.survey(ctx, Options{Lister: lister})
	old := p.baseline()
	launch, _ := fsys.Within(p.Root, p.Launch)
	update := old.Update(p.entries(p.reports), acceptNew || old == nil, func(entry baseline.Entry) bool {
		_, there := p.Resolve(filepath.Join(p.Root, entry.From))
		return there.Type == fsys.Missing || entry.From == launch && slices.Contains(p.ran.IDs(), entry.Check)
	})
	accepted := Acceptance{Update: update}
	if update.Refused > 0 {
		accepted.Findings = p.finish()
	}
	return accepted, p.err()
}

// Accepts reports whether the baseline covers a finding of the running check.
func (p *Pass) Accepts(finding diag.Finding) bool {
	finding.Check = p.Check.ID
	return p.matchBaseline([]report{{Finding: finding}})[0].Covers(finding.Size)
}

// loadBaseline returns nil for a damaged file, which accepts nothing.
func (p *Pass) loadBaseline() baseline.Baseline {
	path := baseline.Path(p.Root)
	accepted, err := baseline.Load(path, p.Show(path))
	p.Fail(err)
	return accepted
}

// matchBaseline returns each finding's entry, which it may have outgrown, or nil. Without findings it reads no file.
func (p *Pass) matchBaseline(findings []report) []*baseline.Entry {
	matches := make([]*baseline.Entry, len(findings))
	if len(findings) == 0 || len(p.baseline()) == 0 {
		return matches
	}
	for i, at := range p.baseline().Match(p.entries(findings)) {
		if at >= 0 {
			matches[i] = &p.baseline()[at]
		}
	}
	return matches
}

func (p *Pass) entries(findings []report) []baseline.Entry {
	entries := make([]baseline.Entry, len(findings))
	for i, finding := range findings {
		entries[i] = p.Checks.Entry(p.Project, finding.Finding)
	}
	return entries
}

// Entry returns what identifies a finding in every clone, whatever its line.
func (l List) Entry(project *rules.Project, finding diag.Finding) baseline.Entry {
	launch, _ := fsys.Within(project.Root, project.Launch)
	path, inside := fsys.Within(project.Root, finding.Path)
	check, _ := l.Find(finding.Check)
	switch {
	case check.AboutStart && launch == "":
		path = baseline.Top
	case check.AboutStart:
		path = launch + "/"
	case !inside:
		path = finding.Path
	}
	// A key may quote a file, and a clone on Windows has other line endings.
	key := strings.Join(strings.Fields(finding.Key), " ")
	if len(key) > maxStoredKey {
		key = fmt.Sprintf("%s %x", display.Shorten(key, maxStoredKey/2), xxhash.Sum64String(key))
	}
	storable := func(text string) string { return strings.ToValidUTF8(text, "\ufffd") }
	return baseline.Entry{
		Check: finding.Check, Path: storable(path), Key: storable(key), Size: finding.Size, From: storable(launch),
	}
}
