package markdown

import (
	"slices"
	"strings"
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
	Entries int // its rows, items, paragraphs or subsections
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
	if record, ok := d.judge(d.Preamble, d.Preamble.Start, ""); ok {
		record.Section = -1
		records = append(records, record)
	}
	for i, section := range d.Sections {
		if len(records) > 0 && records[len(records)-1].Contains(section.Start) || isRuleTitle(section.Title) {
			continue
		}
		record, ok := d.judgeWithSubsections(i)
		if !ok {
			record, ok = d.judge(section.Own(), section.BodyStart, titleKind(section.Title))
		}
		if ok {
			record.Section = i
			records = append(records, record)
		}
	}
	return records
}

func (d *Document) judgeWithSubsections(index int) (Record, bool) {
	section, hint := d.Sections[index], titleKind(d.Sections[index].Title)
	var children series
	dated, tabulated := 0, true
	for _, sub := range Within(d.Sections, Range{section.OwnEnd, section.End}) {
		if hasWord(sub.Title, ruleTitleWords) {
			return Record{}, false
		}
		tabulated = tabulated && (sub.OwnEnd-sub.BodyStart < 200 || len(Within(d.Tables, sub.Own()))+len(Within(d.Lists, sub.Own())) > 0)
		if sub.Parent == index {
			children.entries = append(children.entries, sub.Range)
			if hasDate(sub.Title) || hasVersion(sub.Title) && hint != "" || hasWord(sub.Title, "unreleased") {
				dated++
			}
		}
	}
	count, body := len(children.entries), Range{section.BodyStart, section.End}
	switch {
	case count == 0:
		return Record{}, false
	case dated == count && children.fills(body) && (count >= minDated && !d.instructs(children) || count >= minEntriesTitled && hint != ""):
		return Record{Range: section.Range, Kind: datedKind(hint), Entries: count}, true
	case hint != "" && hint != Inventory && count >= minDated && children.fills(body) && !d.instructs(children) && d.share(children, speaksOfThePast) >= 0.7:
		return Record{Range: section.Range, Kind: hint, Entries: count}, true
	case hint != "" && tabulated:
		return d.judge(section.Range, section.BodyStart, hint)
	}
	return Record{}, false
}

// series is a run of like entries.
type series struct {
	entries []Range
	header  string // of a table
}

func (s series) fills(body Range) bool {
	size := 0
	for _, entry := range s.entries {
		size += entry.Len()
	}
	return size*10 >= body.Len()*6
}

func (d *Document) judge(whole Range, bodyStart int, hint RecordKind) (Record, bool) {
	body := Range{bodyStart, whole.End}
	var rows, items series
	for _, table := range Within(d.Tables, body) {
		if header := d.Slice(table.Header); !hasWord(header, ruleColumnWords) {
			rows.entries, rows.header = append(rows.entries, table.Rows...), header
		}
	}
	for _, list := range Within(d.Lists, body) {
		if !list.Nested {
			items.entries = append(items.entries, list.Items...)
		}
	}
	if tree := d.fileTree(body); len(tree.entries) >= minRows && tree.fills(body) {
		return Record{Range: whole, Kind: Inventory, Entries: len(tree.entries)}, true
	}
	for _, candidate := range []series{rows, items, d.paragraphs(body)} {
		if len(candidate.entries) >= minEntriesTitled && candidate.fills(body) {
			kind := d.kindOf(candidate, hint)
			return Record{Range: whole, Kind: kind, Entries: len(candidate.entries)}, kind != ""
		}
	}
	return Record{}, false
}

// fileTree gives the lines of the fences that draw a tree of files.
func (d *Document) fileTree(body Range) series {
	var found series
	for _, fence := range Within(d.Fences, body) {
		at := fence.Content.Start
		for line := range strings.Lines(d.Slice(fence.Content)) {
			if isBranch(line) {
				found.entries = append(found.entries, Range{at, at + len(line)})
			}
			at += len(line)
		}
	}
	return found
}

// paragraphs gives the runs of lines between blank ones, unless some of them are code.
func (d *Document) paragraphs(body Range) series {
	var found series
	if len(Within(d.Fences, body)) > 0 {
		return found
	}
	at := body.Start
	for line := range strings.Lines(d.Slice(body)) {
		if last := len(found.entries) - 1; strings.TrimSpace(line) != "" {
			if last < 0 || found.entries[last].End != at {
				found.entries, last = append(found.entries, Range{Start: at}), last+1
			}
			found.entries[last].End = at + len(line)
		}
		at += len(line)
	}
	return found
}

func (d *Document) kindOf(s series, hint RecordKind) RecordKind {
	count := len(s.entries)
	mostly := func(test func(string) bool) bool { return d.share(s, test) >= 0.7 }
	switch {
	case hint == Inventory && count >= minListedTitled && mostly(namesFile):
		return Inventory
	case hint != "" && hint != Inventory && mostly(leadsWithDateOrVersion):
		return hint
	case hint == "" && count < minDated || d.instructs(s):
		return ""
	case count >= minDated && mostly(leadsWithDate):
		return datedKind(hint)
	case hint != "" && hint != Inventory && mostly(tellsThePast):
		return hint
	case hint != "" && s.header != "" && count >= minListedTitled+minEntriesTitled:
		return hint
	case count >= minFiles && s.header == "" && mostly(opensInThePast):
		return History
	case count >= minFiles && (mostly(namesFile) || s.header != "" && mostly(endsWithFile)), count >= minRows && (s.header != "" || hint == Inventory):
		return Inventory
	}
	return ""
}

func datedKind(hint RecordKind) RecordKind {
	if slices.Contains([]RecordKind{History, Changelog}, hint) {
		return hint
	}
	return Log
}

func (d *Document) instructs(s series) bool {
	return d.share(s, func(entry string) bool { return hasWord(entry, directiveWords) }) > 0.35
}

// share tests an even sample of the entries, so that a huge table costs the hook no more than a long one.
func (d *Document) share(s series, test func(string) bool) float64 {
	const sample = 100
	tested := min(len(s.entries), sample)
	passed := 0
	for i := range tested {
		if test(d.Slice(s.entries[i*len(s.entries)/tested])) {
			passed++
		}
	}
	return float64(passed) / float64(tested)
}
