// Package settings finds and reads the host's settings files and plugins, as the host does.
package settings

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
)

const maxSize = 64 << 20

// Scope says whose a settings file is.
type Scope string

// The scopes. Each of the first five overrides those before it. A plugin brings hooks, but no settings.
const (
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
	Flag    Scope = "flag" // --settings
	Managed Scope = "managed"
	Plugin  Scope = "plugin"

	state Scope = "state"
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
	Launch, Home, ConfigDir, Managed string
	Main                             string // the top of the main working tree
	StateFile                        string // the user's ~/.claude.json
	Getenv                           func(name string) string
	HostArgs                         []string // nil unless the host started this process
}

// Settings are the host's settings for one launch.
type Settings struct {
	Files []File // those that exist, weakest first
	Switches

	sources  Sources
	state    File // the variables of the StateFile
	tree     fsys.Tree
	memo     *cache.Memo
	excludes []exclude
	denials  []denial
	readOff  bool // permissions.deny forbids reading any file
}

// File is one settings file.
type File struct {
	Scope Scope
	Path  string // empty for settings on the command line
	Fault string // why the host takes nothing from it, as in "model must be a string"

	digest string
	values map[string]gjson.Result
	denied []gjson.Result // permissions.deny
}

// keptKeys are the keys that rulekeeper asks about. The rest may hold secrets, and stays out of the cache.
const keptKeys = "claudeMdExcludes claudeMd autoMemoryEnabled autoMemoryDirectory permissions.deny outputStyle" +
	" skillOverrides skillListingMaxDescChars skillListingBudgetFraction disableBundledSkills enabledPlugins" +
	" language disableAllHooks allowManagedHooksOnly " + instructionFiles + " " + oldInstructionFiles + keptVariables

// Read reads the settings.
func Read(sources Sources, tree fsys.Tree, memo *cache.Memo) *Settings {
	s := &Settings{sources: sources, tree: tree, memo: memo}
	// A hook finds the variables of this file in its environment, and so is spared a file that often changes.
	if sources.StateFile != "" && sources.HostArgs == nil {
		s.add(state, sources.StateFile)
	}
	if sources.ConfigDir != "" {
		s.add(User, User.Path(sources.ConfigDir))
	}
	s.add(Project, Project.Path(sources.Launch))
	s.add(Local, Local.Path(sources.Launch))
	s.add(Local, Local.Path(sources.Main)) // Of the repository's top, only the local settings count.
	switch flag, _ := s.option("--settings"); {
	case strings.HasPrefix(strings.TrimSpace(flag), "{"):
		s.Files = append(s.Files, newFile(Flag, "", digest(Flag, gjson.Parse(flag))))
	case filepath.IsAbs(flag):
		s.add(Flag, filepath.Clean(flag))
	case flag != "":
		s.add(Flag, filepath.Join(sources.Launch, flag))
	}
	if sources.Managed != "" && tree.Resolve(sources.Managed).Type == fsys.Folder {
		s.add(Managed, Managed.Path(sources.Managed))
		dir := filepath.Join(sources.Managed, "managed-settings.d")
		names, _ := tree.Source.List(dir) // Most organisations have no such folder.
		for _, name := range names {
			if strings.HasSuffix(name, ".json") && name[0] != '.' {
				s.add(Managed, fsys.Child(dir, name))
			}
		}
	}
	s.Switches = s.readSwitches()
	s.excludes = s.readExcludes()
	s.denials = s.readDenials()
	s.readOff = s.Denies("Read", "")
	return s
}

// Version differs whenever the files or the command line differ in what rulekeeper asks about.
func (s *Settings) Version() fsys.Version {
	_, noSlashCommands := s.option("--disable-slash-commands")
	text := strconv.FormatBool(noSlashCommands)
	for _, file := range s.Files {
		text += file.digest
	}
	return fsys.VersionOfText(text)
}

