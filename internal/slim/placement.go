package slim

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/display"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// placement is a plan by pieces: where each one goes.
type placement struct {
	*Editor
	whole        bool
	origins      []*Source // the files that steps start from
	destinations []*Destination
	files        []*Source // all of those, and the files whose imports or links follow
	byFile       map[*Source]*Destination
	targets      map[pieceID]*Destination // of the pieces that leave their file
	remains      map[pieceID]bool         // the pieces that their own file keeps, if only as context
	unimported   map[string]bool          // the paths that are no longer imported
	pointers     map[pieceID]bool         // the pieces that leave a line on where they went

	shared      []string            // the destinations that git will not ignore, relative to the root
	ignoreLines map[string][]string // by the .gitignore that gains them
	noMap       error               // why the map cannot be written
	mentions    [][]mention         // of each file that loses a section
	referrers   []string            // the files that may hold one
	citedNames  func() map[string]bool
}

func (e *Editor) place(plan Plan) (*placement, error) {
	p := &placement{
		Editor:      e,
		whole:       plan.Whole,
		byFile:      map[*Source]*Destination{},
		targets:     map[pieceID]*Destination{},
		remains:     map[pieceID]bool{},
		unimported:  map[string]bool{},
		pointers:    map[pieceID]bool{},
		ignoreLines: map[string][]string{},
	}
	p.citedNames = sync.OnceValue(e.findCitedNames)
	for _, step := range plan.Steps {
		if err := p.add(step); err != nil {
			return nil, err
		}
	}
	for _, source := range slices.Backward(p.origins) {
		p.keepTagsTogether(source)
		for i := range slices.Backward(source.Pieces) {
			if to := p.targets[source.id(i)]; to != nil {
				to.first = source.id(i)
			}
		}
	}
	for _, to := range p.destinations {
		if to.first.Source == nil {
			return nil, fmt.Errorf("nothing of that can move to %s: imports and the written map stay, "+
				"and an introduction goes with what it introduces", to.Name())
		}
		if err := p.keepInPlace(to); err != nil {
			return nil, err
		}
	}
	for _, source := range p.origins {
		p.include(source)
	}
	for _, to := range p.destinations {
		p.include(to.Source)
	}
	p.endImports()
	if err := p.decideLoading(); err != nil {
		return nil, err
	}
	// A heading stays above what stands in for a piece.
	for _, source := range p.origins {
		p.findPointers(source)
		for i := range source.Pieces {
			if p.pointers[source.id(i)] || len(p.lastingImports(source.id(i))) > 0 {
				p.keep(source.id(source.headingOf(i)))
			}
		}
		p.dropEmptyTags(source)
	}
	return p, nil
}

// include makes a file a part of the plan. It keeps each piece that no step moves, but a parent only above a child
// that stays. The project's title stays, and so does the caveat of a section that does.
func (p *placement) include(source *Source) {
	if slices.Contains(p.files, source) {
		return
	}
	p.files = append(p.files, source)
	for i, piece := range source.Pieces {
		if p.targets[source.id(i)] == nil && (piece.Next == i+1 || source.namesProject(i)) {
			p.keep(source.id(i))
		}
	}
	for i := range source.Pieces {
		for _, caveat := range source.id(i).caveats() {
			if p.remains[source.id(i)] && !source.namesProject(i) {
				p.keep(caveat)
			}
		}
	}
}

// keep leaves a piece in its file, with its ancestors.
func (p *placement) keep(id pieceID) {
	for ; id.index >= 0 && !p.remains[id]; id = id.parent() {
		p.remains[id] = true
	}
}

func (p *placement) add(step Step) error {
	from := step.From
	to, err := p.destination(step.To)
	if err != nil {
		return err
	}
	p.origins = AppendNew(p.origins, from)
	to.From = AppendNew(to.From, from)
	to.Tokens += from.Cost(step.Range)
	if step.Contains(from.writtenMap.Start) {
		to.Tokens -= from.Cost(from.writtenMap)
	}
	for i := from.pieceAt(step.Start); i < len(from.Pieces) && from.Pieces[i].Start < step.End; i++ {
		id := from.id(i)
		switch {
		case !id.piece().Movable() || id.piece().Start < step.Start:
			continue
		case p.targets[id] != nil:
			return fmt.Errorf("%s is given two places; leave it in one step", id.place())
		case strings.HasPrefix(id.text(), "Moved to `"+from.fromBase(to.name)+"`"):
			return fmt.Errorf("%s is in %s already, and only its pointer is left; keep that where it is",
				id.place(), step.To.Path)
		}
		p.targets[id] = to
	}
	to.Sections += max(len(markdown.Within(from.Markdown.Sections, step.Range)), 1)
	return nil
}

// destination returns the one Destination of the file that a place names.
func (p *placement) destination(place Place) (*Destination, error) {
	name := strings.ReplaceAll(place.Path, `\`, "/")
	source, err := p.open(name)
	switch {
	case errors.Is(err, errOutside):
		return nil, fmt.Errorf("%w; choose a destination beneath %s", err, p.Root)
	case err != nil:
		return nil, err
	case !strings.EqualFold(filepath.Ext(name), ".md") || !strings.EqualFold(filepath.Ext(source.Path), ".md"):
		return nil, fmt.Errorf("the destination %s is not a Markdown file; end its name in .md", name)
	case strings.ContainsAny(name, "`<>") || display.Line(name) != name:
		return nil, fmt.Errorf("the destination %q has a backtick, an angle bracket or a control character in its name; "+
			"choose a plainer one", name)
	}
	if p.byFile[source] == nil {
		for _, other := range p.destinations {
			if strings.EqualFold(other.Path, source.Path) { // On macOS and Windows they are one file.
				return nil, fmt.Errorf("%s and %s differ only in letter case; spell them alike", other.Name(), name)
			}
		}
		p.byFile[source] = &Destination{Source: source}
		p.destinations = append(p.destinations, p.byFile[source])
	}
	return p.byFile[source], p.byFile[source].ask(place)
}

// keepInPlace handles a rule that is sent to itself, and so only gains a header. All that it keeps must be sent there.
func (p *placement) keepInPlace(to *Destination) error {
	if !slices.Contains(to.From, to.Source) {
		return nil
	}
	to.inPlace = true
	_, isRule := rules.HomeOf(to.name)
	gainsHeader := isRule && !to.isMain() && (p.whole || len(to.Asked.Paths) > 0 || !to.Triggers.Empty())
	for i, piece := range to.Pieces {
		id := to.id(i)
		if piece.Movable() && piece.Next == i+1 && p.targets[id] == nil || !gainsHeader {
			return fmt.Errorf("%s cannot be its own destination, unless all of a rule is given paths or a trigger; "+
				"choose another file", to.Name())
		}
		if p.targets[id] == to {
			delete(p.targets, id)
		}
	}
	return nil
}

// feeds reports whether one file gives text to another.
func (p *placement) feeds(from, to *Source) bool {
	return from != to && p.byFile[to] != nil && slices.Contains(p.byFile[to].From, from)
}

// AppendNew appends the items that a list lacks.
func AppendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
