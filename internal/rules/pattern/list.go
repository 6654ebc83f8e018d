package pattern

import (
	"iter"
	"path"
	"strings"
	"unicode/utf8"
)

// List holds sorted paths with slashes, for trying many patterns on all of them.
type List struct {
	names []name
	// A pattern matches a file through its name or one of its folders', so the ending of that name finds it.
	byEnding map[uint16][]*name
}

// name is the path of a file or a folder.
type name struct {
	path     string
	isFolder bool
}

// NewList indexes sorted paths.
func NewList(paths []string) *List {
	l := &List{names: make([]name, 0, len(paths)*3/2), byEnding: map[uint16][]*name{}}
	previous := ""
	for _, file := range paths {
		l.names = append(l.names, name{path: file})
		for end := strings.LastIndexByte(file, '/'); end > 0; end = strings.LastIndexByte(file[:end], '/') {
			if strings.HasPrefix(previous, file[:end+1]) {
				break
			}
			l.names = append(l.names, name{path: file[:end], isFolder: true})
		}
		previous = file
	}
	for i := range l.names {
		n := &l.names[i]
		l.byEnding[anyEnding] = append(l.byEnding[anyEnding], n)
		if key := ending(n.path); key != anyEnding {
			l.byEnding[key] = append(l.byEnding[key], n)
		}
	}
	return l
}

const anyEnding = 0

// ending returns the last two bytes of a text, without letter case.
func ending(text string) uint16 {
	if len(text) < 2 {
		return anyEnding
	}
	return uint16(text[len(text)-2])<<8 | uint16(text[len(text)-1]) | 0x2020
}

// Folders yields every folder.
func (l *List) Folders() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, n := range l.names {
			if n.isFolder && !yield(n.path) {
				return
			}
		}
	}
}

// Matching yields the files and folders that a pattern matches beneath base, which is empty or ends in a slash.
func (l *List) Matching(base string, p Pattern) iter.Seq[string] {
	return func(yield func(string) bool) {
		if p.Negated || p.Void() {
			return
		}
		prefix, suffix := p.plainEnds()
		for _, n := range l.byEnding[ending(suffix)] {
			text, inside := strings.CutPrefix(n.path, base)
			if !p.Anchored {
				text = text[strings.LastIndexByte(text, '/')+1:]
			}
			if !inside || !hasEnds(text, prefix, suffix) {
				continue
			}
			folded := Fold(text)
			if p.matches(folded, path.Base(folded), n.isFolder) && !yield(n.path) {
				return
			}
		}
	}
}

func hasEnds(text, prefix, suffix string) bool {
	return len(text) >= max(len(prefix), len(suffix)) &&
		strings.EqualFold(text[len(text)-len(suffix):], suffix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// plainEnds returns the ASCII text that every match of a pattern starts with, and ends with.
func (p *Pattern) plainEnds() (prefix, suffix string) {
	isPlain := func(r rune) bool { return r < utf8.RuneSelf && !strings.ContainsRune(`*?[]\`, r) }
	prefix = strings.TrimSuffix(p.Glob, strings.TrimLeftFunc(p.Glob, isPlain))
	suffix = strings.TrimPrefix(p.Glob, strings.TrimRightFunc(p.Glob, isPlain))
	// A ** can stand for nothing, and takes a slash with it.
	return strings.TrimSuffix(prefix, "/"), strings.TrimPrefix(suffix, "/")
}
