// Package settings finds and reads the host's settings files and plugins, as the host does.
package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
)

const maxSize = 64 << 20

// Scope says whose a settings file is.
type Scope string

// The scopes. Each of the first four overrides those before it. A plugin brings hooks, but no settings.
const (
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
	Managed Scope = "managed"
	Plugin  Scope = "plugin"
)

// Path returns where a scope's settings are, given the user's, the managed or the launch folder.
func (s Scope) Path(dir string) string {
	switch s {
	case Project:
		return filepath.Join(dir, ".claude", "settings.json")
	case Local:
		return filepath.Join(dir, ".claude", "settings.local.json")
	case Managed:
		return filepath.Join(dir, "managed-settings.json")
	default:
		return filepath.Join(dir, "settings.json")
	}
}

// Sources says what the host takes its settings from. What is empty is not read.
type Sources struct {
	User, Project, Local, Managed string // the folder for each scope
	Main                          string // the top of the main working tree
	StateFile                     string // the user's ~/.claude.json
	Getenv                        func(name string) string
}

// Settings are the host's settings for one launch.
type Settings struct {
	Files []File // those that exist, weakest first

	sources  Sources
	tree     fsys.Tree
	memo     *cache.Memo
	excludes []exclude
}

// File is one settings file.
type File struct {
	Scope Scope
	Path  string

	values gjson.Result
}

// Get returns the value at one of the keys that Read keeps, or beneath it.
func (f File) Get(keys ...string) gjson.Result { return member(f.values, keys...) }

// keptKeys are the keys that rulekeeper asks about. The rest may hold secrets, and stays out of the cache.
const keptKeys = "claudeMdExcludes autoMemoryEnabled autoMemoryDirectory enabledPlugins" +
	" disableAllHooks allowManagedHooksOnly" +
	" env." + disableInstructions + " env." + disableAttachments + " env." + disableMemory

// Read reads the settings. Like the host, it takes nothing from a file that is not valid.
func Read(sources Sources, tree fsys.Tree, memo *cache.Memo) *Settings {
	s := &Settings{sources: sources, tree: tree, memo: memo}
	s.add(User, sources.User)
	s.add(Project, sources.Project)
	s.add(Local, sources.Local)
	// Of the repository's top, only the local settings count.
	if sources.Local != "" && sources.Main != sources.Local {
		s.add(Local, sources.Main)
	}
	s.add(Managed, sources.Managed)
	s.excludes = s.readExcludes()
	return s
}

func (s *Settings) add(scope Scope, dir string) {
	if dir == "" {
		return
	}
	path := scope.Path(dir)
	found := s.tree.Resolve(path)
	// In the home folder, the project's settings are the user's.
	if found.Type == fsys.Missing || slices.ContainsFunc(s.Files, func(f File) bool { return f.Path == path }) {
		return
	}
	values := s.extract("settings:", found, func(whole gjson.Result) string {
		var kept []string
		for key := range strings.FieldsSeq(keptKeys) {
			if value := member(whole, strings.Split(key, ".")...); value.Exists() {
				kept = append(kept, `"`+key+`":`+value.Raw)
			}
		}
		return "{" + strings.Join(kept, ",") + "}"
	})
	s.Files = append(s.Files, File{Scope: scope, Path: path, values: values})
}

// extract returns the JSON that pick takes from a valid JSON file, and remembers it until the file changes.
func (s *Settings) extract(question string, file fsys.Node, pick func(whole gjson.Result) string) gjson.Result {
	if file.Type != fsys.Regular {
		return gjson.Result{}
	}
	return gjson.Parse(s.memo.Remember(question+file.Real, file.Version, func() string {
		text, _ := s.tree.Source.Read(file.Real, maxSize)
		text = fsys.TrimBOM(text)
		if !gjson.Valid(text) {
			return ""
		}
		return pick(gjson.Parse(text))
	}))
}

// member returns the value at a chain of keys. Of two equal keys the host takes the last, and gjson the first.
func member(value gjson.Result, keys ...string) gjson.Result {
	for _, wanted := range keys {
		var last gjson.Result
		value.ForEach(func(key, child gjson.Result) bool {
			if key.Str == wanted {
				last = child
			}
			return true
		})
		value = last
	}
	return value
}

// strongest returns the value of a key in the strongest file that sets it, and that file.
func (s *Settings) strongest(keys ...string) (gjson.Result, File) {
	for _, file := range slices.Backward(s.Files) {
		if value := file.Get(keys...); value.Exists() {
			return value, file
		}
	}
	return gjson.Result{}, File{}
}
