// Package watch finds the instruction files that have changed, and says which faults that made new or worse.
package watch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

const (
	regrowth = 10               // by how many percent a fault has to grow before it is told again
	longest  = 10 * time.Minute // that the host lets a command run
)

// Watch is a snapshot at work on its project.
type Watch struct {
	*Snapshot
	Project *workspace.Workspace
	Folder  cache.Folder
	Agent   string // the context that the event is from
	Now     time.Time
}

// Call is what a finished tool call tells about its changes.
type Call struct {
	Targets     []Target
	Began       time.Time // at the earliest
	ReadOnly    bool
	ByGit       bool // git replaced files of the working tree
	AmongOthers bool // other contexts may be running calls of their own
}

// Target is a file that a call names as changed.
type Target struct {
	Path    string
	Before  string // its earlier text, where the host reports it
	InPlace bool   // a script ran over it, which is taken to have shrunk it if its earlier text is not known
}

// News is the faults that are new or worse, worst first.
type News struct {
	Own     []diag.Finding
	Others  []diag.Finding // by a pull, a checkout or the user's own editor
	Changed []string       // the files that have, faulty or not
}

// change is what happened to one file since the last look.
type change struct {
	Target
	named   bool   // by the call
	edited  bool   // its text has changed, not only how it loads
	isNew   bool   // to the watched files
	text    span   // before
	oldPath string // if it was renamed
}

// Expect keeps the texts of the files that a call is about to change, and leaves their changes to its context.
func (w Watch) Expect(targets []Target) {
	archive := w.archive()
	defer archive.close()
	for _, target := range targets {
		if real, _ := w.Project.Resolve(target.Path); w.isChecked(target.Path) && w.Project.Trusted(real) {
			expected := expectation{agent: w.Agent, since: w.Now.Unix()}
			if text, err := w.Project.Read(real); err == nil {
				expected.text = archive.put(text)
			}
			w.expected[real] = expected
		}
	}
}

// Look compares the findings on the changed files with those on their earlier texts. The news holds even with an error.
func (w Watch) Look(ctx context.Context, call Call) (News, error) {
	changes, accept := w.changes(call.Targets)
	maps.DeleteFunc(w.expected, func(_ string, e expectation) bool {
		return e.agent == w.Agent || w.Now.Sub(time.Unix(e.since, 0)) > longest
	})
	own, waiting := w.attribute(changes, call)
	news := News{Changed: slices.Sorted(maps.Keys(changes))}
	if !own && waiting {
		return news, nil
	}
	accept()
	findings, err := w.newOrWorse(ctx, changes)
	byOthers := w.byOthers(changes, call, findings)
	for _, finding := range findings {
		if !own || slices.Contains(byOthers, finding.Path) {
			news.Others = append(news.Others, finding)
		} else {
			news.Own = append(news.Own, finding)
		}
		w.sizes[keyOf(finding)] = finding.Size
	}
	return news, err
}

// byOthers picks the files of some findings that git changed, or that were edited before the call began.
// A file that only loads in another way since the call is neither.
func (w Watch) byOthers(changes map[string]change, call Call, findings []diag.Finding) []string {
	var others, written []string
	for _, finding := range findings {
		found, ok := changes[finding.Path]
		isRecent := !modified(finding.Path).Before(call.Began)
		switch {
		case !ok || found.named:
		case call.ByGit || found.edited && !isRecent:
			others = append(others, finding.Path)
		case isRecent && w.Project.InRepository(finding.Path):
			written = append(written, finding.Path)
		}
	}
	return append(others, git.CheckedOut(w.Project.Checkout, written)...)
}

// changes returns the files that differ from the last look or that the call names, and a function that records them.
func (w Watch) changes(targets []Target) (changes map[string]change, accept func()) {
	changes = map[string]change{}
	watched, version := w.watched()
	files := w.files
	if version != w.version {
		before := w.states()
		now := w.statesOf(watched, before)
		files = cache.Encode(now.fields)
		if w.Taken() {
			changes = differences(before, now)
		}
	}
	var folders []string
	for _, target := range targets {
		real, entry := w.Project.Resolve(target.Path)
		if entry.Type == fsys.Missing && (fsys.Disk{}).Stat(target.Path).Type == fsys.Link {
			real = target.Path // The fault is in the link.
		}
		found, differs := changes[real]
		isTarget := func(file *rules.File) bool { return file.Path == real && w.Taken() }
		if !differs && (!w.isChecked(target.Path) || slices.ContainsFunc(watched.Files, isTarget)) {
			continue
		}
		found.Target = target
		found.named = true
		found.text = cmp.Or(found.text, w.expected[real].text)
		changes[real] = found
		if file := w.Project.Find(target.Path); file != nil {
			folders = append(folders, file.Base)
		}
	}
	return changes, func() {
		w.version = version
		w.files = files
		for _, dir := range folders {
			w.Follow(dir)
		}
	}
}

