package slim

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// Editor opens a project's files and works out what a plan does to them. It is not safe for concurrent use.
type Editor struct {
	*workspace.Workspace
	repoFiles []string
	fileList  func() *rules.FileList
	sources   map[string]*Source
	searches  rules.OnceMap[string, search]
	spelled   map[[2]string]string // each glob as it is to be written, by its base folder and as it was asked for
}

// NewEditor takes the repository's files as git.Files returns them.
func NewEditor(project *workspace.Workspace, repoFiles []string) *Editor {
	return &Editor{
		Workspace: project,
		repoFiles: repoFiles,
		fileList:  sync.OnceValue(func() *rules.FileList { return rules.NewFileList(project.Root, repoFiles) }),
		sources:   map[string]*Source{},
		spelled:   map[[2]string]string{},
	}
}

// Listing returns the repository's files. It never fails.
func (e *Editor) Listing() ([]string, error) { return e.repoFiles, nil }

// Source is a file as it is before the plan. One that only gains text need not exist.
type Source struct {
	*Editor
	Path     string      // with links resolved
	File     *rules.File // nil if the host does not load it, as for a skill
	Markdown *markdown.Document
	Pieces   []Piece
	// Enclosures are in the order in which they open.
	Enclosures []Enclosure
	// Parts are the text before the first heading, at level 0, and then the sections. Parent is an index in Parts.
	Parts []markdown.Section
	// Base is the folder whose rules and docs are nearest, and BaseFiles are the repository's files relative to it.
	Base      string
	BaseFiles []string
	// GeneratedBlocks is that of the Markdown, found once.
	GeneratedBlocks func() []markdown.Range

	name       string // absolute, as it was given
	exists     bool
	mode       fs.FileMode // for the files that its text starts
	ending     string      // of most of its lines
	document   *rules.Document
	writtenMap markdown.Range // empty if there is none
	imports    []importSign
	references []reference

	writtenAnchors  func() []markdown.WrittenAnchor
	anchorSpellings func() map[string]string
}

var errOutside = errors.New("outside the project")

// Open reads the file at a path that is absolute or relative to the launch folder.
func (e *Editor) Open(name string) (*Source, error) {
	source, err := e.open(name)
	if errors.Is(err, errOutside) {
		path := e.Abs(e.ExpandHome(name))
		if !fsys.Holds(e.ConfigDir, path) {
			path, _ = e.Resolve(path)
		}
		return nil, fmt.Errorf("%w; work on it where it lies, as in: rulekeeper -C %s split %s",
			err, display.PathWord(filepath.Dir(path)), display.PathWord(filepath.Base(path)))
	}
	if err == nil && !source.exists {
		return nil, fmt.Errorf("there is no file %s; `rulekeeper report --all` lists the instruction files", name)
	}
	return source, err
}

// open returns the same Source for every name of a file.
func (e *Editor) open(name string) (*Source, error) {
	given := e.Abs(e.ExpandHome(name))
	path, _ := e.Resolve(given)
	if known := e.sources[path]; known != nil {
		return known, nil
	}
	file := e.Find(given)
	if err := e.checkInside(name, given, path, file); err != nil {
		return nil, err
	}
	content, err := edit.Read(path)
	if err != nil {
		return nil, err
	}
	text := string(content)
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("%s is not UTF-8 text; if it is UTF-16, save it as UTF-8", name)
	}
	s := e.parse(path, text, file)
	if s.Markdown.Partial {
		return nil, fmt.Errorf("%s nests too deeply, or has hundreds of unmatched brackets in a paragraph, "+
			"so its links cannot be found; put that passage in a code fence", name)
	}
	s.name = given
	s.exists = content != nil
	s.ending = edit.LineEnding(text)
	s.Parts = parts(s.Markdown)
	if info, err := os.Stat(path); err == nil {
		s.mode = info.Mode().Perm()&0o666 | 0o600 // What leaves a private file stays private.
	}
	s.Base = e.Launch
	if file != nil && e.InRepository(file.Base) {
		s.Base = file.Base
	}
	if s.ForEveryProject() {
		s.Base = e.ConfigDir // No one repository's files say anything about it.
	} else {
		s.BaseFiles = e.filesIn(s.Base)
	}
	e.sources[path] = s
	return s, nil
}

