// Package watch finds the instruction files that a call has changed, and says what is now wrong with them.
package watch

import (
	"context"
	"maps"
	"slices"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/git"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// regrowth is by how many percent a fault has to grow before it is reported again.
const regrowth = 10

// Call is what a finished tool call tells about its changes.
type Call struct {
	Targets []Target
	ByGit   bool // git replaced files of the working tree
}

// Target is a file that a call names as changed. The rest stands in for the last look, where that lacks the file.
type Target struct {
	Path    string
	Created bool
	Shrank  bool
}

// News is the findings that are worth telling, worst first.
type News struct {
	Own     []diag.Finding
	Brought []diag.Finding // by a pull or a checkout, in the call or in the user's own terminal
}

// reported is a finding that has been told, and how large the fault then was.
type reported struct {
	path string
	size int
}

// Look checks the files that differ from the last look, and those that the call names.
// The news holds even with an error.
func (s *Snapshot) Look(ctx context.Context, project *workspace.Workspace, call Call) (News, error) {
	startGrew := project.StartTokens() > s.startTokens
	if !s.Taken() {
		startGrew = !slices.ContainsFunc(call.Targets, func(target Target) bool { return target.Shrank })
	}
	changes := s.update(project.Project)
	s.addTargets(changes, project, call.Targets)
	if len(changes) == 0 {
		return News{}, nil
	}
	findings, err := checks.On(project.Project, project.Config).Changed(ctx, slices.Sorted(maps.Keys(changes)))
	s.forgetResolved(project, changes, findings)
	findings = slices.DeleteFunc(findings, func(finding diag.Finding) bool {
		return !isNews(finding, changes[finding.Path], startGrew) || s.wasReported(finding)
	})
	var unnamed []string
	for _, finding := range findings {
		if found, ok := changes[finding.Path]; ok && !found.named && project.InRepository(finding.Path) {
			unnamed = append(unnamed, finding.Path)
		}
	}
	if !call.ByGit {
		unnamed = git.CheckedOut(project.Checkout, unnamed)
	}
	var news News
	for _, finding := range findings {
		if slices.Contains(unnamed, finding.Path) {
			news.Brought = append(news.Brought, finding)
		} else {
			news.Own = append(news.Own, finding)
		}
	}
	for _, finding := range news.shown() {
		s.reported[keyOf(finding)] = reported{path: finding.Path, size: finding.Size}
	}
	return news, err
}

// addTargets adds the files that the call names and that a check has an interest in.
func (s *Snapshot) addTargets(changes map[string]change, project *workspace.Workspace, targets []Target) {
	for _, target := range targets {
		real, _ := project.Resolve(target.Path)
		found, differs := changes[real]
		if !differs {
			if !isChecked(project, target.Path) {
				continue
			}
			found = change{joinedStart: target.Created, shrank: target.Shrank}
			if file := project.Find(target.Path); file != nil {
				s.Follow(project.Project, file.Base)
			}
		}
		found.named = true
		changes[real] = found
	}
}

func isChecked(project *workspace.Workspace, path string) bool {
	_, named := rules.HomeOf(path)
	return named || project.Find(path) != nil || project.SkillAt(path) != nil ||
		checks.Guarded(project.Project, project.Config, path)
}

// isNews keeps back advice on an old rule, and complaints about size when the change made things no worse.
func isNews(finding diag.Finding, change change, startGrew bool) bool {
	switch {
	case finding.Check == checks.BudgetStart:
		return startGrew && finding.Level > diag.Advice
	case finding.Level == diag.Advice:
		return change.joinedStart
	}
	return finding.Size == 0 || !change.shrank
}

// keyOf identifies a finding, whatever its line. The start's size may be reported on any start file.
func keyOf(finding diag.Finding) string {
	if finding.Check == checks.BudgetStart {
		return finding.Check
	}
	return finding.Check + "\x00" + finding.Path + "\x00" + finding.Key
}

func (s *Snapshot) wasReported(finding diag.Finding) bool {
	last, ok := s.reported[keyOf(finding)]
	return ok && (finding.Size == 0 || finding.Size*100 < last.size*(100+regrowth))
}

// forgetResolved lets a fault that was repaired be news when it comes back.
func (s *Snapshot) forgetResolved(project *workspace.Workspace, changes map[string]change, findings []diag.Finding) {
	standing := map[string]bool{checks.BudgetStart: project.StartTokens() > project.Config.Budget.Start}
	for _, finding := range findings {
		standing[keyOf(finding)] = true
	}
	kept := map[string]reported{}
	for key, last := range s.reported {
		_, changed := changes[last.path]
		if standing[key] || !changed && key != checks.BudgetStart {
			kept[key] = last
		}
	}
	s.reported = kept
}
