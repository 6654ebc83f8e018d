package planner

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/evidence"
)

// file is a source that has been read for planning.
type file struct {
	*slim.Source
	doc        *evidence.Text
	root       *node
	records    []markdown.Record
	entries    []orderedEntry
	uses       map[string]int         // how often each word occurs
	spellings  func() map[string]bool // of the words that stand between spaces
	titles     map[string]int         // and each heading
	name       string                 // relative to Base
	allBlocks  []*node
	repository *evidence.Repository // once it has been searched
	foreign    []string             // the scope that the project wrote for it, if not for the host
	meantScope pattern.Scope        // that its header has and the host ignores
	// A main file is about the whole project. A rule or an import is about one topic.
	isMain    bool
	isRule    bool
	isScoped  bool
	isPrivate bool
	isGlobal  bool // on purpose
	isBroken  bool // the host ignores its paths, for a fault in its header
	// What is left of a rule costs so much that it is worth overruling its authors' scope or grouping.
	isOverlarge bool
}

func readFiles(sources []*slim.Source) []*file {
	files := make([]*file, len(sources))
	parallel.Times(len(sources), func(i int) { files[i] = readFile(sources[i]) })
	return files
}

func readFile(source *slim.Source) *file {
	f := &file{Source: source, doc: evidence.NewText(source.Markdown), root: outline(source)}
	f.records = f.doc.Records()
	f.entries = orderedEntries(f.doc, f.root)
	joinBlocks(f.doc, f.root)
	f.name = fsys.Relative(source.Base, source.Path)
	f.isMain = slices.Contains(rules.MainNames, path.Base(f.name))
	if loaded := source.File; loaded != nil {
		f.isRule = loaded.IsRule() || strings.Contains(f.name, ".claude/rules/")
		f.isMain = f.isMain || !f.isRule && loaded.ImportedBy == nil
		f.isScoped = !loaded.AtStart
		f.isPrivate = source.IsIgnored() || loaded.Kind == rules.LocalMD && !slices.Contains(source.BaseFiles, f.name)
	}
	f.isGlobal = f.isMeantGlobal()
	f.foreign = f.foreignScope()
	f.isBroken = f.File != nil && len(f.foreign) == 0 && headers.IgnoresScope(f.Project, f.File)
	if f.isBroken {
		f.meantScope = source.MeantHeader().Scope()
	}
	owned := f.generated()
	agentTalk := strings.Split(string(phrase.AgentTalk), ",")
	f.uses = map[string]int{}
	f.spellings = sync.OnceValue(func() map[string]bool {
		spelled := map[string]bool{}
		for word := range strings.FieldsSeq(f.doc.Text) {
			spelled[strings.TrimRight(word, ".,;:")] = true
		}
		return spelled
	})
	f.allBlocks = f.root.blocks()
	words := make([][]string, len(f.allBlocks))
	parallel.Times(len(words), func(i int) { words[i] = f.readBlock(f.allBlocks[i]) })
	for i, block := range f.allBlocks {
		for above := block.parent; above != nil; above = above.parent {
			above.tokens += block.tokens
		}
		for _, word := range words[i] {
			f.uses[word]++
			if slices.Contains(agentTalk, word) {
				block.agentTalk++
			}
		}
		if slices.ContainsFunc(owned, func(r markdown.Range) bool { return r.Start < block.End && block.Start < r.End }) {
			block.stays = staysGenerated
		}
	}
	f.titles = map[string]int{}
	for _, section := range f.doc.Sections {
		f.titles[section.Title]++
	}
	f.inheritOrders(f.root)
	return f
}

// readBlock notes a block's size, clues and orders, and returns its words.
func (f *file) readBlock(block *node) []string {
	block.lower = strings.ToLower(f.doc.Slice(block.Range))
	block.tokens = f.Cost(block.Range)
	block.clues = f.doc.Read(block.Range)
	_, isOrdered := markdown.At(f.entries, block.Start)
	all := hasOrderLabel(f.doc, block.Range) || block.kind == slim.Item && isOrdered
	block.orders = ordersIn(f.doc, block.Range, all, f.entries...)
	return phrase.LowerWords(block.lower)
}

