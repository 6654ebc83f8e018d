// Package install registers the hook in Claude Code's settings and takes it out again, leaving all else as it is.
package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules/settings"
)

// HookFiles lists the files from which the host may take rulekeeper's hooks, in the host's order.
func HookFiles(host *settings.Settings) []settings.File {
	files := slices.Clone(host.Files)
	for _, plugin := range host.Plugins() {
		if plugin.Name == "rulekeeper" {
			files = append(files, settings.File{Scope: settings.Plugin, Path: plugin.HooksFile()})
		}
	}
	return files
}

// Remedy says in a sentence how to get what a command, install or uninstall, does to the entries of a scope.
// dir is the launch folder as the user would name it.
func Remedy(command string, scope settings.Scope, dir string) string {
	verb := map[string]string{"install": "Update", "uninstall": "Remove"}[command]
	switch scope {
	case settings.Plugin:
		return verb + " the plugin."
	case settings.Managed:
		return "Ask its administrator to " + strings.ToLower(verb) + " it."
	case settings.Project, settings.Local:
		command += " --" + string(scope)
	}
	return "Run: " + display.Program(dir) + " " + command
}

// File is one file that may register hooks. It need not exist.
type File struct {
	path     string
	self     string
	before   []byte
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
	f := &File{path: path, self: self, before: before, read: fsys.Decode(string(before))}
	f.doc.text = f.read
	if strings.Contains(f.read, "\x00") || !bytes.Equal(f.content(), before) {
		return nil, f.errorAt(0, "the file is in an encoding that cannot be read; save it as UTF-8")
	}
	if f.blank() {
		f.doc.text += "{}\n"
	}
	root := f.doc.root()
	var syntax *json.SyntaxError
	switch err := json.Unmarshal([]byte(f.doc.text[root.start:]), new(json.RawMessage)); {
	case errors.As(err, &syntax):
		return nil, f.errorAt(root.start+max(int(syntax.Offset)-1, 0),
			syntax.Error()+"; settings are strict JSON, without comments or trailing commas")
	case !root.value.IsObject():
		return nil, f.errorAt(root.start, "settings must be a JSON object")
	}
	return f, nil
}

// content returns the document in the file's own encoding.
func (f *File) content() []byte { return fsys.EncodeLike(f.before, f.doc.text) }

// Change returns the edit.
func (f *File) Change() edit.Change {
	change := edit.Change{Path: f.path, Before: f.before}
	if !f.vanishes && (f.before != nil || f.doc.text != "") {
		change.After = f.content()
	}
	return change
}

// Save writes the edit.
func (f *File) Save() error {
	err := edit.Apply(f.Change())
	if err == nil && f.first != nil {
		f.first.save(f.path)
	}
	return err
}

func (f *File) blank() bool { return strings.Trim(f.read, whitespace) == "" }

func (f *File) errorAt(offset int, problem string) error {
	return fmt.Errorf("%s:%d: %s", f.path, strings.Count(f.doc.text[:offset], "\n")+1, problem)
}

// Entry is one of rulekeeper's handlers in a settings file.
type Entry struct {
	events.Registration
	Handler Handler

	nesting []node // It runs from the root down to the handler.
}

// EntriesIn is Entries for a file that is only read.
func EntriesIn(path, self string) ([]Entry, error) {
	file, err := Open(path, self)
	if err != nil {
		return nil, err
	}
	return file.Entries(), nil
}

// Entries lists rulekeeper's handlers, for whichever events.
func (f *File) Entries() []Entry {
	var entries []Entry
	root := f.doc.root()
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
				if handler.isOurs(f.self) {
					nesting := []node{root, hooks, event, group, handlers, candidate}
					entries = append(entries, Entry{Registration: registration, Handler: handler, nesting: nesting})
				}
			}
		}
	}
	return entries
}
