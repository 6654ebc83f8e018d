package slim

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// maxSize is above the host's own limit, so that a file that it skips for its size can still be split.
const maxSize = 8 * rules.MaxFileSize

// Source is the file that sections leave.
type Source struct {
	*workspace.Workspace
	Path     string      // with links resolved
	File     *rules.File // nil if the host does not load it, as for a skill
	Markdown *markdown.Document
	// Parts are the text before the first heading, at level 0, and then the sections. Parent is an index in Parts.
	Parts []markdown.Section
	// Base is the folder whose rules and docs are nearest, and BaseFiles are the repository's files relative to it.
	Base      string
	BaseFiles []string

	parsed     *rules.Document
	writtenMap markdown.Range // empty if there is none
	repoFiles  []string
	fileList   func() *rules.FileList
	ending     string // of most of its lines
	mode       fs.FileMode
}

// Open reads the file at a path relative to the launch folder. repoFiles is what git.Files gives.
func Open(project *workspace.Workspace, repoFiles []string, name string) (*Source, error) {
	path, content, err := readInside(project.Project, name)
	if errors.Is(err, errOutside) {
		return nil, fmt.Errorf("%w; work on it where it lies, as in: rulekeeper -C %s split %s",
			err, display.PathWord(filepath.Dir(path)), display.PathWord(filepath.Base(path)))
	}
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("there is no file %s; `rulekeeper report --all` lists the instruction files", name)
	}
	s := &Source{Workspace: project, Path: path, File: project.Find(project.Abs(name)), Base: project.Launch, repoFiles: repoFiles}
	s.fileList = sync.OnceValue(func() *rules.FileList { return rules.NewFileList(project.Root, repoFiles) })
	s.mode = info.Mode().Perm()&0o666 | 0o600 // what leaves a private file stays private
	s.parsed = rules.Parse(string(content), project.Tokenizer)
	if s.Markdown = markdown.Parse(string(content), s.parsed.BodyOffset); s.Markdown.Partial {
		return nil, fmt.Errorf("%s nests too deeply, or has hundreds of unmatched brackets in a paragraph, so its links cannot be found; put that passage in a code fence", name)
	}
	s.Parts, s.writtenMap, s.ending = parts(s.Markdown), findWrittenMap(s.Markdown), edit.LineEnding(s.Markdown.Text)
	if s.File != nil && project.InRepository(s.File.Base) {
		s.Base = s.File.Base
	}
	if s.ForEveryProject() {
		s.Base = project.ConfigDir // no one repository's files say anything about it
	} else {
		s.BaseFiles = s.filesIn(s.Base)
	}
	return s, nil
}

// ForEveryProject reports whether the source is one of the user's own files, which load wherever the host is launched.
func (s *Source) ForEveryProject() bool { return s.File != nil && s.File.Owner == rules.User }

var errOutside = errors.New("outside the project")

// readInside resolves a path that must stay in the project, and reads the file if there is one.
func readInside(project *rules.Project, name string) (path string, content []byte, err error) {
	name = project.ExpandHome(name)
	path, _ = project.Resolve(project.Abs(name))
	relative, inside := fsys.Within(project.Root, path)
	switch info, err := os.Stat(path); {
	case !inside && name == path:
		return path, nil, fmt.Errorf("%s is %w", name, errOutside)
	case !inside:
		return path, nil, fmt.Errorf("%s is %w, at %s", name, errOutside, path)
	case strings.Contains(strings.ToLower("/"+relative), "/.git/"):
		return "", nil, fmt.Errorf("%s is in git's own folder; choose a file outside .git", name)
	case err == nil && info.Size() > maxSize:
		return "", nil, fmt.Errorf("%s is larger than %d MiB; divide it in an editor first", name, maxSize>>20)
	}
	if content, err = edit.Read(path); strings.Contains(string(content), "\x00") {
		return "", nil, fmt.Errorf("%s is not UTF-8 text; if it is UTF-16, save it as UTF-8", name)
	}
	return path, content, err
}

func parts(d *markdown.Document) []markdown.Section {
	all := []markdown.Section{{Range: d.Preamble, Line: d.Line(d.Preamble.Start), BodyStart: d.Preamble.Start, OwnEnd: d.Preamble.End, Parent: -1}}
	for _, section := range d.Sections {
		if section.Parent >= 0 {
			section.Parent++
		}
		all = append(all, section)
	}
	return all
}

func (s *Source) filesIn(folder string) []string {
	prefix, _ := fsys.Within(s.Root, folder)
	if prefix == "" {
		return s.repoFiles
	}
	var files []string
	for _, file := range s.repoFiles {
		if rest, ok := strings.CutPrefix(file, prefix+"/"); ok {
			files = append(files, rest)
		}
	}
	return files
}

// Name is the source's path as users are shown it.
func (s *Source) Name() string { return s.Show(s.Path) }

// Checksum differs whenever the file's text does.
func (s *Source) Checksum() string { return fmt.Sprintf("%016x", s.parsed.Hash) }

// Blank reports whether a part holds nothing, which only the one before the first heading can.
func (s *Source) Blank(part int) bool {
	return strings.TrimSpace(s.Markdown.Slice(s.Parts[part].Own())) == ""
}

// Tokens is the cost of a part without its subsections.
func (s *Source) Tokens(part int) int {
	return Cost(s.Project, s.Markdown.Slice(s.Written(part).Own()))
}

// Cost gives the tokens of a passage in a file's body. The line break keeps a leading --- from being frontmatter.
func Cost(project *rules.Project, passage string) int {
	return project.Tokenizer.Count(rules.Sent("\n" + passage))
}

// Heading names a part by its level and title.
func (s *Source) Heading(part int) string {
	if part == 0 {
		return "(before the first heading)"
	}
	return strings.TrimSpace(strings.Repeat("#", s.Parts[part].Level) + " " + display.Line(s.Parts[part].Title))
}

// Subtree gives the index just past the last subsection of a part.
func (s *Source) Subtree(part int) int {
	return part + max(len(markdown.Within(s.Markdown.Sections, s.Parts[part].Range)), 1)
}

func (s *Source) partAt(offset int) int { return s.Markdown.SectionAt(offset) + 1 }
