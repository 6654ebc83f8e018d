package slim

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
)

// anchor is a place in a file as a link names it.
type anchor struct {
	file *Source
	name string
}

// findAnchors returns the new place of each heading, and of each anchor that is spelt out.
func (l *layout) findAnchors() map[anchor]anchor {
	newNames := map[*draft][]string{}
	for _, home := range l.drafts {
		newNames[home] = home.after.Markdown.Anchors()
	}
	anchors := map[anchor]anchor{}
	for _, source := range l.files {
		text := source.Markdown
		headings := make([]anchor, len(text.Sections))
		for i, name := range text.Anchors() {
			id := source.id(source.pieceAt(text.Sections[i].Start))
			home := l.homeOf(id)
			if section := home.after.Markdown.SectionAt(home.starts[id]); section >= 0 && name != "" {
				headings[i] = anchor{file: home.source, name: newNames[home][section]}
				anchors[anchor{file: source, name: name}] = headings[i]
			}
		}
		for _, written := range source.writtenAnchors() {
			was := anchor{file: source, name: strings.ToLower(written.Name)}
			if _, isTaken := anchors[was]; isTaken || !text.InProse(written.Offset) && !text.InComment(written.Offset) {
				continue
			}
			is := anchor{file: l.homeOf(source.id(source.pieceAt(written.Offset))).source, name: was.name}
			// A tag above a heading travels with the section before, but its links are meant for the heading.
			if written.Above >= 0 && headings[written.Above].file != nil && headings[written.Above].file != is.file {
				is = headings[written.Above]
			}
			anchors[was] = is
		}
	}
	return anchors
}

// homeOf returns the file that the links to a piece lead to. A heading or a tag that left with its text follows the
// first piece of that.
func (l *layout) homeOf(id pieceID) *draft {
	end := id.piece().Next
	if id.piece().Kind == Tag {
		end = id.pieceAt(id.EnclosureAt(id.piece().Start).End)
	}
	for i := id.index; i < end; i++ {
		if to := l.targets[id.id(i)]; to != nil && (i == id.index || !l.remains[id]) {
			return l.drafts[to.Source]
		}
	}
	return l.drafts[id.Source]
}

// adjusted returns a range of a source as it is written in a file: its links lead where they did, and it imports
// nothing into another file.
func (l *layout) adjusted(from *Source, within markdown.Range, home *draft) string {
	edits := l.lostImports(from, within, home.source)
	for _, link := range markdown.Within(from.Markdown.Links, within) {
		edits = append(edits, diag.Edit{Start: link.Start, End: link.End, Text: l.relink(from, link, home.source)})
	}
	return replace(from.Markdown.Text, within, edits)
}

func (l *layout) relink(from *Source, link markdown.Link, home *Source) string {
	written := from.Markdown.Slice(link.Range)
	file := written
	if at := strings.IndexAny(written, "#?"); at >= 0 {
		file = written[:at]
	}
	suffix := written[len(file):]
	// It leads nowhere in the comment "[//]: # (note)", or as the one word of a footnote.
	if strings.Trim(written, "#<>") == "" || strings.HasPrefix(strings.TrimSpace(from.Markdown.Slice(link.Lines)), "[^") {
		return written
	}
	if first, _, _ := strings.Cut(file, "/"); strings.Contains(first, ":") || strings.IndexAny(file, `~${\`) == 0 {
		return written // It is a URL, a path in the home folder or a variable.
	}
	fromRoot := strings.HasPrefix(file, "/")
	was := from.anchorOf(link)
	if is, ok := l.anchors[was]; ok && (is != was || home != from) {
		if is.name != was.name {
			suffix = "#" + is.name
		}
		if is.file == home && (file == "" || was.file != home) {
			return suffix
		}
		return spelledPath(home, is.file.Path) + suffix
	}
	switch {
	case home == from || fromRoot || file != "" && filepath.Dir(home.Path) == filepath.Dir(from.Path):
		return written
	case file == "":
		return spelledPath(home, from.Path) + suffix
	case !strings.ContainsAny(file, "./") && !from.leadsSomewhere(file, filepath.Dir(from.Path)):
		return written // It is a placeholder, as in [text](url).
	case !from.leadsSomewhere(file, filepath.Dir(from.Path)) && from.leadsSomewhere(file, from.Base):
		return written // It is meant from the project's top, where the model works.
	case strings.HasSuffix(file, "/"):
		suffix = "/" + suffix
	}
	// The link's own spelling is kept, since it may hold escapes.
	target := path.Join(spellForLink(filepath.Dir(from.Path)), file)
	return fsys.Relative(spellForLink(filepath.Dir(home.Path)), target) + suffix
}

func (s *Source) leadsSomewhere(link, from string) bool {
	name, _ := url.PathUnescape(link)
	_, entry := s.Resolve(filepath.Join(from, name))
	return entry.Type != fsys.Missing
}

// anchorOf returns the heading that a link names. Its file is nil unless that has been opened.
func (s *Source) anchorOf(link markdown.Link) anchor {
	file, fragment := link.Parts()
	found := anchor{file: s, name: strings.ToLower(fragment)}
	if file != "" && fragment != "" {
		folder := filepath.Dir(s.Path)
		if strings.HasPrefix(file, "/") {
			folder = s.Root
		}
		target, _ := s.Resolve(filepath.Join(folder, file))
		found.file = s.sources[target]
	}
	if found.file == nil {
		return found
	}
	spellings := found.file.anchorSpellings()
	meant := spellings[markdown.AnchorKey(fragment)]
	if meant != "" && spellings[found.name] != found.name {
		found.name = meant
	}
	return found
}

// findAnchorSpellings returns each anchor by itself, and by the key that check accepts for it too.
func (s *Source) findAnchorSpellings() map[string]string {
	spellings := map[string]string{}
	names := s.Markdown.Anchors()
	for _, written := range s.writtenAnchors() {
		names = append(names, strings.ToLower(written.Name))
	}
	for _, name := range names {
		spellings[name] = name
		if key := markdown.AnchorKey(name); key != "" {
			spellings[key] = cmp.Or(spellings[key], name)
		}
	}
	return spellings
}

func spelledPath(in *Source, target string) string {
	return spellForLink(fsys.Relative(filepath.Dir(in.Path), target))
}

func spellForLink(name string) string {
	var spelled strings.Builder
	for _, c := range []byte(filepath.ToSlash(name)) {
		if strings.IndexByte(` "#%&'():<>?\|`, c) >= 0 {
			fmt.Fprintf(&spelled, "%%%X", c)
		} else {
			spelled.WriteByte(c)
		}
	}
	return spelled.String()
}
