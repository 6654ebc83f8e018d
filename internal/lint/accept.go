package lint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

const maxStoredKey = 100

// Acceptance is the baseline as Accept would have it.
type Acceptance struct {
	File baseline.File
	baseline.Tally
	Start    int            // The tokens that it pins for this launch folder.
	Findings []diag.Finding // The errors and warnings that it does not accept.
}

// Accept works out the baseline for today's start, errors and warnings. A first baseline takes them all.
func (r Runner) Accept(ctx context.Context, lister Lister, acceptNew bool) (Acceptance, error) {
	p := r.newListedPass(ctx, Options{Lister: lister})
	p.unpinned = acceptNew
	p.runSelected(Options{})
	old := cmp.Or(p.baseline(), &baseline.File{})
	isGone := func(folder string) bool {
		_, there := p.Resolve(filepath.Join(p.Root, folder))
		return there.Type == fsys.Missing
	}
	launch, _ := fsys.Within(p.Root, p.Launch)
	takesAll := acceptNew || p.baseline() == nil
	entries, tally := old.Findings.Update(p.entries(p.reports), takesAll, func(entry baseline.Entry) bool {
		return isGone(entry.From) || entry.From == launch && slices.Contains(p.ran.IDs(), entry.Check)
	})
	accepted := Acceptance{Tally: tally, Start: p.StartTokens()}
	if pinned, ok := p.PinnedStart(); ok {
		accepted.Start = min(accepted.Start, pinned)
	}
	accepted.File = baseline.File{Start: map[string]int{}, Findings: entries}
	maps.Copy(accepted.File.Start, old.Start)
	maps.DeleteFunc(accepted.File.Start, func(folder string, _ int) bool { return isGone(folder) })
	accepted.File.Start[launchPath(p.Project)] = accepted.Start
	if !takesAll {
		accepted.Findings = p.finish()
	}
	return accepted, p.err()
}

// PinnedStart returns the tokens that the baseline pins for a start in this launch folder.
func (p *Pass) PinnedStart() (tokens int, ok bool) {
	if stored := p.baseline(); stored != nil && !p.unpinned {
		tokens, ok = stored.Start[launchPath(p.Project)]
	}
	return tokens, ok
}

// launchPath returns the launch folder as a baseline writes it.
func launchPath(project *rules.Project) string {
	launch, _ := fsys.Within(project.Root, project.Launch)
	return cmp.Or(launch, ".") + "/"
}

// Accepts reports whether the baseline covers a finding of the running check.
func (p *Pass) Accepts(finding diag.Finding) bool {
	finding.Check = p.Check.ID
	return p.matchBaseline([]report{{Finding: finding}})[0].Covers(finding.Size)
}

// loadBaseline returns nil if there is no file or a damaged one, which accepts nothing.
func (p *Pass) loadBaseline() *baseline.File {
	path := baseline.Path(p.Root)
	real, entry := p.Resolve(path)
	if entry.Type == fsys.Missing {
		return nil
	}
	if !p.Trusted(real) {
		p.Fail(fmt.Errorf("%s: a link leads outside the repository, so the baseline is not read", p.Show(path)))
		return nil
	}
	text, err := p.Read(real)
	if err != nil {
		p.Fail(err)
		return nil
	}
	stored, err := baseline.Parse(text, p.Show(path))
	p.Fail(err)
	return stored
}

// matchBaseline returns each finding's entry, which it may have outgrown, or nil. Without findings it reads no file.
func (p *Pass) matchBaseline(findings []report) []*baseline.Entry {
	matches := make([]*baseline.Entry, len(findings))
	if len(findings) == 0 || p.baseline() == nil {
		return matches
	}
	for i, at := range p.baseline().Findings.Match(p.entries(findings)) {
		if at >= 0 {
			matches[i] = &p.baseline().Findings[at]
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
	case check.AboutStart:
		path = launchPath(project)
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

// BaselineChange returns the edit that stores a baseline, with the line endings and the encoding that its file has.
func BaselineChange(project *rules.Project, accepted baseline.File) (edit.Change, error) {
	file := baseline.Path(project.Root)
	if !project.Trusted(file) {
		return edit.Change{}, fmt.Errorf("%s: a link leads outside the repository, so it is not written", project.Show(file))
	}
	before, err := edit.Read(file)
	after := strings.ReplaceAll(string(accepted.Encode()), "\n", edit.LineEnding(fsys.Decode(string(before))))
	return edit.Change{Path: file, Before: before, After: fsys.EncodeLike(before, after)}, err
}
