// Package rules models what Claude Code loads, at start and on touching a file. docs/host.md describes the behaviour.
package rules

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/tokens"
)

// What the host does with sizes.
const (
	MaxFileSize = 4 << 20 // a larger file is skipped

	CutAt200k = 40_000  // characters of an on-demand file that are sent with a 200k window
	CutAt1M   = 150_000 // and with a 1M window

	MemoryLines = 200 // of the auto-memory index
	MemoryChars = 25_000

	HostPrompt        = 37_000 // tokens of the host's own prompt and tools
	CompactionReserve = 33_000
)

// Project is what the host loads for one launch folder. It is not safe for concurrent use.
type Project struct {
	Place
	git.Checkout
	Tokenizer tokens.Tokenizer

	Start  []*File // what loads at start, in the host's order
	Scoped []*File // the scoped rules of the rule folders known at start
	// Skipped is what looks as if it should load and does not. It grows as Touch and Nested look into folders.
	Skipped []Skip

	tree      fsys.Tree
	memo      *cache.Memo
	settings  settings
	hasClaude bool // a project's CLAUDE.md loads at start, so no AGENTS.md does
	documents map[string]*Document
	texts     map[string]string
	nested    map[string][]*File
	entries   int
	err       error
}

// Options choose what a Project is read from. The zero value reads the disk and remembers nothing.
type Options struct {
	Source    fsys.Source
	Memo      *cache.Memo // must only ever be used with one Tokenizer
	Tokenizer tokens.Tokenizer
}

// Load reads what the host loads at start. It fails only past a limit.
func Load(place Place, options Options) (*Project, error) {
	if options.Source == nil {
		options.Source = fsys.Disk{}
	}
	if options.Memo == nil {
		options.Memo = &cache.Memo{}
	}
	p := &Project{
		Place: place, Tokenizer: options.Tokenizer,
		tree:      fsys.NewTree(options.Source, place.Launch),
		memo:      options.Memo,
		documents: map[string]*Document{}, texts: map[string]string{}, nested: map[string][]*File{},
	}
	p.Checkout = git.FindCheckout(p.tree, place.Launch)
	p.settings = p.readSettings()
	p.loadStart()
	return p, p.err
}

func (p *Project) loadStart() {
	s := &scan{Project: p, atStart: true, seen: map[string]bool{}}
	if p.Managed != "" {
		s.single(fsys.Child(p.Managed, "CLAUDE.md"), origin{ClaudeMD, Managed, p.Launch})
		s.rules(filepath.Join(p.Managed, ".claude", "rules"), origin{Rule, Managed, p.Launch})
	}
	if p.ConfigDir != "" {
		s.single(fsys.Child(p.ConfigDir, "CLAUDE.md"), origin{ClaudeMD, User, p.Launch})
		s.rules(fsys.Child(p.ConfigDir, "rules"), origin{Rule, User, p.Launch})
	}
	for _, dir := range fsys.Ancestors(p.Launch) {
		if p.isAboveWorktree(dir) {
			p.hasClaude = s.local(dir) || p.hasClaude
		} else {
			p.hasClaude = s.folder(dir) || p.hasClaude
		}
	}
	if others := s.files; !p.hasClaude {
		for _, dir := range fsys.Ancestors(p.Launch) {
			if !p.isAboveWorktree(dir) {
				s.agents(dir, others)
			}
		}
	}
	if p.ConfigDir != "" && !p.settings.noMemory {
		s.single(fsys.Child(p.memoryFolder(), "MEMORY.md"), origin{Memory, User, p.Launch})
	}
	for _, file := range s.files {
		if file.Scoped {
			p.Scoped = append(p.Scoped, file)
		} else {
			file.AtStart = true
			p.Start = append(p.Start, file)
		}
	}
}

// isAboveWorktree reports whether dir belongs to the main checkout that holds the worktree in use.
// The worktree has its own copy of what is checked in there.
func (p *Project) isAboveWorktree(dir string) bool {
	_, inMain := fsys.Within(p.Main, dir)
	_, inWorktree := fsys.Within(p.Root, dir)
	return inMain && !inWorktree
}

// StartTokens is the cost of all the start files.
func (p *Project) StartTokens() int {
	total := 0
	for _, file := range p.Start {
		total += file.Tokens
	}
	return total
}

// Files lists the start files and the scoped rules.
func (p *Project) Files() []*File { return slices.Concat(p.Start, p.Scoped) }

// Version differs whenever Files does.
func (p *Project) Version() fsys.Version { return VersionOf(p.Files()) }

// VersionOf differs whenever one of the files does, in its names, its text or the way it loads.
func VersionOf(files []*File) fsys.Version {
	var digest xxhash.Digest
	digest.Reset()
	var numbers [9]byte
	for _, file := range files {
		_, _ = digest.WriteString(file.Name)
		_, _ = digest.WriteString(file.Path)
		if numbers[8] = 0; file.AtStart {
			numbers[8] = 1
		}
		binary.LittleEndian.PutUint64(numbers[:], file.Hash)
		_, _ = digest.Write(numbers[:])
	}
	return fsys.VersionOfText("").With(digest.Sum64())
}

// Read returns the text of a file as it is stored, with its frontmatter.
func (p *Project) Read(path string) (string, error) {
	if text, ok := p.texts[path]; ok {
		return text, nil
	}
	text, err := p.tree.Source.Read(path, MaxFileSize)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", p.Show(path), err)
	}
	p.texts[path] = text
	return text, nil
}

// Resolve follows the links in an absolute path, which need not exist, and says what is there.
func (p *Project) Resolve(path string) (string, fsys.Entry) {
	found := p.tree.Resolve(filepath.Clean(path))
	return found.Real, found.Entry
}

// InRepository reports whether a resolved path lies in the checkout.
func (p *Project) InRepository(path string) bool {
	_, inside := fsys.Within(p.Root, path)
	return inside
}

// HomeOf gives the folder whose instructions a path would belong to, if it is named like an instruction file.
func HomeOf(path string) (string, bool) {
	if at := strings.LastIndex(path, fsys.Separator+".claude"+fsys.Separator+"rules"+fsys.Separator); at >= 0 {
		return filepath.Clean(path[:at+1]), true
	}
	dir, name := fsys.Split(path)
	if parent, folder := fsys.Split(dir); folder == ".claude" {
		dir = parent
	}
	return dir, name == "CLAUDE.md" || name == "CLAUDE.local.md" || name == "AGENTS.md"
}

// Memo gives the memo that the project was loaded with, for results that derive from it.
func (p *Project) Memo() *cache.Memo { return p.memo }

// Repo returns the repository around the project.
func (p *Project) Repo() git.Repo { return git.Repo{Checkout: p.Checkout, Home: p.Home, Memo: p.memo} }
