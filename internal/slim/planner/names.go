package planner

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim"
)

const (
	narrow   = 0.6 // A scope that more tasks touch says little about its rule.
	maxTopic = 50  // characters
)

// destination returns a free path for a group. A second word tells more than a number, which is the last resort.
func (w *writer) destination(g *group, topics []string) string {
	first := g.pieces[0]
	if first.needsOnlyHeader() && g.kind != inDocument {
		return first.Name()
	}
	folder := filepath.Join(first.Base, ".claude", "rules")
	if g.kind == inDocument {
		folder = filepath.Join(first.Base, "docs")
	} else if first.Base == first.ConfigDir || first.ForEveryProject() {
		folder = filepath.Join(first.Base, "rules")
	}
	extension := ".md"
	if first.isPrivate {
		extension = ".local.md"
	}
	stem := cmp.Or(phrase.Slug(topics[0]), "notes")
	isPart := first.isRule && g.kind != inDocument
	if isPart {
		stem = first.stem()
		if topics[0] == first.fileTopic() {
			topics = slices.Concat([]string{"details"}, topics[1:])
		}
	}
	names := []string{stem}
	for _, topic := range slices.Concat(topics, []string{"details", "rest"}) {
		if second := phrase.Slug(topic); !strings.Contains(stem, second) && !strings.Contains(second, stem) {
			names = append(names, stem+"-"+second)
		}
	}
	for i := 0; ; i++ {
		name := fmt.Sprint(stem, "-", i-len(names)+2)
		if i < len(names) {
			name = names[i]
		}
		name = filepath.Join(folder, name+extension)
		if w.taken[name] || i == 0 && isPart {
			continue
		}
		if _, entry := first.Resolve(name); entry.Type == fsys.Missing && !hasNamesake(name) {
			w.taken[name] = true
			return first.Show(name)
		}
	}
}

// hasNamesake reports whether a path differs from a file's only in letter case. On macOS and Windows they are one.
func hasNamesake(path string) bool {
	names, _ := fsys.Disk{}.List(filepath.Dir(path)) // The folder may be yet to come.
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, filepath.Base(path)) })
}

// topics returns what a group is about, the most telling first. There is at least one. The summary is for the map.
func (p *planner) topics(g *group) (topics []string, summary string) {
	held := map[*node]int{}
	for _, member := range g.pieces {
		for above := member.node; above != nil; above = above.parent {
			held[above] += member.tokens
		}
	}
	labels := map[string]int{}
	headings := map[string]int{}
	for _, member := range g.pieces {
		labels[p.label(member, held)] += member.tokens
		if !member.isTop(member.node.section()) {
			headings[shorten(member.node.section().title)] += member.tokens
		}
	}
	topics = heaviestFirst(labels)
	var folders []string
	for _, area := range g.areas {
		folders = append(folders, p.repository.Called(area))
	}
	folders = slices.DeleteFunc(folders, func(name string) bool { return name == "" })
	// Many small pieces on a narrow scope have only that in common.
	if len(folders) > 0 && labels[topics[0]]*3 < g.tokens && p.chance(g.place) < narrow/2 {
		topics = union(folders[:1], topics)
	}
	summary = topics[0]
	if len(topics) > 1 && labels[summary]*2 < g.tokens && utf8.RuneCountInString(summary+topics[1]) < maxTopic {
		summary += ", " + topics[1]
	}
	return union(union(topics, heaviestFirst(headings)), folders), summary
}

// label returns the highest heading or bold opening above a piece that its group holds most of. Failing that, it names
// a narrow scope by its folder.
func (p *planner) label(member piece, held map[*node]int) string {
	label := ""
	for above := member.node; above != nil; above = above.parent {
		isMost := held[above]*2 >= above.tokens
		if above == member.root && !member.isMain && member.kind != inDocument && (isMost || member.kind != withFiles) {
			return member.fileTopic()
		}
		// A document is called after the lowest heading above most of it.
		fitsDocument := label == "" && held[above]*2 > held[member.root]
		if !member.isTop(above) && isMost && (member.kind != inDocument || fitsDocument) {
			label = cmp.Or(shorten(above.title), member.opening(above), label)
		}
	}
	if label == "" && member.kind == withFiles && len(member.areas) > 0 && p.chance(member.place) < narrow {
		label = p.repository.Called(member.areas[0])
	}
	return cmp.Or(label, shorten(member.node.section().title), member.fileTopic())
}

// opening returns the few words that head a row or that open a block in bold, unless they are code or a link.
func (f *file) opening(n *node) string {
	text := strings.TrimLeft(f.doc.Slice(n.Range), "- ")
	if !strings.HasPrefix(text, "**") && n.kind != slim.Row {
		return ""
	}
	words, _, _ := strings.Cut(strings.TrimLeft(text, "|* "), "**")
	words = strings.TrimRight(shorten(words), ":.")
	if len(strings.Fields(words)) > phrase.NameWords || strings.ContainsAny(words, "`[") {
		return ""
	}
	return words
}

func (f *file) fileTopic() string {
	if len(f.doc.Sections) > 0 && f.doc.Sections[0].Level == 1 && shorten(f.doc.Sections[0].Title) != "" {
		return shorten(f.doc.Sections[0].Title)
	}
	return f.stem()
}

// shorten returns a heading without its number and tags, and without the remark that often follows it.
func shorten(title string) string {
	for {
		first, rest, ok := strings.Cut(title, " ")
		isTag := strings.HasPrefix(first, "§") || strings.HasPrefix(first, "[") && strings.HasSuffix(first, "]")
		if !ok || !isTag && strings.ContainsFunc(first, unicode.IsLetter) {
			break
		}
		title = rest
	}
	for _, remark := range []string{" (", "（", " — ", " – ", " - ", " -- ", ": ", "：", " | ", "\n"} {
		if before, _, _ := strings.Cut(title, remark); utf8.RuneCountInString(before) > 1 {
			title = before
		}
	}
	return strings.TrimSpace(title)
}
