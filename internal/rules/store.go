package rules

import (
	"cmp"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/tokens"
)

// store reads and parses each file once, for all the views of a project.
type store struct {
	tree          fsys.Tree
	memo          *cache.Memo
	tokenizer     tokens.Tokenizer
	expected      int // about how many paths a load will look at
	texts         OnceMap[string, result[string]]
	documents     OnceMap[string, *Document] // by path
	files, skills OnceMap[string, *Document] // by text, so that the copies of a file share one parse
	index         lazy[result[[]string]]     // the files that git tracks and tracked asks about
}

type result[T any] struct {
	value T
	err   error
}

func newStore(place Place, options Options) *store {
	s := &store{memo: cmp.Or(options.Memo, &cache.Memo{}), tokenizer: options.Tokenizer}
	switch source := options.Source.(type) {
	case nil:
		options.Source = fsys.Disk{}
		s.expected = s.memo.Len() // The memo of another source may span all of a history.
	case overlay:
		s.expected = source.below.expected
	}
	s.tree = fsys.NewTreeOfSize(options.Source, place.Launch, s.expected)
	return s
}

func (s *store) read(path string) (string, error) {
	text := s.texts.Get(path, func() (text result[string]) {
		text.value, text.err = s.tree.Source.Read(path, MaxFileSize)
		return text
	})
	return text.value, text.err
}

// list returns the sorted names in a folder, which the caller must not change.
func (s *store) list(dir fsys.Node) ([]string, error) {
	names, ok := s.memo.Get(dir.Real, dir.Version)
	if !ok {
		found, err := s.tree.Source.List(dir.Real)
		if err != nil {
			return nil, err
		}
		names = strings.Join(found, "/")
		s.memo.Put(dir.Real, dir.Version, names)
	}
	if names == "" {
		return nil, nil
	}
	listed := strings.Split(names, "/")
	s.tree.Note(dir.Real, listed)
	return listed, nil
}

// document returns a file's parsed text, or nil if it cannot be read.
func (s *store) document(file fsys.Node, kind Kind) *Document {
	path := file.Real
	if laid, ok := s.tree.Source.(overlay); ok && laid.top.Stat(path).Type == fsys.Missing {
		return laid.below.document(file, kind)
	}
	return s.documents.Get(path, func() *Document {
		if data, ok := s.memo.Get(path, file.Version); ok {
			document := &Document{content: content{store: s, path: path}}
			if cache.Decode(data, document.fields) {
				return document
			}
		}
		text, err := s.read(path)
		if err != nil {
			return nil
		}
		var document *Document
		if kind == Memory {
			document = parseMemory(text, s.tokenizer)
		} else {
			document = s.parseFile(text)
		}
		s.memo.Put(path, file.Version, cache.Encode(document.fields))
		return document
	})
}

type parser func(text string, tokenizer tokens.Tokenizer) *Document

func (s *store) parse(known *OnceMap[string, *Document], text string, as parser) *Document {
	return known.Get(text, func() *Document { return as(text, s.tokenizer) })
}

// parseFile asks the lowest store, since the versions of a project have most of their texts in common.
func (s *store) parseFile(text string) *Document {
	if laid, ok := s.tree.Source.(overlay); ok {
		return laid.below.parseFile(text)
	}
	return s.parse(&s.files, text, Parse)
}

// parseAhead parses on every core the rules that the memo does not have.
func (s *store) parseAhead(tree fsys.Tree, names []string) {
	var missing []fsys.Node
	for _, name := range names {
		file := tree.Resolve(name)
		if _, remembered := s.memo.Get(file.Real, file.Version); !remembered && file.Type == fsys.Regular {
			missing = append(missing, file)
		}
	}
	parallel.Each(missing, func(file fsys.Node) { s.document(file, Rule) })
}
