package slim

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/markdown"
)

// placement is a plan by pieces: where each one goes.
type placement struct {
	*Editor
	origins      []*Source // the files that steps start from
	destinations []*Destination
	files        []*Source // all of those
	byFile       map[*Source]*Destination
	targets      map[pieceID]*Destination // of the pieces that leave their file
	arrived      map[pieceID]pieceID      // the copies that an interrupted run made of some of them
}

func (e *Editor) place(steps []Step) (*placement, error) {
	p := &placement{
		Editor:  e,
		byFile:  map[*Source]*Destination{},
		targets: map[pieceID]*Destination{},
		arrived: map[pieceID]pieceID{},
	}
	for _, step := range steps {
		if err := p.add(step); err != nil {
			return nil, err
		}
	}
	p.files = slices.Clone(p.origins)
	for _, to := range p.destinations {
		p.files = appendNew(p.files, to.Source)
		if err := p.keepInPlace(to); err != nil {
			return nil, err
		}
	}
	if err := p.spellPatterns(); err != nil {
		return nil, err
	}
	return p, p.decideLoading()
}

func (p *placement) add(step Step) error {
	from := step.From
	to, err := p.destination(step.To)
	if err != nil {
		return err
	}
	p.origins = appendNew(p.origins, from)
	to.From = appendNew(to.From, from)
	to.Tokens += from.Cost(step.Range)
	if step.Contains(from.writtenMap.Start) {
		to.Tokens -= from.Cost(from.writtenMap)
	}
	moved := 0
	for i := from.pieceAt(step.Start); i < len(from.Pieces) && from.Pieces[i].Start < step.End; i++ {
		id := from.id(i)
		switch {
		case !id.piece().Movable() || id.piece().Start < step.Start:
			continue
		case p.targets[id] != nil:
			return fmt.Errorf("%s is given two places; leave it in one step", id.place())
		case strings.HasPrefix(id.text(), from.pointer(to, true)):
			return fmt.Errorf("%s is in %s already, and only its pointer is left; keep that where it is",
				id.place(), step.To.Path)
		}
		p.targets[id] = to
		moved++
	}
	if moved == 0 {
		return fmt.Errorf("nothing at line %d of %s can move: imports and the written map stay, "+
			"and an introduction goes with what it introduces", from.Markdown.Line(step.Start), from.Name())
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
	for i, piece := range to.Pieces {
		id := to.id(i)
		if piece.Movable() && p.targets[id] == nil || len(to.asked.Paths) == 0 || len(to.document.Written) > 0 {
			return fmt.Errorf("%s cannot be its own destination, unless all of a rule without paths is given some; "+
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

func (p *placement) destinationsOf(from *Source) []string {
	var names []string
	for _, to := range p.destinations {
		if p.feeds(from, to.Source) {
			names = append(names, from.fromBase(to.name))
		}
	}
	return names
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
