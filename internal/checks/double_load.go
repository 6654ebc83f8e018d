package checks

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules"
)

const (
	minTwin    = 200 // characters, for a file that equals another, or nearly
	minPassage = 400 // characters of consecutive lines that two files share
	minLine    = 20  // a shorter line neither continues a passage nor ends it
	maxHolders = 8   // files remembered for one line, so that boilerplate costs no quadratic time
)

var doubleLoad = lint.Check{
	ID:    "double-load",
	Level: diag.Warning,
	Trigger: "The same file, most of one, or a passage of 400 characters or more, reaches one context twice, as from a " +
		"nested `CLAUDE.md` and a rule. Not when the two never load for the same file.",
	Advice: "It is paid for twice, and the copies drift apart. Keep it in the file that loads wherever it is needed.",
	Needs:  lint.Text | lint.Neighbours,
	Run:    runDoubleLoad,
}

func runDoubleLoad(p *lint.Pass) {
	if p.Listed() == nil { // SHIM: the two ways are to become one.
		twins(p)
		return
	}
	files := slices.Clone(p.Selected.Files)
	if !p.Selected.Whole() {
		files = p.SharedAmong(p.Instructions())
	}
	files = slices.DeleteFunc(files, func(file *rules.File) bool {
		return file.Foreign || file.Chars < minTwin || isSample(p, subject{file: file})
	})
	if len(files) < 2 {
		return
	}
	covered := func(file *rules.File) iter.Seq[string] { return p.FileList().Covered(file) }
	index := newLineIndex(files)
	for at, file := range files {
		text, err := p.Read(file.Path)
		p.Fail(err)
		for _, shared := range index.add(at, text, file) {
			if first := files[shared.with]; loadTogether(first, file, covered) {
				if p.Selected.Has(file) || p.Selected.Has(first) {
					reportDouble(p, first, file, shared.line, file.Tokens*min(shared.size, file.Chars)/file.Chars)
				}
				break
			}
		}
	}
}

// twins finds the files that equal a changed one, which needs none of their text.
func twins(p *lint.Pass) {
	files := p.Files()
	samples := func(file *rules.File) iter.Seq[string] { return slices.Values(file.Samples()) }
	for _, file := range p.Selected.Files {
		at := slices.Index(files, file)
		for i, first := range files {
			second := file
			if 0 <= at && at < i {
				first, second = second, first
			}
			if first.TextHash == second.TextHash && first.Path != second.Path && file.Chars >= minTwin && !first.Foreign && !second.Foreign && !isSample(p, subject{file: file}) &&
				(loadTogether(first, second, samples) || loadTogether(second, first, samples)) {
				reportDouble(p, first, second, 1, second.Tokens)
				break
			}
		}
	}
}

func loadTogether(a, b *rules.File, covered func(*rules.File) iter.Seq[string]) bool {
	if a.AtStart || b.AtStart {
		return true
	}
	_, aHoldsB := fsys.Within(a.Base, b.Base)
	if _, bHoldsA := fsys.Within(b.Base, a.Base); !aHoldsB && !bHoldsA {
		return false
	}
	for path := range covered(b) {
		if _, both := a.Covers(path); both {
			return true
		}
	}
	return false
}

func reportDouble(p *lint.Pass, first, second *rules.File, line, tokens int) {
	what := "Text from here on also stands in"
	if first.TextHash == second.TextHash {
		what, tokens = "This file has the same text as", second.Tokens
	}
	when := "for a file that both cover"
	if second.AtStart {
		when = "at every start"
	} else if first.AtStart {
		when = "whenever this file loads"
	}
	key, _ := fsys.Within(p.Root, first.Path)
	p.Report(diag.Finding{Path: second.Path, Line: line, Key: key, Message: fmt.Sprintf(
		"%s %s, so Claude Code sends it twice %s (+%s). Keep it in one of the two.", what, p.Show(first.Path), when, display.Count(tokens, "token"))})
}

// lineIndex knows which files hold a line.
type lineIndex struct {
	files   []*rules.File
	latest  map[string]int // into holders
	holders []holder
}

// holder is a link in the list of the files that hold one line.
type holder struct{ file, previous, count int }

// overlap is the text that a file shares with an earlier one.
type overlap struct {
	with, line, size int
	least            int                            // the size from which a passage counts
	run              struct{ line, size, last int } // the passage being read
}

func newLineIndex(files []*rules.File) *lineIndex {
	lines := 0
	for _, file := range files {
		lines += file.Lines / 2
	}
	return &lineIndex{files: files, latest: make(map[string]int, lines), holders: make([]holder, 1, lines+1)}
}

// add takes in files[at], and gives what it shares with those before it, the most first.
func (x *lineIndex) add(at int, text string, file *rules.File) []*overlap {
	overlaps := map[int]*overlap{}
	sent, count := text[min(file.BodyOffset, len(text)):], 0
	number, commented := strings.Count(text[:len(text)-len(sent)], "\n"), false
	for line := range strings.Lines(sent) {
		number++
		line = strings.TrimSpace(line)
		if commented = commented || strings.HasPrefix(line, "<!--"); commented || len(line) < minLine {
			commented = commented && !strings.Contains(line, "-->")
			continue
		}
		count++
		head := x.latest[line]
		for link := head; link != 0; link = x.holders[link].previous {
			if with := x.holders[link].file; with != at {
				if overlaps[with] == nil {
					overlaps[with] = &overlap{with: with, least: min(minPassage, max(minTwin, file.Chars*3/4))}
				}
				overlaps[with].extend(count, number, jstext.Chars(line)+1)
			}
		}
		if last := x.holders[head]; head == 0 || last.file != at && last.count < maxHolders {
			x.latest[line], x.holders = len(x.holders), append(x.holders, holder{at, head, last.count + 1})
		}
	}
	var found []*overlap
	for with, other := range x.files[:at] {
		if other.TextHash == file.TextHash {
			found = append(found, &overlap{with: with, size: file.Chars})
		} else if shared := overlaps[with]; shared != nil && shared.size > 0 {
			found = append(found, shared)
		}
	}
	slices.SortStableFunc(found, func(a, b *overlap) int { return b.size - a.size })
	return found
}

// extend notes that the count-th long line of the file, which is on this line, is shared.
func (o *overlap) extend(count, line, size int) {
	if o.run.size == 0 || o.run.last != count-1 {
		o.run.line, o.run.size = line, 0
	}
	before := o.run.size
	o.run.size, o.run.last = before+size, count
	switch {
	case before >= o.least:
		o.size += size
	case o.run.size >= o.least:
		if o.size += o.run.size; o.line == 0 {
			o.line = o.run.line
		}
	}
}
