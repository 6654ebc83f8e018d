package slim

import "strings"

// laterEntries returns the headings of a log's entries that go to a document, but for the first. A log is a row of
// sections that have a date, a version or a number in their headings.
func (p *placement) laterEntries(source *Source) map[int]bool {
	const fewest = 4
	type log struct {
		parent int
		to     *Destination
	}
	logs := map[log][]int{}
	for i, piece := range source.Pieces {
		if piece.Kind == Heading && strings.ContainsAny(source.id(i).text(), "0123456789") {
			key := log{parent: piece.Parent, to: p.targets[source.id(i)]}
			logs[key] = append(logs[key], i)
		}
	}
	later := map[int]bool{}
	for _, entries := range logs {
		for _, i := range entries[1:] {
			later[i] = len(entries) >= fewest
		}
	}
	return later
}

// findPointers notes the first piece under each heading that goes to a document. That serves the subsections too, and
// the later entries of a log.
func (p *placement) findPointers(source *Source) {
	type pointer struct {
		heading int
		to      *Destination
	}
	seen := map[pointer]bool{}
	isLaterEntry := p.laterEntries(source)
	for i := range source.Pieces {
		to := p.targets[source.id(i)]
		if to == nil || !to.Document || p.unimported[source.Path] {
			continue
		}
		isServed := isLaterEntry[i]
		for above := i; above >= 0; above = source.Pieces[above].Parent {
			isServed = isServed || seen[pointer{heading: source.headingOf(above), to: to}]
		}
		p.pointers[source.id(i)] = !isServed
		seen[pointer{heading: source.headingOf(i), to: to}] = true
	}
}

// pointer returns the words that stand for a whole section in a document, or for a part of one.
func (s *Source) pointer(to *Destination, whole bool) string {
	lead := "More is in"
	if whole {
		lead = "Moved to"
	}
	if to.Skill != nil && to.document.Header().Flag("disable-model-invocation") {
		return lead + " `" + s.fromBase(to.name) + "`. Read that file before you do this."
	}
	if to.Skill != nil {
		return lead + " `" + s.fromBase(to.name) + "`. Use the skill `" + to.Skill.Name + "` before you do this."
	}
	return lead + " `" + s.fromBase(to.name) + "`. Search that file for what you need; do not read it whole."
}
