package headers

import (
	"slices"
	"strings"
	"unicode/utf8"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
)

const fence = frontmatter.Fence

// whyIgnored names the first thing that keeps the host from the patterns, if the header has any.
func (l *linter) whyIgnored() []diag.Finding {
	if strings.HasPrefix(l.text, "\xff\xfe") || strings.HasPrefix(l.text, "\xfe\xff") {
		narrow := readRaw(strings.ReplaceAll(l.text[2:], "\x00", ""), false)
		if narrow.wantsScope() {
			return []diag.Finding{l.fault(0, "the file is saved as UTF-16", "Save it as UTF-8.")}
		}
	}
	switch offset, glob := l.strayScope(); {
	case l.alwaysApplies():
		return nil
	case glob != "":
		remedy := "Start the file with three lines: ---, paths: [" + shorten(Quote(glob)) + "] and ---."
		return asWarning(l.fault(offset, "the patterns are not under paths: in a YAML header", remedy))
	case l.meant.name == "" && l.host.Field("paths") != nil && len(l.scope.Written) == 0 && l.host.Triggers().Empty():
		// A rule that has a trigger needs no files, and trigger-at-start repairs it.
		remedy := "Name the files that it is for, or remove the key if it is for every task."
		key := l.host.Start + strings.Index(l.text[l.host.Start:], "paths")
		return asWarning(l.fault(key, "paths: holds no pattern", remedy))
	case !l.wantsScope():
		return nil
	case l.isInCodeFence() && !l.second:
		return asWarning(l.fault(0, "the header is inside a code fence", "Remove the fence from around the file."))
	}
	if found, ok := l.fenceFault(); ok {
		return []diag.Finding{found}
	}
	if !l.meant.isPaths() {
		return []diag.Finding{l.keyFault()}
	}
	return []diag.Finding{l.syntaxFault()}
}

// fenceFault is for a header that the host does not find.
func (l *linter) fenceFault() (diag.Finding, bool) {
	mark := l.open.start + l.open.indent()
	ending := edit.LineEnding(l.text)
	switch {
	case l.second:
		return l.fault(mark, "the patterns are in a second header", "Join the two headers."), true
	case !strings.HasPrefix(l.close.content(), fence) && (!l.close.isFence() || l.open.content() == fence):
		closing := replace(l.close.start, l.close.next, fence+ending)
		if !strings.HasSuffix(l.text[:l.close.start], "\n") {
			closing.Text = ending + closing.Text
		}
		return l.fault(mark, "the header has no closing ---", "Put a line of --- after its last field.", closing), true
	case mark > l.top:
		edits := []diag.Edit{replace(l.top, mark, "")}
		if jstext.Trim(l.above()) != "" {
			edits = append(edits, replace(l.close.end(), l.close.end(), ending+strings.TrimRight(l.above(), " \r\n")))
		}
		return l.fault(mark, "the header is not the first thing in the file", "Make --- the first line.", edits...), true
	case l.open.text != "" && l.text[l.open.end():l.open.next] == "\r":
		lineFeed := replace(l.open.next, l.open.next, "\n")
		return l.fault(mark, "the opening --- ends in a carriage return alone", "Use LF line endings.", lineFeed), true
	case l.open.content() != fence:
		found := l.fault(mark, "the header does not open with ---", "Put exactly --- on the first line.")
		if strings.Trim(l.open.text, "-–—+ \u200b") == "" {
			found.Edits = []diag.Edit{replace(mark, l.open.next, fence+ending)}
		}
		return found, true
	}
	return diag.Finding{}, false
}

// keyFault is for patterns under a key that the host does not read. Another tool may read it, so the key stays.
func (l *linter) keyFault() diag.Finding {
	meant := l.meant
	var patterns []string
	for _, written := range meant.patterns() {
		patterns = append(patterns, l.respelled(written)...)
	}
	cause := "the patterns are under " + meant.name + ":, not paths:"
	remedy := "Add paths: [" + shorten(quoteAll(patterns, ", ")) + "] beside it."
	repair := replace(l.close.start, l.close.start, "paths:"+l.list(patterns)+edit.LineEnding(l.text))
	if meant.nested {
		cause = meant.name + ": is nested under something else"
		remedy = "Add paths: [" + shorten(quoteAll(patterns, ", ")) + "] at the top level."
	} else if rankOf(meant.name) == nearKey || meant.name == "path" {
		remedy = "Write paths:."
		repair = replace(meant.start, meant.value, "paths:")
	}
	if meant.ambiguous || slices.ContainsFunc(l.fields, func(other field) bool {
		isRival := rankOf(other.name) >= toolKey && other.holdsScope() && !slices.Equal(other.patterns(), meant.patterns())
		return isRival || other.isPaths()
	}) {
		return l.fault(meant.start, cause, remedy)
	}
	return l.fault(meant.start, cause, remedy, repair)
}

func (l *linter) list(patterns []string) string {
	bullet := edit.LineEnding(l.text) + "  - "
	return bullet + quoteAll(patterns, bullet)
}

