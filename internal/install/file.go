// Package install registers the hook in Claude Code's settings and takes it out again, leaving all else as it is.
package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

// File is one file that may register hooks. It need not exist.
type File struct {
	path   string
	self   string
	before []byte
	bom    string // The document leaves it out.
	doc    document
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
	text := fsys.TrimBOM(string(before))
	s := &File{path: path, self: self, before: before, bom: string(before[:len(before)-len(text)])}
	s.doc.text = text
	if s.blank() {
		s.doc.text += "{}\n"
	}
	root := s.doc.root()
	var syntax *json.SyntaxError
	switch err := json.Unmarshal([]byte(s.doc.text[root.start:]), new(json.RawMessage)); {
	case strings.Contains(s.doc.text, "\x00"):
		return nil, s.errorAt(0, "the file is not UTF-8 (perhaps UTF-16); save it as UTF-8")
	case errors.As(err, &syntax):
		return nil, s.errorAt(root.start+max(int(syntax.Offset)-1, 0),
			syntax.Error()+"; settings are strict JSON, without comments or trailing commas")
	case !root.value.IsObject():
		return nil, s.errorAt(root.start, "settings must be a JSON object")
	}
	if hooks, ok := root.member("hooks"); ok && !hooks.value.IsObject() {
		return nil, s.errorAt(hooks.start, `"hooks" must be an object`)
	}
	for _, wanted := range events.Registrations() {
		if groups, ok := root.member("hooks", string(wanted.Event)); ok && !groups.value.IsArray() {
			return nil, s.errorAt(groups.start, fmt.Sprintf("%q must be a list", wanted.Event))
		}
	}
	return s, nil
}

func (s *File) blank() bool {
	return strings.Trim(string(s.before[len(s.bom):]), whitespace) == ""
}

func (s *File) errorAt(offset int, problem string) error {
	return fmt.Errorf("%s:%d: %s", s.path, s.doc.line(offset), problem)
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
		if used.start != event.start {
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
