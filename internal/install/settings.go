// Package install registers the hook in Claude Code's settings and takes it out again, leaving all else as it is.
package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/events"
	"rulekeeper/internal/rules"
)

// Scope names one of the host's settings files.
type Scope string

// The scopes, each of which overrides those before it.
const (
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
)

// File returns where a scope's settings are.
func (s Scope) File(place rules.Place) string {
	switch s {
	case Project:
		return filepath.Join(place.Launch, ".claude", "settings.json")
	case Local:
		return filepath.Join(place.Launch, ".claude", "settings.local.json")
	default:
		return filepath.Join(place.ConfigDir, "settings.json")
	}
}

// Settings is one settings file, which need not exist.
type Settings struct {
	Path string

	self   string // the running binary
	before []byte
	doc    document
}

// Open reads a settings file. self is the running binary, whose entries count as rulekeeper's whatever its name.
func Open(path, self string) (*Settings, error) {
	before, err := edit.Read(path)
	if err != nil {
		return nil, err
	}
	return parse(path, self, before)
}

func parse(path, self string, before []byte) (*Settings, error) {
	s := &Settings{Path: path, self: self, before: before, doc: document{string(before)}}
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

func (s *Settings) blank() bool {
	return strings.Trim(strings.TrimPrefix(string(s.before), byteOrderMark), whitespace) == ""
}

func (s *Settings) errorAt(offset int, problem string) error {
	return fmt.Errorf("%s:%d: %s", s.Path, s.doc.line(offset), problem)
}

// Get returns the value of a top-level key.
func (s *Settings) Get(key string) gjson.Result {
	found, _ := s.doc.root().member(key)
	return found.value
}

// Entry is one of rulekeeper's handlers in a settings file.
type Entry struct {
	events.Registration
	Handler Handler

	nesting []node // from the root down to the handler
}

// Entries lists rulekeeper's handlers, for whichever events.
func (s *Settings) Entries() []Entry {
	var entries []Entry
	root := s.doc.root()
	hooks, _ := root.member("hooks")
	for _, event := range hooks.children() {
		if used, _ := hooks.member(event.key); used.start != event.start {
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
				_ = json.Unmarshal([]byte(candidate.value.Raw), &handler) // a field of another type just stays empty
				if handler.isOurs(s.self) {
					entries = append(entries, Entry{registration, handler, []node{root, hooks, event, group, handlers, candidate}})
				}
			}
		}
	}
	return entries
}
