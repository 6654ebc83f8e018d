package rules

import (
	"fmt"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/tokens"
)

// store reads and parses each file once, for all the views of a project.
type store struct {
	tree      fsys.Tree
	memo      *cache.Memo
	tokenizer tokens.Tokenizer
	texts     onceMap[readResult]
	documents onceMap[*Document]
	index     struct {
		once  sync.Once
		names []string
		err   error
	}
}

type readResult struct {
	text string
	err  error
}

func newStore(place Place, options Options) *store {
	if options.Source == nil {
		options.Source = fsys.Disk{}
	}
	if options.Memo == nil {
		options.Memo = &cache.Memo{}
	}
	return &store{tree: fsys.NewTree(options.Source, place.Launch), memo: options.Memo, tokenizer: options.Tokenizer}
}

func (s *store) read(path string) (string, error) {
	result := s.texts.get(path, func() readResult {
		text, err := s.tree.Source.Read(path, MaxFileSize)
		return readResult{text: text, err: err}
	})
	return result.text, result.err
}

// list returns the names in a folder.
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
	return strings.Split(names, "/"), nil
}

// document returns a file's parsed text, or nil if it cannot be read.
func (s *store) document(file fsys.Node, kind Kind) *Document {
	path := file.Real
	return s.documents.get(path, func() *Document {
		if data, ok := s.memo.Get(path, file.Version); ok {
			document := &Document{content: content{read: func() (string, error) { return s.read(path) }}}
			if cache.Decode(data, document.fields) {
				return document
			}
		}
		text, err := s.read(path)
		if err != nil {
			return nil
		}
		parse := Parse
		if kind == Memory {
			parse = parseMemory
		}
		document := parse(text, s.tokenizer)
		s.memo.Put(path, file.Version, cache.Encode(document.fields))
		return document
	})
}

// parseAhead parses on every core the rules that the memo does not have.
func (s *store) parseAhead(tree fsys.Tree, names []string) {
	var missing []fsys.Node
	for _, name := range names {
		file := tree.Resolve(name)
		if _, remembered := s.memo.Get(file.Real, file.Version); !remembered && file.Type == fsys.Regular {
			_, _ = s.read(file.Real) // A Source need not be safe for concurrent use.
			missing = append(missing, file)
		}
	}
	if len(missing) > 1 {
		InParallel(missing, func(file fsys.Node) { s.document(file, Rule) })
	}
}

// InParallel works on the items on every core. A panic reaches the caller, where the hook can recover from it.
func InParallel[T any](items []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%v", cause)
				}
			}()
			work(item)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		panic(err)
	}
}

// onceMap keeps the first value that is computed for each key. It is safe for concurrent use.
type onceMap[V any] struct {
	mu     sync.Mutex
	values map[string]V
}

func (m *onceMap[V]) get(key string, compute func() V) V {
	m.mu.Lock()
	value, known := m.values[key]
	m.mu.Unlock()
	if known {
		return value
	}
	value = compute()
	m.mu.Lock()
	defer m.mu.Unlock()
	if first, known := m.values[key]; known {
		return first
	}
	if m.values == nil {
		m.values = map[string]V{}
	}
	m.values[key] = value
	return value
}