// generated returns the ranges that a generator owns: its blocks, or the whole file if that says so at its top.
func (f *file) generated() []markdown.Range {
	const opening = 3 // blocks
	doc := f.doc
	isNotice := func(block markdown.Block) bool {
		saysSo := func(sentence markdown.Range) bool {
			return opensWith(strings.ToLower(doc.Slice(sentence)), phrase.SelfGenerated)
		}
		return phrase.NoEditing.In(doc.Slice(block.Range)) && slices.ContainsFunc(sentences(doc, block.Range), saysSo)
	}
	top := doc.Blocks[:min(len(doc.Blocks), opening)]
	if phrase.GeneratedNotice.In(topComment(doc)) || slices.ContainsFunc(top, isNotice) {
		return []markdown.Range{{Start: 0, End: len(doc.Text)}}
	}
	return f.GeneratedBlocks()
}

// topComment returns the comment that opens a file's body, in lower case.
func topComment(doc *evidence.Text) string {
	if len(doc.Comments) == 0 || strings.TrimSpace(doc.Text[doc.Preamble.Start:doc.Comments[0].Start]) != "" {
		return ""
	}
	return strings.ToLower(doc.CommentText(doc.Comments[0]))
}

// isMeantGlobal reports whether a rule says that it is to load at every start: to Cursor, in a comment, or at its top.
func (f *file) isMeantGlobal() bool {
	const opening = 600 // bytes
	top := strings.ToLower(f.doc.Text[f.root.Start:min(f.root.Start+opening, f.root.End)])
	saysSo := phrase.AlwaysLoaded.In(topComment(f.doc)) || strings.Contains(top, "always-loaded")
	return f.isRule && !f.isScoped && (saysSo || frontmatter.Read(f.doc.Text).Flag("alwaysApply"))
}

// foreignScope returns the patterns that the project gave this rule for Cursor or Copilot, in its header or a twin's.
// The paths of an import are such too, since it loads whatever they say.
func (f *file) foreignScope() []string {
	texts := []string{
		f.doc.Text, f.neighbour(".cursor/rules/" + f.stem() + ".mdc"),
		f.neighbour(".github/instructions/" + f.stem() + ".instructions.md"),
	}
	for _, text := range texts {
		header := frontmatter.Read(text)
		written := slices.Concat(header.Strings("globs"), header.Strings("applyTo"))
		if !f.isRule && !f.isMain {
			written = union(written, header.Strings("paths"))
		}
		if scope := patternsOf(written); len(scope) > 0 {
			return scope
		}
	}
	return nil
}

// neighbour returns the text of a file beneath the base folder, or nothing if there is none that may be read.
func (f *file) neighbour(name string) string {
	name = filepath.Join(f.Base, name)
	if !f.Trusted(name) {
		return ""
	}
	text, _ := f.Read(name)
	return text
}

// isTop reports whether a node is the file, or the one heading above all of it.
func (f *file) isTop(n *node) bool {
	if n == f.root {
		return true
	}
	sections := f.doc.Sections
	return n.isSection() && len(sections) > 0 && n.Start == sections[0].Start && sections[0].End == len(f.doc.Text) &&
		(sections[0].Level == 1 || !f.isMain)
}

// stem returns the file's name without its folder and extension.
func (f *file) stem() string { return strings.TrimSuffix(path.Base(f.name), ".md") }

// titleOf returns a section's heading. At the top of a file on one topic, the file's name says as much.
func (f *file) titleOf(n *node) string {
	if !f.isTop(n) {
		return n.title
	}
	title := strings.TrimSuffix(f.name, ".md")
	if _, inRules, ok := strings.Cut(title, "rules/"); ok {
		title = inRules
	}
	if len(f.doc.Sections) > 0 {
		title += " " + f.doc.Sections[0].Title
	}
	return title
}
