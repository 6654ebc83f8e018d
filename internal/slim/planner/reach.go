package planner

import (
	"slices"
	"sort"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/rules/trigger"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/evidence"
)

// Order is a sentence that says what must or must never be done, and that a plan takes out of reach.
type Order struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
	To   string `json:"to"`
	Why  string `json:"why"`
}

// Unreached returns the orders that would not arrive before the deed, the first of each block. after is the
// project as the plan leaves it.
func (p *Plan) Unreached(editor *slim.Editor, after *rules.Project) ([]Order, error) {
	var unreached []Order
	files := map[*slim.Source]*file{}
	repositories := map[string]*evidence.Repository{}
	for _, f := range p.read {
		files[f.Source] = f
		repositories[f.Base] = f.repository
	}
	for _, move := range p.Moves {
		to := after.Find(after.Abs(move.To))
		if move.Off || to != nil && to.AtStart {
			continue
		}
		if to != nil {
			move = move.loadingAs(to, after.Launch)
		}
		for _, piece := range move.Pieces {
			source, err := editor.Open(piece.File)
			if err != nil {
				return nil, err
			}
			if files[source] == nil {
				files[source] = readFile(source)
			}
			if repositories[source.Base] == nil {
				repositories[source.Base] = evidence.NewRepository(source.BaseFiles, nil)
			}
			unreached = append(unreached, files[source].unreached(move, piece.Lines, repositories[source.Base])...)
		}
	}
	return unreached, nil
}

// loadingAs returns a move with the scope and the triggers that its destination has, be they its own or inherited.
func (m Move) loadingAs(to *rules.File, launch string) Move {
	m.Before = union(m.Before, to.Triggers.Before)
	switch {
	case !to.Scoped:
		m.Paths = []string{fsys.Relative(launch, to.Base) + "/**"}
	case len(m.Paths) == 0 && !to.NamesOnlyItself():
		m.Paths = to.Written
	}
	return m
}

func (f *file) unreached(move Move, lines Lines, repository *evidence.Repository) []Order {
	var unreached []Order
	first := sort.Search(len(f.allBlocks), func(i int) bool { return f.doc.Line(f.allBlocks[i].End-1) >= lines.First })
	for _, block := range f.allBlocks[first:] {
		if !lines.IsZero() && f.doc.Line(block.Start) > lines.Last {
			break
		}
		for _, o := range block.orders {
			text := strings.TrimSpace(f.doc.Slice(o.Range))
			line := f.doc.Line(o.Start + strings.Index(f.doc.Slice(o.Range), text))
			// A plan may take only some of the pieces that the planner would join.
			isLeft := !lines.IsZero() && (line < lines.First || line > lines.Last) && block.Contains(o.Start) &&
				!f.GivesMeaning(o.Start)
			if why := f.whyUnreached(o, move, repository); why != "" && !isLeft {
				unreached = append(unreached, Order{File: f.Name(), Line: line, Text: text, To: move.To, Why: why})
				break
			}
		}
	}
	return slices.Compact(unreached)
}

func (f *file) whyUnreached(o order, move Move, repository *evidence.Repository) string {
	paths := slices.DeleteFunc(slices.Clone(move.Paths), func(glob string) bool { return glob == move.To })
	switch {
	case len(paths)+len(move.Before) == 0:
		return "it would load only when someone asks for it"
	case f.isScoped || len(paths) > 0 && slices.Equal(paths, f.meantScope.Written):
		return "" // Its authors had it wait for a file, too.
	case o.isConduct:
		return "it is about the conversation or about every task, which no file or call announces"
	}
	missing := slices.DeleteFunc(slices.Clone(o.forbidden), func(forbidden string) bool {
		call, _ := trigger.ParseCall(strings.ReplaceAll(forbidden, "*", "x"), f.Launch, f.Home) // These are well formed.
		_, fires := trigger.NewSet(move.Before, nil).MatchCall(call)
		// Which of its subcommands the deed takes is for the plan's author to say.
		isNarrower := func(written string) bool { return strings.HasPrefix(written, strings.TrimSuffix(prCall, "*)")) }
		return fires || forbidden == prCall && slices.ContainsFunc(move.Before, isNarrower)
	})
	if len(missing) > 0 {
		return "it would not arrive before " + strings.Join(missing, ", ")
	}
	if len(o.Paths) == 0 || len(move.Before) > 0 || len(f.foreign) > 0 {
		return ""
	}
	scope := pattern.NewScope(paths...)
	why := ""
	for _, written := range o.Paths {
		if _, ok := repository.Named(written); ok {
			if scope.Has(written) || slices.ContainsFunc(repository.Locate(written), scope.Has) {
				return ""
			}
			why = "it would not load for " + written
		}
	}
	return why
}