// parse cuts a text into pieces. It shares the model's parse if the file has that text.
func (e *Editor) parse(path, text string, file *rules.File) *Source {
	s := &Source{Editor: e, Path: path, File: file}
	if file != nil && file.Text() == text {
		s.document = file.Document
	} else {
		s.document = e.Parse(text)
	}
	s.Markdown = s.document.Markdown()
	s.GeneratedBlocks = sync.OnceValue(s.Markdown.GeneratedBlocks)
	s.writtenAnchors = sync.OnceValue(s.Markdown.WrittenAnchors)
	s.anchorSpellings = sync.OnceValue(s.findAnchorSpellings)
	s.findImports()
	s.cut()
	s.findCaveats()
	s.findReferences()
	return s
}

// checkInside refuses a file outside the project. A link of the user's own, as into their dotfiles, may lead out:
// one in their own folder, or an instruction file that git ignores. A clone could aim any other at any file.
func (e *Editor) checkInside(name, given, path string, file *rules.File) error {
	link, linkInside := fsys.Within(e.Root, given)
	listed := lint.IsListed(e.repoFiles, link)
	isPrivate := file != nil && !listed && e.GitDir != "" && (fsys.Disk{}).Stat(given).Type == fsys.Link
	if folder, _ := e.Resolve(filepath.Dir(given)); !e.InRepository(folder) {
		isPrivate = false
	}
	isOwn := linkInside && (isPrivate || e.ConfigDir != "" && fsys.Holds(e.ConfigDir, given))
	switch {
	case slices.Contains(strings.Split(strings.ToLower(path), fsys.Separator), ".git"):
		return fmt.Errorf("%s is in git's own folder; choose a file outside .git", name)
	case e.InRepository(path) || isOwn:
		return nil
	case name == path:
		return fmt.Errorf("%s is %w", name, errOutside)
	}
	return fmt.Errorf("%s is %w, at %s", name, errOutside, path)
}

func (e *Editor) filesIn(folder string) []string {
	prefix, _ := fsys.Within(e.Root, folder)
	if prefix == "" {
		return e.repoFiles
	}
	var files []string
	for _, file := range e.repoFiles {
		if rest, ok := strings.CutPrefix(file, prefix+"/"); ok {
			files = append(files, rest)
		}
	}
	return files
}

// ForEveryProject reports whether the source is one of the user's own files, which load wherever the host is launched.
func (s *Source) ForEveryProject() bool { return s.File != nil && s.File.Owner == rules.User }

// IsVendored reports whether the source belongs to a submodule or a package, whose next update would undo an edit.
func (s *Source) IsVendored() bool {
	name, _ := fsys.Within(s.Root, s.Path)
	inLaunch, _ := fsys.Within(s.Launch, s.Path)
	isInPackage := strings.HasPrefix(inLaunch, "vendor/") || phrase.List("node_modules,site-packages").InLower(inLaunch)
	return isInPackage || lint.IsBeneathEntry(s.repoFiles, name)
}

func (s *Source) loadsOnDemand() bool { return s.File != nil && !s.File.AtStart }

// Name is the source's path as users are shown it.
func (s *Source) Name() string { return s.Show(s.inProject()) }

// inProject returns the file's path, or that of the link to it if it lies elsewhere.
func (s *Source) inProject() string {
	if s.InRepository(s.Path) {
		return s.Path
	}
	return s.name
}

// Checksum differs whenever the file's text does.
func (s *Source) Checksum() string { return fmt.Sprintf("%016x", s.document.Hash) }

// Cost returns the tokens that the model is sent for a range of the body.
func (s *Source) Cost(r markdown.Range) int { return s.Tokenizer.Count(s.document.SentOf(r)) }

// Allows returns the comments to rulekeeper in the file.
func (s *Source) Allows() []rules.Allow { return s.document.Allows }

// fromBase returns a path as the model would pass it to a tool.
func (s *Source) fromBase(path string) string {
	if !s.ForEveryProject() {
		return fsys.Relative(s.Base, path)
	}
	if rest, ok := fsys.Within(s.Home, path); ok && s.Home != "" {
		return "~/" + rest
	}
	return filepath.ToSlash(path)
}
