package slim

import (
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
)

// adjusted gives a range of the source with its links written for the sheet that it lands on.
func (l *layout) adjusted(within markdown.Range, home *sheet, replacements []replacement) string {
	for _, link := range markdown.Within(l.Markdown.Links, within) {
		replacements = append(replacements, replacement{link.Range, l.relink(link, home)})
	}
	return replace(l.Markdown.Text, within, replacements)
}

func (l *layout) relink(link markdown.Link, home *sheet) string {
	written := l.Markdown.Slice(link.Range)
	file, suffix := written, ""
	if at := strings.IndexAny(written, "#?"); at >= 0 {
		file, suffix = written[:at], written[at:]
	}
	if first, _, _ := strings.Cut(file, "/"); strings.Contains(first, ":") || strings.IndexAny(file, `/~${\`) == 0 {
		return written // a URL, an absolute path or a variable
	}
	source, from := l.linkPath(l.Path), l.linkPath(home.path)
	target := path.Join(path.Dir(source), file)
	if file == "" {
		target = source
	}
	if part, ok := l.anchoredPart(suffix); ok && target == source {
		if l.homes[part] == home && file == "" || l.homes[part].path == l.Path && home.path == l.Path {
			return file + l.fragment(part, suffix)
		}
		return relativePath(path.Dir(from), l.linkPath(l.homes[part].path)) + l.fragment(part, suffix)
	}
	if from == source || file != "" && path.Dir(from) == path.Dir(source) {
		return written
	}
	if strings.HasSuffix(file, "/") {
		suffix = "/" + suffix
	}
	return relativePath(path.Dir(from), target) + suffix
}

func (l *layout) anchoredPart(fragment string) (int, bool) {
	anchor, err := url.PathUnescape(strings.TrimPrefix(fragment, "#"))
	part, ok := l.oldAnchors[strings.ToLower(anchor)]
	return part, ok && err == nil && anchor != "" && l.newAnchors != nil
}

// fragment keeps the spelling of a fragment that still names its part.
func (l *layout) fragment(part int, written string) string {
	if named, ok := l.oldAnchors[l.newAnchors[part]]; ok && named == part {
		return written
	}
	return "#" + l.newAnchors[part]
}

// linkPath spells a file's path from the root as a link would.
func (s *Source) linkPath(file string) string {
	relative, _ := fsys.Within(s.Root, file)
	var spelled strings.Builder
	for _, c := range []byte(relative) {
		if strings.IndexByte(` "#%&'():<>?\|`, c) >= 0 {
			spelled.WriteString("%" + strings.ToUpper(strconv.FormatInt(int64(c), 16)))
		} else {
			spelled.WriteByte(c)
		}
	}
	return spelled.String()
}

// relativePath leads from a folder to a target, with slashes.
func relativePath(folder, target string) string {
	relative, err := filepath.Rel(folder, target)
	if err != nil {
		return target
	}
	return filepath.ToSlash(relative)
}

// copyDefinitions repeats the link definitions that a range uses and that land in another file.
func (l *layout) copyDefinitions(within markdown.Range, home *sheet) {
	for _, use := range markdown.Within(l.Markdown.Uses, within) {
		if l.homes[l.partAt(use.Definition)] == home || home.defined[use.Definition] {
			continue
		}
		lines := definitionIn(l.Markdown, use).Lines
		lines.Start += strings.IndexByte(l.Markdown.Slice(lines), '[') // past a list marker
		home.paragraph(l.adjusted(lines, home, nil))
		if home.defined == nil {
			home.defined = map[int]bool{}
		}
		home.defined[use.Definition] = true
	}
}

func definitionIn(d *markdown.Document, use markdown.Use) markdown.Link {
	return markdown.Within(d.Links, markdown.Range{Start: use.Definition, End: use.Definition + 1})[0]
}

// anchors gives for each part the anchor of its heading where it lands.
func (l *layout) anchors() []string {
	onSheet := map[*sheet][]string{}
	for _, sheet := range l.sheets {
		onSheet[sheet] = anchorsOf(sheet.parsed)
	}
	anchors := make([]string, len(l.Parts))
	for part, home := range l.homes {
		if section := home.parsed.SectionAt(l.landings[part].Start); section >= 0 {
			anchors[part] = onSheet[home][section]
		}
	}
	return anchors
}

// anchorsOf names each section as GitHub does.
func anchorsOf(d *markdown.Document) []string {
	anchors := make([]string, len(d.Sections))
	seen := map[string]int{}
	for i, section := range d.Sections {
		anchor := strings.Map(func(r rune) rune {
			switch {
			case r == ' ':
				return '-'
			case r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.Nd):
				return unicode.ToLower(r)
			}
			return -1
		}, section.Title)
		if anchors[i] = anchor; seen[anchor] > 0 {
			anchors[i] += "-" + strconv.Itoa(seen[anchor])
		}
		seen[anchor]++
	}
	return anchors
}