// misread reports whether the author wrote a pattern that the host, which has others, does not have.
func (l *linter) misread() bool {
	// The host lets the closing fence share the last pattern's line.
	return l.lostItem(l.meant) != nil && l.meant.end != l.host.End+len(fence)
}

// lostItem returns the first item of paths: with a pattern that does not reach the host, or nil.
func (l *linter) lostItem(f field) *item {
	if !f.isPaths() {
		return nil
	}
	read := map[string]int{}
	for _, written := range l.scope.Written {
		read[written]++
	}
	for i, it := range f.items {
		for _, written := range pattern.SplitAtCommas(it.value) {
			read[written]--
			if read[written] < 0 {
				return &f.items[i]
			}
		}
	}
	return nil
}

// yields reports whether the host reads exactly these patterns after the edits.
func (l *linter) yields(edits []diag.Edit, patterns []string) bool {
	header := l.text[:max(l.close.next, l.host.BodyOffset)]
	return slices.Equal(frontmatter.Read(diag.Apply(header, edits)).Scope().Written, patterns)
}

// syntaxFault is for a paths: key in a header that the host finds, but reads differently.
func (l *linter) syntaxFault() diag.Finding {
	meant := l.meant
	if l.host.End < meant.end || l.host.End < l.close.start && l.host.Fields == nil {
		cause := "the --- in this line ends the header early"
		return l.fault(l.host.End, cause, "Write the line without three dashes in a row.")
	}
	patterns := meant.patterns()
	for _, all := range [...]bool{false, true} {
		found := l.quoteFault(meant, all)
		if found.Edits != nil && l.yields(found.Edits, patterns) {
			return found
		}
	}
	// Comments move to the key's line.
	rewritten := strings.Join(append([]string{"paths:"}, meant.comments...), " ") + l.list(patterns)
	edits := []diag.Edit{replace(meant.start, meant.end, rewritten)}
	if !l.yields(edits, patterns) {
		if found, ok := l.otherFieldFault(); ok {
			return found
		}
	}
	if meant.ambiguous {
		edits = nil
	}
	remedy := "Write paths: [" + shorten(quoteAll(patterns, ", ")) + "], and nothing else under that key."
	return l.fault(meant.start, "this header has a scope, but not as one valid YAML list", remedy, edits...)
}

// quoteFault corrects the items' quotes. It adds them to every bare item, or only where YAML sees more than text.
func (l *linter) quoteFault(f field, all bool) diag.Finding {
	var wrong []item
	var edits []diag.Edit
	for _, it := range f.items {
		if quoteCause(it, all) != "" {
			wrong = append(wrong, it)
			edits = append(edits, it.quoted(it.value))
		}
	}
	if len(wrong) == 0 {
		return diag.Finding{}
	}
	remedy := "Write " + shorten(edits[0].Text) + "."
	if len(edits) > 1 {
		remedy = "Write " + shorten(edits[0].Text) + ", and quote the others likewise."
	}
	found := l.fault(wrong[0].start, shorten(wrong[0].raw)+" "+quoteCause(wrong[0], all), remedy, edits...)
	if found.Check == ScopeNever {
		found.Key = wrong[0].value
	}
	return found
}

func quoteCause(it item, all bool) string {
	switch first := it.raw[0]; {
	case it.isBare() && (all || strings.IndexByte("*{[@!&%|>?", first) >= 0):
		return "is unquoted"
	case it.isBare():
		return ""
	case quotedLength(it.raw) == 0:
		return "lacks a quote"
	case first >= utf8.RuneSelf:
		return "has curly quotes"
	case first == '"' && strings.Contains(it.raw, `\`) && it.raw == `"`+it.value+`"`:
		return "has a backslash inside double quotes"
	}
	return ""
}

// otherFieldFault finds the field, other than the scope, that spoils the header. The host mends some faulty lines,
// but can break a good one as it does, so those are tried second.
func (l *linter) otherFieldFault() (diag.Finding, bool) {
	for _, valid := range [...]func(string) bool{frontmatter.Readable, frontmatter.Strict} {
		for _, f := range l.fields {
			if f.start == l.meant.start || f.nested && f.name == "" || valid(l.text[f.start:f.end]) {
				continue
			}
			first, _, hasMore := strings.Cut(l.text[f.start:f.end], "\n")
			found := l.fault(f.start, shorten(first)+" is not valid YAML", "Put its value in quotes.")
			value := jstext.Trim(l.text[f.value:f.end])
			switch {
			case len(f.items) > 0 && !f.ambiguous:
				found.Edits = l.quoteFault(f, true).Edits
			case f.name != "" && !hasMore:
				found.Edits = []diag.Edit{replace(f.value, f.end, " "+Quote(value))}
			default:
				found = l.fault(f.start, found.Cause, "Correct it, or move it below the header.")
			}
			return found, true
		}
	}
	return diag.Finding{}, false
}
