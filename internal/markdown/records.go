package markdown

import (
	"slices"

	"rulekeeper/internal/phrase"
)

// RecordKind says what a record keeps. It reads well after "a" or "an".
type RecordKind string

// The kinds of record.
const (
	Inventory RecordKind = "inventory"
	Log       RecordKind = "log"
	History   RecordKind = "history"
	Changelog RecordKind = "changelog"
)

// Record is a section that says what exists or what was done, and not what to do next.
type Record struct {
	Range       // the section with its subsections if they belong to the record, else its Own range
	Section int // index in Sections, or -1 for the preamble
	Kind    RecordKind
}

// A title is only a hint, as "Changelog" may head the rules for writing one. It lowers the number of entries needed.
const (
	minEntriesTitled = 3
	minDated         = 8
	minListedTitled  = 10
	minFiles         = 25
	minRows          = 80
)

// Records finds the records, which never overlap. In doubt it takes a section for a rule.
func (d *Document) Records() []Record {
	var records []Record
	if record := d.judge(d.Preamble, d.Preamble.Start, ""); record.Kind != "" {
		record.Section = -1
		records = append(records, record)
	}
	for i, section := range d.Sections {
		if len(records) > 0 && records[len(records)-1].Contains(section.Start) {
			continue
		}
		record := d.judgeWithSubsections(i)
		if record.Kind == "" {
			record = d.judge(section.Own(), section.BodyStart, section.Title)
		}
		if record.Kind != "" && !isRuleTitle(section.Title) {
			record.Section = i
			records = append(records, record)
		}
	}
	return records
}

// judgeWithSubsections returns a Record without a Kind unless a section's subsections make one record with it.
func (d *Document) judgeWithSubsections(index int) Record {
	section := d.Sections[index]
	subsections := Within(d.Sections, Range{Start: section.OwnEnd, End: section.End})
	if len(subsections) == 0 {
		return Record{}
	}
	hint := titleKind(section.Title)
	var children series
	dated := true
	tabulated := true
	for _, sub := range subsections {
		hasEntries := len(Within(d.Tables, sub.Own()))+len(Within(d.Lists, sub.Own())) > 0
		tabulated = tabulated && (hasEntries || sub.OwnEnd-sub.BodyStart < 200)
		if sub.Parent == index {
			children.entries = append(children.entries, sub.Range)
			dated = dated && (hasDate(sub.Title) || hasVersion(sub.Title) && hint != "" || phrase.UnreleasedTitle.In(sub.Title))
		}
	}
	if hint == "" && !dated ||
		slices.ContainsFunc(subsections, func(sub Section) bool { return phrase.RuleTitle.In(sub.Title) }) {
		return Record{}
	}
	count := len(children.entries)
	fills := children.fills(Range{Start: section.BodyStart, End: section.End})
	isLong := count >= minDated && !d.instructs(children)
	switch {
	case dated && fills && (isLong || count >= minEntriesTitled && hint != ""):
		return Record{Range: section.Range, Kind: datedKind(hint)}
	case hint != "" && hint != Inventory && fills && isLong && d.mostly(children, speaksOfThePast):
		return Record{Range: section.Range, Kind: hint}
	case hint != "" && tabulated:
		return d.judge(section.Range, section.BodyStart, section.Title)
	}
	return Record{}
}

// series is a run of like entries.
type series struct {
	entries []Range
	isTable bool
}

func (s series) fills(body Range) bool {
	size := 0
	for _, entry := range s.entries {
		size += entry.Len()
	}
	return size*10 >= body.Len()*6
}

// judge returns a Record without a Kind unless the rows, items or paragraphs of a text make it one.
func (d *Document) judge(whole Range, bodyStart int, title string) Record {
	body := Range{Start: bodyStart, End: whole.End}
	var rows, items, paragraphs, tree series
	for _, table := range Within(d.Tables, body) {
		if !phrase.RuleColumn.In(d.Slice(table.Header)) {
			rows.entries = append(rows.entries, table.Rows...)
			rows.isTable = true
		}
	}
	for _, list := range Within(d.Lists, body) {
		// The map that rulekeeper writes lists files, but it is no part of the section that it stands in.
		above := Within(d.Comments, Range{Start: body.Start, End: list.Start})
		inMap := len(above) > 0 && d.CommentText(above[len(above)-1]) == "rulekeeper: map begin"
		if !list.Nested && !inMap {
			items.entries = append(items.entries, list.Items...)
		}
	}
	fences := Within(d.Fences, body)
	for _, fence := range fences {
		for line := range d.Lines(fence.Content) {
			if isBranch(d.Slice(line)) {
				tree.entries = append(tree.entries, line)
			}
		}
	}
	if len(tree.entries) >= minRows && tree.fills(body) {
		return Record{Range: whole, Kind: Inventory}
	}
	if len(fences) == 0 {
		for _, block := range Within(d.Blocks, body) {
			paragraphs.entries = append(paragraphs.entries, block.Range)
		}
	}
	for _, candidate := range []series{rows, items, paragraphs} {
		if len(candidate.entries) >= minEntriesTitled && candidate.fills(body) {
			return Record{Range: whole, Kind: d.kindOf(candidate, titleKind(title))}
		}
	}
	return Record{}
}

func (d *Document) kindOf(s series, hint RecordKind) RecordKind {
	count := len(s.entries)
	isChronicle := hint != "" && hint != Inventory
	mostly := func(test func(string) bool) bool { return d.mostly(s, test) }
	switch {
	case hint == Inventory && count >= minListedTitled && mostly(namesFile):
		return Inventory
	case isChronicle && mostly(leadsWithDateOrVersion):
		return hint
	case hint == "" && count < minDated:
		return ""
	}
	var kind RecordKind
	switch {
	case count >= minDated && mostly(leadsWithDate):
		kind = datedKind(hint)
	case isChronicle && mostly(tellsThePast), hint != "" && s.isTable && count >= minListedTitled+minEntriesTitled:
		kind = hint
	case count >= minFiles && !s.isTable && mostly(opensInThePast):
		kind = History
	case count >= minFiles && (mostly(namesFile) || s.isTable && mostly(endsWithFile)),
		count >= minRows && (s.isTable || hint == Inventory):
		kind = Inventory
	}
	if kind != "" && d.instructs(s) {
		return ""
	}
	return kind
}

func datedKind(hint RecordKind) RecordKind {
	if hint == History || hint == Changelog {
		return hint
	}
	return Log
}

func (d *Document) instructs(s series) bool { return d.reaches(36, s, phrase.Directive.In) }

func (d *Document) mostly(s series, test func(string) bool) bool { return d.reaches(70, s, test) }

// reaches reports whether a percentage of the entries pass a test. It takes an even sample, so that a huge table
// costs the hook no more than a long one.
func (d *Document) reaches(percent int, s series, test func(string) bool) bool {
	sample := min(len(s.entries), 100)
	possible := sample
	for i := 0; i < sample && possible*100 >= sample*percent; i++ {
		if !test(d.Slice(s.entries[i*len(s.entries)/sample])) {
			possible--
		}
	}
	return possible*100 >= sample*percent
}