// Uses reports whether the host loads the settings, instructions and skills of a scope: --setting-sources can leave
// out the user's, the project's and the local ones.
func (s *Settings) Uses(scope Scope) bool {
	if scope != User && scope != Project && scope != Local {
		return true
	}
	list, given := s.option("--setting-sources")
	return !given || strings.Contains(list, string(scope))
}

// option returns the last value of an option on the host's command line.
func (s *Settings) option(name string) (value string, given bool) {
	args := s.sources.HostArgs
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		rest, found := strings.CutPrefix(args[i], name)
		if found && rest == "" {
			value = strings.Join(args[i+1:min(i+2, len(args))], "")
			given = true
		} else if found && rest[0] == '=' {
			value = rest[1:]
			given = true
		}
	}
	return value, given
}

func (s *Settings) add(scope Scope, path string) {
	// In the home folder, the project's settings are the user's.
	if !s.Uses(scope) || slices.ContainsFunc(s.Files, func(f File) bool { return f.Path == path }) {
		return
	}
	found := s.tree.Resolve(path)
	if found.Type == fsys.Missing {
		return
	}
	file := newFile(scope, path, s.extract(string(scope), found, func(whole gjson.Result) string {
		return digest(scope, whole)
	}))
	if scope == state {
		s.state = file
	} else {
		s.Files = append(s.Files, file)
	}
}

// digest returns a file's kept keys as a JSON object, or else its fault.
func digest(scope Scope, whole gjson.Result) string {
	keys := keptKeys
	switch scope {
	case state:
		keys = keptVariables
	case Managed: // The host keeps what is valid of a policy.
	default:
		if fault := faultIn(whole); fault != "" {
			return fault
		}
	}
	var kept []string
	top := map[string]gjson.Result{}
	for key, value := range whole.ForEach {
		top[key.Str] = value
	}
	for key := range strings.FieldsSeq(keys) {
		path := strings.Split(key, ".")
		if value := member(top[path[0]], path[1:]...); value.Exists() {
			kept = append(kept, `"`+key+`":`+value.Raw)
		}
	}
	return "{" + strings.Join(kept, ",") + "}"
}

func newFile(scope Scope, path, digest string) File {
	switch {
	case digest == "":
		return File{Scope: scope, Path: path, Fault: "it is not valid JSON"}
	case digest[0] != '{':
		return File{Scope: scope, Path: path, Fault: digest}
	}
	values := gjson.Parse(digest).Map()
	return File{Scope: scope, Path: path, digest: digest, values: values, denied: values["permissions.deny"].Array()}
}

// extract returns what pick takes from a valid JSON file, and remembers it until the file changes.
func (s *Settings) extract(question string, file fsys.Node, pick func(whole gjson.Result) string) string {
	if file.Type != fsys.Regular {
		return ""
	}
	return s.memo.Remember(question+":"+file.Real, file.Version, func() string {
		text, err := s.tree.Source.Read(file.Real, maxSize)
		if strings.HasPrefix(text, "\xfe\xff") { // Of UTF-16, the host reads only the kind that Windows writes.
			return ""
		}
		text = cmp.Or(strings.TrimSpace(fsys.Decode(text)), "{}")
		if err != nil || !json.Valid([]byte(text)) { // gjson.Valid has no limit on nesting, and can exhaust the stack.
			return ""
		}
		return pick(gjson.Parse(text))
	})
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

// strongest returns the value at a kept key, or beneath it, in the strongest file that sets it, and that file.
func (s *Settings) strongest(key string, beneath ...string) (gjson.Result, File) {
	for _, file := range slices.Backward(s.Files) {
		if value := member(file.values[key], beneath...); value.Exists() && file.maySet(key) {
			return value, file
		}
	}
	return gjson.Result{}, File{}
}

// maySet is false for the keys that the host does not take from a project, or from anyone but an organisation.
func (f File) maySet(key string) bool {
	switch key {
	case "claudeMd", "allowManagedHooksOnly":
		return f.Scope == Managed
	case instructionFiles, oldInstructionFiles, "env." + simpleMode, "env." + safeMode:
		return f.Scope != Project && f.Scope != Local
	}
	return true
}