func differences(before, now fileStates) map[string]change {
	changes := map[string]change{}
	removed := map[uint64]string{}
	for path, old := range before {
		state, exists := now[path]
		if !exists {
			removed[old.hash] = path
		}
		if !exists || state != old {
			changes[path] = change{edited: exists && state.hash != old.hash, text: old.text}
		}
	}
	for path, state := range now {
		if _, existed := before[path]; !existed {
			changes[path] = change{isNew: true, oldPath: removed[state.hash]}
		}
	}
	return changes
}

func (w Watch) isChecked(path string) bool {
	_, named := rules.HomeOf(path)
	return named || checks.Concerns(w.Project.Project, w.Project.Config, path)
}

// attribute reports whether the call made any of the changes, and whether a call that is still running may have.
func (w Watch) attribute(changes map[string]change, call Call) (own, waiting bool) {
	for path, found := range changes {
		_, claimed := w.expected[path]
		at := modified(path)
		own = own || found.named || !claimed && !call.ReadOnly && !at.Before(call.Began)
		waiting = waiting || claimed || call.AmongOthers && w.Now.Sub(at) < longest
	}
	return own, waiting
}

// modified returns when a file was written or, if it is gone, its folder was.
func modified(path string) time.Time {
	for _, nearest := range slices.Backward(fsys.Ancestors(path)) {
		if entry := (fsys.Disk{}).Stat(nearest); entry.Type != fsys.Missing {
			return time.Unix(0, entry.Changed)
		}
	}
	return time.Time{}
}

func (w Watch) newOrWorse(ctx context.Context, changes map[string]change) ([]diag.Finding, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	paths := slices.Sorted(maps.Keys(changes))
	for path, found := range changes {
		if found.text == (span{}) && found.Before == "" {
			paths = append(paths, checks.Affected(ctx, w.Project.Project, path)...)
		}
	}
	runner := checks.On(w.Project.Project, w.Project.Config)
	findings, err := runner.Changed(ctx, paths)
	if len(findings) == 0 {
		return nil, err
	}
	hasFound := func(id string) bool {
		return slices.ContainsFunc(findings, func(finding diag.Finding) bool { return finding.Check == id })
	}
	runner.Checks = slices.DeleteFunc(slices.Clone(runner.Checks), func(check *lint.Check) bool {
		return !hasFound(check.ID) && !hasFound(checks.Suppression) // Whether one is used hangs on all the others.
	})
	earlier := map[string]diag.Finding{}
	texts, absent := w.earlierTexts(changes)
	// A fault in loading or checking the earlier files only means that more is told.
	if before, loadErr := w.Project.With(texts, absent...); loadErr == nil {
		runner.Project = before
		old, _ := runner.Changed(ctx, paths)
		for _, finding := range old {
			earlier[w.afterRenames(keyOf(finding), changes)] = finding
		}
	}
	findings = slices.DeleteFunc(findings, func(finding diag.Finding) bool {
		old, existed := earlier[keyOf(finding)]
		if !existed {
			_, wasTold := w.sizes[keyOf(finding)]
			isUnknown := changes[finding.Path].InPlace && slices.Contains(absent, finding.Path)
			return isUnknown && (finding.Size > 0 || wasTold)
		}
		if w.sizes[keyOf(finding)] > old.Size { // It has shrunk since it was told.
			w.sizes[keyOf(finding)] = old.Size
		}
		grew := finding.Size > old.Size && finding.Size*100 >= w.sizes[keyOf(finding)]*(100+regrowth)
		return !grew && finding.Level <= old.Level
	})
	return diag.Fold(findings, w.Project.Show), err
}

// earlierTexts takes a file whose earlier text is not known for a new one.
func (w Watch) earlierTexts(changes map[string]change) (texts map[string]string, absent []string) {
	archive := w.archive()
	defer archive.close()
	texts = map[string]string{}
	for path, found := range changes {
		text, known := archive.get(found.text)
		switch {
		case known:
			texts[path] = text
		case found.Before != "":
			texts[path] = found.Before
		case found.edited || found.isNew || found.named:
			absent = append(absent, path)
		}
	}
	return texts, absent
}

// afterRenames lets a renamed file keep its old faults.
func (w Watch) afterRenames(key string, changes map[string]change) string {
	for path, found := range changes {
		if found.oldPath != "" {
			key = strings.ReplaceAll(key, w.Project.Show(found.oldPath), w.Project.Show(path))
		}
	}
	return key
}

// keyOf identifies a finding, whatever its line. The start's size may be reported on any start file.
// A header that fails for another cause is news, or a failed repair would look like a success.
func keyOf(finding diag.Finding) string {
	if check, _ := checks.All().Find(finding.Check); check.AboutStart {
		return finding.Check
	}
	return finding.Check + "\x00" + finding.Path + "\x00" + finding.Key + finding.Cause
}
