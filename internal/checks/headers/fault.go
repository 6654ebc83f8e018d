// Package headers finds where a rule's header does not do what its author meant, and repairs it.
package headers

import (
	"slices"
	"strings"
	"unicode/utf16"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
)

// Fault is a place where a rule's header does not do what its author meant.
type Fault struct {
	Effect   Effect
	Line     int
	Pattern  string // the one at fault, unless the fault is the whole header's
	Cause    string // a clause
	Remedy   string // a sentence
	Doubtful bool   // it may be an example
	Fixable  bool   // Repair removes it
}

// Effect is what the host does because of a Fault.
type Effect uint8

// The effects of a Fault.
const (
	Ignored  Effect = iota // it finds no patterns and loads the rule at start
	Never                  // a pattern misses the files that it names
	Idle                   // the scope works, but a part of it changes nothing
	Unquoted               // nothing yet
)

func (f *Fault) fields(c *cache.Codec) {
	cache.Number(c, &f.Effect)
	cache.Number(c, &f.Line)
	for _, text := range [...]*string{&f.Pattern, &f.Cause, &f.Remedy} {
		cache.String(c, text)
	}
	cache.Bool(c, &f.Doubtful)
	cache.Bool(c, &f.Fixable)
}

// Faults gives a rule's faults, with those that depend on where it lies. Only such a fault makes it read the file.
func Faults(p *rules.Project, file *rules.File) []Fault {
	if !file.IsRule() {
		return nil
	}
	at := siteOf(p, file)
	if slices.ContainsFunc(file.Written, func(pattern string) bool { return at.misspelling(pattern).cause != "" }) {
		if text, err := p.Read(file.Path); err == nil {
			return examine(text, at).faults()
		}
	}
	data := p.Memo().Remember("faults:"+file.Path, fsys.VersionOfText("").With(file.Hash), func() string {
		text, _ := p.Read(file.Path)
		faults := diagnose(text, frontmatter.Read(text), file.Scope)
		return cache.Encode(describe(&faults))
	})
	var faults []Fault
	cache.Decode(data, describe(&faults))
	return faults
}

func describe(faults *[]Fault) func(*cache.Codec) {
	return func(c *cache.Codec) {
		cache.Slice(c, faults, func(c *cache.Codec, fault *Fault) { fault.fields(c) })
	}
}

func diagnose(text string, host frontmatter.Header, scope pattern.Scope) []Fault {
	if decoded, ok := fromUTF16(text); ok {
		if meant := examine(decoded, nil); meant.wantsScope() {
			return []Fault{{Effect: Ignored, Line: 1, Cause: "the file is saved as UTF-16", Remedy: "Save it as UTF-8."}}
		}
		return nil
	}
	// Editors show some instruction files inside a fence of this name, and copies keep it.
	if first := rowAt(text, 0); strings.HasPrefix(text, "```") && strings.TrimLeft(first.text, "`") == "instructions" && examine(text[first.next:], nil).wantsScope() {
		return []Fault{{Effect: Ignored, Line: 1, Doubtful: true, Cause: "the header is inside a code fence", Remedy: "Remove the fence from around the file."}}
	}
	return newExam(text, host, scope, nil).faults()
}

// fromUTF16 decodes the beginning of a text that starts with a UTF-16 byte order mark.
func fromUTF16(text string) (string, bool) {
	high := 0
	if strings.HasPrefix(text, "\xff\xfe") {
		high = 1
	} else if !strings.HasPrefix(text, "\xfe\xff") {
		return "", false
	}
	units := make([]uint16, min(len(text), maxDraftSize)/2)
	for i := range units {
		units[i] = uint16(text[2*i+high])<<8 | uint16(text[2*i+1-high])
	}
	return string(utf16.Decode(units)), true
}

// exam sets a header as the host reads it beside the header as its author sees it.
type exam struct {
	draft
	host  frontmatter.Header
	scope pattern.Scope
	site  *site // nil when only the text is known
}

// trouble is a fault with the edits that remove it, if there is one right way.
type trouble struct {
	Fault
	edits []splice
}

func examine(text string, at *site) *exam {
	host := frontmatter.Read(text)
	return newExam(text, host, host.Scope(), at)
}

func newExam(text string, host frontmatter.Header, scope pattern.Scope, at *site) *exam {
	return &exam{draft: readDraft(text, host, len(scope.Patterns) > 0), host: host, scope: scope, site: at}
}

func (e *exam) troubles() []trouble {
	switch {
	case len(e.scope.Patterns) == 0 && e.wantsScope():
		return []trouble{e.whyIgnored()}
	case len(e.scope.Patterns) == 0:
		return nil
	}
	if misread, ok := e.misreading(); ok {
		return []trouble{misread}
	}
	return e.patternTroubles()
}

func (e *exam) faults() []Fault {
	troubles := e.troubles()
	if len(troubles) == 0 {
		return nil
	}
	repaired := e.repair(func(Effect) bool { return true }) != e.text
	faults := make([]Fault, len(troubles))
	for i, found := range troubles {
		faults[i] = found.Fault
		faults[i].Fixable = repaired && found.edits != nil
	}
	return faults
}

func (e *exam) trouble(effect Effect, offset int, cause, remedy string, edits ...splice) trouble {
	return trouble{Fault{Effect: effect, Line: e.lineOf(offset), Cause: cause, Remedy: remedy}, edits}
}

// cite shortens an author's text for a message.
func cite(text string) string { return display.Shorten(jstext.Trim(text), 100) }
