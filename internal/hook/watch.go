package hook

import (
	"maps"
	"slices"
	"strings"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/git"
	"rulekeeper/internal/ledger"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

const (
	maxFindings = 5
	// regrowth is by how many percent a fault has to grow before it is mentioned again.
	regrowth = 10
)

// change is what happened to one file since the hook last looked.
type change struct {
	named       bool // by the call, so the model made it
	joinedStart bool // it is new, or has lost its scope
	shrank      bool
}

// watch tells the model, and the user, what is now wrong with the files that have changed.
func (h *handler) watch() {
	project := h.worktree
	changes, startGrew := h.changes(project)
	if len(changes) == 0 {
		return
	}
	findings, err := checks.Changed(h.ctx, project.Project, project.Config, slices.Sorted(maps.Keys(changes)))
	h.fail(err)
	h.forgetResolved(project, changes, findings)
	findings = slices.DeleteFunc(findings, func(finding diag.Finding) bool {
		return !isNews(finding, changes[finding.Path], startGrew) || h.wasSaid(finding)
	})
	var own, brought []diag.Finding
	fromGit := h.broughtByGit(project, changes, findings)
	for _, finding := range findings {
		if fromGit(finding.Path) {
			brought = append(brought, finding)
		} else {
			own = append(own, finding)
		}
	}
	h.tellFindings(own)
	if len(brought) > 0 {
		h.reply.ToUser = append(h.reply.ToUser, "git brought in faulty instructions: "+summarise(h.project.Place, brought)+". Run `rulekeeper check`.")
	}
}

// changes gives the instruction files that differ from the last look, and the checked files that the call names.
func (h *handler) changes(project *workspace.Workspace) (changes map[string]change, startGrew bool) {
	last, known := h.ledger.Watches[project.Launch]
	changes = h.look(project.Project, last)
	for _, path := range h.call.targets() {
		real, _ := project.Resolve(path)
		found, differs := changes[real]
		if !differs {
			if !isChecked(project, path) {
				continue
			}
			found = change{joinedStart: h.event.Created(), shrank: h.event.Shrank() || h.call.editsInPlace(path)}
			if file := project.Find(path); file != nil && project == h.project {
				h.watchFolder(file.Base)
			}
		}
		found.named = true
		changes[real] = found
	}
	return changes, known && project.StartTokens() > last.StartTokens || !known && !h.event.Shrank()
}

// isChecked reports whether any check has an interest in a file.
func isChecked(project *workspace.Workspace, path string) bool {
	_, named := rules.HomeOf(path)
	return named || project.Find(path) != nil || project.SkillAt(path) != nil || checks.Guarded(project.Project, project.Config, path)
}

// isNews keeps back advice, and complaints about size when the change made things no worse.
func isNews(finding diag.Finding, change change, startGrew bool) bool {
	switch {
	case finding.Check == checks.BudgetStart:
		return startGrew && finding.Level > diag.Advice
	case finding.Level == diag.Advice:
		return finding.Check == checks.ScopeMissing && change.joinedStart
	}
	return finding.Size == 0 || !change.shrank
}

func saidKey(finding diag.Finding) (key, path string) {
	if finding.Check != checks.BudgetStart {
		path = finding.Path
	}
	return finding.Check + "\x00" + path + "\x00" + finding.Key, path
}

func (h *handler) wasSaid(finding diag.Finding) bool {
	key, _ := saidKey(finding)
	said, ok := h.context.Said[key]
	return ok && (finding.Size == 0 || finding.Size*100 < said.Size*(100+regrowth))
}

// forgetResolved lets a fault that was repaired be news when it comes back.
func (h *handler) forgetResolved(project *workspace.Workspace, changes map[string]change, findings []diag.Finding) {
	standing := map[string]bool{}
	for _, finding := range findings {
		key, _ := saidKey(finding)
		standing[key] = true
	}
	maps.DeleteFunc(h.context.Said, func(key string, said ledger.Said) bool {
		if strings.HasPrefix(key, checks.BudgetStart) {
			return project.StartTokens() <= project.Config.Budget.Start
		}
		_, changed := changes[said.Path]
		return changed && !standing[key]
	})
}

// broughtByGit tells the files that a pull or a checkout changed, in this call or in the user's own terminal.
func (h *handler) broughtByGit(project *workspace.Workspace, changes map[string]change, findings []diag.Finding) func(path string) bool {
	var unnamed []string
	for _, finding := range findings {
		if found, ok := changes[finding.Path]; ok && !found.named && project.InRepository(finding.Path) {
			unnamed = append(unnamed, finding.Path)
		}
	}
	if !h.call.GitBringsFiles {
		unnamed = git.CheckedOut(project.Checkout, unnamed)
	}
	return func(path string) bool { return slices.Contains(unnamed, path) }
}

func (h *handler) tellFindings(findings []diag.Finding) {
	if len(findings) == 0 {
		return
	}
	lines := []string{"rulekeeper checked the files that just changed:"}
	shown := findings[:min(len(findings), maxFindings)]
	dir := h.worktree.Launch // the model's shell may be elsewhere
	if cwd, _ := h.project.Resolve(h.event.Cwd); cwd == dir {
		dir = "."
	}
	for _, finding := range diag.WithLaunchDir(shown, dir) {
		key, path := saidKey(finding)
		h.context.Said[key] = ledger.Said{Path: path, Size: finding.Size}
		lines = append(lines, finding.Text(h.worktree.Show))
	}
	if len(findings) > len(shown) {
		lines = append(lines, "`rulekeeper check` lists the rest.")
	}
	if slices.ContainsFunc(shown, func(finding diag.Finding) bool { return finding.Size == 0 && finding.Level > diag.Advice }) {
		lines = append(lines, "Repair what your own change broke. If a fault was there before, or is someone else's, only tell the user.")
	}
	if slices.ContainsFunc(shown, func(finding diag.Finding) bool { return finding.Size > 0 }) {
		lines = append(lines, "Ask the user before you move any text. Do not delete rules or raise a budget.")
	}
	h.reply.ToModel = append(h.reply.ToModel, strings.Join(lines, "\n"))
	first := shown[0]
	first.Command = nil
	h.reply.ToUser = append(h.reply.ToUser, first.Text(h.project.Show)+andMore(len(findings)-1))
}
