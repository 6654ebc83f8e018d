package checks

import (
	"fmt"
	"path/filepath"
	"slices"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
)

var doubleLoad = &lint.Check{
	ID:    "double-load",
	Level: diag.Warning,
	Summary: "Claude Code sends the same text twice, as from a nested `CLAUDE.md` and a rule: a whole file, most of " +
		"one, or a passage of 400 characters or more. Two files that never load together are left alone.",
	Help:  "It is paid for twice, and the copies drift apart. Keep it in the file that loads wherever it is needed.",
	Needs: lint.Text | lint.Neighbours,
	Run:   runDoubleLoad,
	Excuse: func(found lint.Moved) string {
		if found.IsDividedFrom(found.Key) {
			return "each part of a divided text needs its introduction"
		}
		return ""
	},
}

const (
	minTwin    = 200 // characters, for a file that equals another, or nearly
	minPassage = 400 // characters of consecutive lines that two files share
	maxHolders = 8   // files remembered for one line, so that boilerplate costs no quadratic time
)

func runDoubleLoad(p *lint.Pass) {
	if len(p.Selected.Files) == 0 {
		return
	}
	index := newLineIndex(p.Selected.Files)
	for _, second := range p.Instructions() {
		if second.Chars < minTwin || !p.Trusted(second.Path) || isSample(p, second) {
			continue
		}
		for _, shared := range index.add(second) {
			if (p.Selected.Has(shared.with) || p.Selected.Has(second)) && loadTogether(p, shared.with, second) {
				reportDouble(p, second, shared)
				break
			}
		}
	}
}

func loadTogether(p *lint.Pass, a, b *rules.File) bool {
	if a.AtStart || b.AtStart {
		return true
	}
	if !fsys.Holds(a.Base, b.Base) && !fsys.Holds(b.Base, a.Base) {
		return false
	}
	coversBoth := func(path string) bool {
		_, first := a.Covers(path)
		_, second := b.Covers(path)
		return first && second
	}
	if slices.ContainsFunc(slices.Concat(a.Samples(), b.Samples()), coversBoth) {
		return true
	}
	pair := fmt.Sprintf("%q", [][]string{{a.Base, b.Base}, a.Written, b.Written})
	return p.Ask("together:", []string{pair}, func(files, _ []string) map[string]string {
		if slices.ContainsFunc(files, func(name string) bool { return coversBoth(filepath.Join(p.Root, name)) }) {
			return map[string]string{pair: "yes"}
		}
		return nil
	})[pair] != ""
}

func reportDouble(p *lint.Pass, second *rules.File, shared *overlap) {
	first := shared.with
	what := "This file has the same text as"
	line := 1
	if first.TextHash != second.TextHash {
		what = "Text from here on also stands in"
		line = second.FingerprintLine(shared.start)
	}
	when := "for a file that both cover"
	if second.AtStart {
		when = "at every start"
	} else if first.AtStart {
		when = "whenever this file loads"
	}
	key, _ := fsys.Within(p.Root, first.Path)
	tokens := second.Tokens * min(shared.size, second.Chars) / second.Chars
	p.Report(diag.Finding{
		Path: second.Path, Line: line, Key: key,
		Message: fmt.Sprintf("%s %s, so Claude Code sends it twice %s (+%s). Keep it in one of the two.",
			what, p.Show(first.Path), when, display.Count(tokens, "token")),
	})
}

// lineIndex knows which files hold a line. It heeds only the lines of the selected files.
type lineIndex struct {
	files   []*rules.File
	holders map[rules.Fingerprint][]int // These are indexes of files.
	// When one rule has changed, this rules out most lines of the others, at a tenth of the cost of a look at holders.
	mayHold [1 << 13]bool
}

// overlap is the text that a file shares with an earlier one. Lines are indexes of fingerprints.
type overlap struct {
	with        *rules.File
	start, size int
	run         struct{ start, end, size int } // This is the passage that is being read.
}

func newLineIndex(selected []*rules.File) *lineIndex {
	lines := 0
	for _, file := range selected {
		lines += file.Lines / 2
	}
	x := &lineIndex{holders: make(map[rules.Fingerprint][]int, lines)}
	for _, file := range selected {
		for _, line := range file.Fingerprints() {
			x.holders[line] = nil
			x.mayHold[slotOf(line)] = true
		}
	}
	return x
}

func slotOf(line rules.Fingerprint) uint16 { return uint16(line>>16) >> 3 }

// add takes in a file, and returns what it shares with those before it, the most first.
func (x *lineIndex) add(file *rules.File) []*overlap {
	least := min(minPassage, max(minTwin, file.Chars*3/4))
	overlaps := map[int]*overlap{}
	for i, line := range file.Fingerprints() {
		if !x.mayHold[slotOf(line)] {
			continue
		}
		holders, heeded := x.holders[line]
		for _, with := range holders {
			if overlaps[with] == nil {
				overlaps[with] = &overlap{}
			}
			overlaps[with].extend(i, line.Chars(), least)
		}
		if heeded && len(holders) < maxHolders && !slices.Contains(holders, len(x.files)) {
			x.holders[line] = append(holders, len(x.files))
		}
	}
	var found []*overlap
	for with, other := range x.files {
		if other.TextHash == file.TextHash {
			found = append(found, &overlap{with: other, size: file.Chars})
		} else if shared := overlaps[with]; shared != nil && shared.size > 0 {
			shared.with = other
			found = append(found, shared)
		}
	}
	x.files = append(x.files, file)
	order.Sort(found, func(a, b *overlap) int { return b.size - a.size })
	return found
}

// extend notes that a line is shared. A passage counts once it has the least size.
func (o *overlap) extend(line, size, least int) {
	if o.run.end != line {
		o.run.start = line
		o.run.size = 0
	}
	o.run.end = line + 1
	o.run.size += size
	switch {
	case o.run.size-size >= least:
		o.size += size
	case o.run.size >= least:
		if o.size == 0 {
			o.start = o.run.start
		}
		o.size += o.run.size
	}
}
