package rules

import (
	"runtime"
	"strings"
	"sync"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
)

// Below this many bytes, and past this many workers, starting threads costs more than they save.
const (
	parallelFrom = 64 << 10
	maxWorkers   = 8
)

// document gives a candidate's parsed text, or nil if it cannot be read.
func (p *Project) document(c candidate) *Document {
	if document := p.remembered(c); document != nil {
		return document
	}
	text, err := p.Read(c.Real)
	if err != nil {
		return nil
	}
	var document *Document
	if c.Kind == Memory {
		document = parseMemory(text, p.Tokenizer)
	} else {
		document = Parse(text, p.Tokenizer)
	}
	p.remember(c, document)
	return document
}

func (p *Project) remembered(c candidate) *Document {
	if document, ok := p.documents[c.Real]; ok {
		return document
	}
	data, ok := p.memo.Get(c.Real, c.Version)
	if !ok {
		return nil
	}
	document := recallDocument(data, func() (string, error) { return p.Read(c.Real) })
	if document == nil {
		return nil
	}
	p.documents[c.Real] = document
	return document
}

func (p *Project) remember(c candidate, document *Document) {
	p.documents[c.Real] = document
	p.memo.Put(c.Real, c.Version, cache.Encode(document.fields))
}

// parseAhead parses on every core the rules that are not remembered.
func (p *Project) parseAhead(candidates []candidate) {
	var missing []candidate
	var size int64
	for _, c := range candidates {
		if c.Type == fsys.Regular && c.Size <= MaxFileSize && p.remembered(c) == nil {
			missing = append(missing, c)
			size += c.Size
		}
	}
	if size < parallelFrom {
		return
	}
	documents := make([]*Document, len(missing))
	type job struct {
		index int
		text  string
	}
	jobs := make(chan job, len(missing))
	work := func() {
		// A panic here would be out of every caller's reach. The file stays unparsed, and document meets it again.
		defer func() { _ = recover() }()
		for next := range jobs {
			documents[next.index] = Parse(next.text, p.Tokenizer)
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers) - 1 {
		workers.Go(work)
	}
	for i, c := range missing {
		if text, err := p.Read(c.Real); err == nil {
			jobs <- job{i, text}
		}
	}
	close(jobs)
	work()
	workers.Wait()
	for i, document := range documents {
		if document != nil {
			p.remember(missing[i], document)
		}
	}
}

// textExtensions are the ones that the host reads as instructions.
const textExtensions = " md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts" +
	" py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd" +
	" env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart" +
	" ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt" +
	" rst adoc asciidoc org tex latex lock log diff patch "

// isText reports whether a name has one of textExtensions, or none.
func isText(path string) bool {
	_, name := fsys.Split(path)
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || name[dot:] == ".md" {
		return true
	}
	extension := strings.ToLower(name[dot+1:])
	return !strings.Contains(extension, " ") && strings.Contains(textExtensions, " "+extension+" ")
}

// list gives the names in a folder.
func (p *Project) list(dir fsys.Node) ([]string, error) {
	names, ok := p.memo.Get(dir.Real, dir.Version)
	if !ok {
		found, err := p.tree.Source.List(dir.Real)
		if err != nil {
			return nil, err
		}
		names = strings.Join(found, "/")
		p.memo.Put(dir.Real, dir.Version, names)
	}
	if names == "" {
		return nil, nil
	}
	return strings.Split(names, "/"), nil
}
