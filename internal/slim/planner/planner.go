// Package planner proposes a place for every piece of a project's instructions, and tests that orders stay in reach.
package planner

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"rulekeeper/internal/cost"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/evidence"
)

// longestRule keeps a rule under the 40,000 characters at which the host cuts it. It is in tokens.
const longestRule = 8000

// minRun is the fewest tokens that are worth slimming a project again.
const minRun = 500

// planner plans the files of one base folder.
type planner struct {
	files      []*file
	repository *evidence.Repository
	recipes    []evidence.Recipe
	maxRule    int // in tokens
	everyday   int // the tokens of everyday commands that stay
}

// projectSources returns the project's own start files, and the scoped rules that are over their budget and often load.
func projectSources(editor *slim.Editor, tasks []cost.Task) []*slim.Source {
	var sources []*slim.Source
	for _, loaded := range editor.Files() {
		// The user's own files are planned only from their own folder, never in passing.
		isOwn := loaded.Owner == rules.Team || loaded.Owner == rules.User && editor.Launch == editor.ConfigDir
		isText := loaded.Kind != rules.Memory && filepath.Ext(loaded.Path) == ".md"
		if !isOwn || !isText || !loaded.AtStart && !isCostly(editor, loaded, tasks) {
			continue
		}
		// A file that cannot be edited, such as one outside the project, is left out of the plan.
		if source, err := editor.Open(loaded.Name); err == nil && !source.IsVendored() {
			sources = slim.AppendNew(sources, source)
		}
	}
	return sources
}

func isCostly(editor *slim.Editor, rule *rules.File, tasks []cost.Task) bool {
	const often = 0.1
	// A rule that is just over, as one that slimming made may be by its headings, gains little.
	if rule.Tokens <= editor.Config.Budget.File*5/4 {
		return false
	}
	loads := 0.0
	for _, task := range tasks {
		if slices.ContainsFunc(task, coverage(rule, "")) {
			loads++
		}
	}
	return loads >= often*float64(len(tasks))
}

// coverage returns the test of whether a rule loads for a file, which is named relative to a folder or in full.
func coverage(rule *rules.File, folder string) func(name string) bool {
	return func(name string) bool {
		_, ok := rule.Covers(filepath.Join(folder, name))
		return ok
	}
}

// makePlan returns the plan for some files. Alternatives are switched on until they take shed tokens from the start.
func makePlan(ctx context.Context, sources []*slim.Source, request Request, shed int) (*Plan, error) {
	w := writer{taken: map[string]bool{}}
	for files := readFiles(sources); len(files) > 0; {
		first := files[0]
		p := &planner{maxRule: min(first.Config.Budget.File, longestRule)}
		p.files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.Base != first.Base })
		files = slices.DeleteFunc(files, func(f *file) bool { return f.Base == first.Base })
		if err := p.search(ctx, request); err != nil {
			return nil, err
		}
		w.add(p, p.place())
	}
	return w.finish(shed), nil
}

// search finds where in the repository the names of the files occur.
func (p *planner) search(ctx context.Context, request Request) error {
	first := p.files[0]
	tasks := make([][]string, len(request.Tasks))
	for i, task := range request.Tasks {
		for _, path := range task {
			if name, ok := fsys.Within(first.Base, path); ok {
				tasks[i] = append(tasks[i], name)
			}
		}
	}
	var names []string
	for _, f := range p.files {
		names = append(names, f.unitAt(f.root).clues().Names...)
	}
	p.recipes = evidence.Recipes(first.neighbour("Makefile"), first.neighbour("package.json"))
	p.repository = evidence.NewRepository(first.BaseFiles, tasks)
	for _, f := range p.files {
		f.repository = p.repository
	}
	return p.repository.Search(ctx, os.DirFS(first.Base), names, request.Progress)
}

// place returns the groups of all that can move. What is left is judged afresh, as a second run would, until
// nothing more moves.
func (p *planner) place() []*group {
	var groups []*group
	for {
		pieces := p.divideAll()
		groups = p.gather(groups, pieces)
		if !slices.ContainsFunc(pieces, func(next piece) bool { return next.blocks[0].moved }) {
			return p.withoutRemnants(groups)
		}
	}
}

// withoutRemnants drops all groups if they are small together and the project has a written map, as it has after
// slimming. What a run leaves reads a little differently, so a second one would find a crumb here and there.
func (p *planner) withoutRemnants(groups []*group) []*group {
	hasMap := slices.ContainsFunc(p.files, func(f *file) bool {
		_, isWritten := rulemap.WrittenSpan(f.doc.Document)
		return isWritten
	})
	total := 0
	for _, g := range groups {
		total += g.tokens
	}
	// A text that gives its own scope is no crumb.
	givesScope := func(g *group) bool {
		return g.pieces[0].isBroken || g.tokens >= minRule && len(p.subject(g.pieces[0].unit).areas) > 0
	}
	if !hasMap || total >= minRun || slices.ContainsFunc(groups, givesScope) {
		return groups
	}
	for _, g := range groups {
		for _, member := range g.pieces {
			member.stay(staysLittle)
			for _, block := range member.blocks {
				block.moved = false
			}
		}
	}
	return nil
}

// divideAll returns the pieces of what is left of all files. The main files take turns, since they share the room for
// everyday commands.
func (p *planner) divideAll() []piece {
	p.everyday = 0
	batches := [][]int{nil}
	for i, f := range p.files {
		if f.isMain {
			batches[0] = append(batches[0], i)
		} else {
			batches = append(batches, []int{i})
		}
	}
	pieces := make([][]piece, len(p.files))
	parallel.Each(batches, func(batch []int) {
		for _, i := range batch {
			left := p.files[i].unitAt(p.files[i].root)
			left.isOverlarge = left.tokens > 2*p.maxRule
			pieces[i] = p.divide(left, place{})
		}
	})
	return slices.Concat(pieces...)
}
