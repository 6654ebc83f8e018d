// Package install registers the hook in Claude Code's settings and takes it out again, leaving all else as it is.
package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

// File is one file that may register hooks. It need not exist.
type File struct {
	path     string
	self     string
	before   []byte
	bom      string // The document leaves it out.
	wide     bool   // It is UTF-16, which Windows PowerShell writes and the host reads.
	read     string // It is the text as it was read.
	doc      document
	first    *original // It is set by a first install.
	vanishes bool      // An install made the file, and uninstall has left nothing in it.
}

// Open reads a file of the host's. self is the running binary, whose entries count as rulekeeper's whatever its name.
func Open(path, self string) (*File, error) {
	before, err := edit.Read(path)
	if err != nil {
		return nil, err
	}
	return parse(path, self, before)
}

func parse(path, self string, before []byte) (*File, error) {
	s := &File{path: path, self: self, before: before, wide: bytes.HasPrefix(before, []byte("\xff\xfe"))}
	text := string(before)
	if s.wide {
		text, _ = utf16().NewDecoder().String(text) // What is not valid does not come back the same, below.
	}
	s.read = fsys.TrimBOM(text)
	s.bom = strings.TrimSuffix(text, s.read)
	s.doc.text = s.read
	if strings.Contains(text, "\x00") || !bytes.Equal(s.content(), before) {
		return nil, s.errorAt(0, "the file is in an encoding that cannot be read; save it as UTF-8")
	}
	if s.blank() {
		s.doc.text += "{}\n"
	}
	root := s.doc.root()
	var syntax *json.SyntaxError
	switch err := json.Unmarshal([]byte(s.doc.text[root.start:]), new(json.RawMessage)); {
	case errors.As(err, &syntax):
		return nil, s.errorAt(root.start+max(int(syntax.Offset)-1, 0),
			syntax.Error()+"; settings are strict JSON, without comments or trailing commas")
	case !root.value.IsObject():
		return nil, s.errorAt(root.start, "settings must be a JSON object")
	}
	return s, nil
}

func utf16() encoding.Encoding { return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM) }

// content returns the document in the file's own encoding.
func (s *File) content() []byte {
	text := s.bom + s.doc.text
	if s.wide {
		text, _ = utf16().NewEncoder().String(text) // Any text can be written in UTF-16.
	}
	return []byte(text)
}

// Change returns the edit as text, for a diff.
func (s *File) Change() edit.Change {
	change := edit.Change{Path: s.path}
	if s.before != nil {
		change.Before = []byte(s.bom + s.read)
	}
	if !s.vanishes && (s.before != nil || s.doc.text != "") {
		change.After = []byte(s.bom + s.doc.text)
	}
	return change
}

// Save writes the edit.
func (s *File) Save() error {
	change := edit.Change{Path: s.path, Before: s.before}
	if !s.vanishes {
		change.After = s.content()
	}
	err := edit.Apply(change)
	if err == nil && s.first != nil {
		s.first.save(s.path)
	}
	return err
}

func (s *File) blank() bool { return strings.Trim(s.read, whitespace) == "" }

func (s *File) errorAt(offset int, problem string) error {
	return fmt.Errorf("%s:%d: %s", s.path, strings.Count(s.doc.text[:offset], "\n")+1, problem)
}

// Entry is one of rulekeeper's handlers in a settings file.
type Entry struct {
	events.Registration
	Handler Handler

	nesting []node // It runs from the root down to the handler.
}

// Entries lists rulekeeper's handlers, for whichever events.
func (s *File) Entries() []Entry {
	var entries []Entry
	root := s.doc.root()
	hooks, _ := root.member("hooks")
	for _, event := range hooks.children() {
		used, _ := hooks.member(event.key)
		if used.start != event.start || !event.value.IsArray() {
			continue
		}
		for _, group := range event.children() {
			registration := events.Registration{Event: events.Name(event.key), Matcher: group.value.Get("matcher").Str}
			if registration.Matcher == "*" {
				registration.Matcher = ""
			}
			handlers, _ := group.member("hooks")
			for _, candidate := range handlers.children() {
				var handler Handler
				_ = json.Unmarshal([]byte(candidate.value.Raw), &handler) // A field of another type stays empty.
				if handler.isOurs(s.self) {
					nesting := []node{root, hooks, event, group, handlers, candidate}
					entries = append(entries, Entry{Registration: registration, Handler: handler, nesting: nesting})
				}
			}
		}
	}
	return entries
}
