package rules

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/frontmatter"

	"github.com/tidwall/gjson"
)

const maxSettingsSize = 64 << 20

// The host's switches. It reads them from its environment, over which the env key of the settings wins.
const (
	disableInstructions = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"
	disableAttachments  = "CLAUDE_CODE_DISABLE_ATTACHMENTS"
	disableMemory       = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
)

// settings are the keys of the host's settings that decide what loads.
type settings struct {
	excludes       []exclude
	noInstructions bool
	noOnDemand     bool
	noMemory       bool
	memoryFolder   string
}

func (p *Project) readSettings() settings {
	var paths []string
	if p.ConfigDir != "" {
		paths = append(paths, fsys.Child(p.ConfigDir, "settings.json"))
	}
	own := fsys.Child(p.Launch, ".claude")
	paths = append(paths, fsys.Child(own, "settings.json"), fsys.Child(own, "settings.local.json"))
	if p.Main != p.Launch { // of the repository's top, only the local settings count
		paths = append(paths, filepath.Join(p.Main, ".claude", "settings.local.json"))
	}
	if p.Managed != "" {
		paths = append(paths, fsys.Child(p.Managed, "managed-settings.json"))
	}
	var merged settings
	var files []gjson.Result
	for _, path := range paths {
		file := p.readJSON(path, "claudeMdExcludes", "autoMemoryEnabled", "autoMemoryDirectory",
			"env."+disableInstructions, "env."+disableAttachments, "env."+disableMemory)
		if file.IsObject() {
			merged.add(file, p.tree)
			files = append(files, file)
		}
	}
	merged.noInstructions = readSwitch(files, disableInstructions, false)
	merged.noOnDemand = readSwitch(files, disableAttachments, false)
	merged.noMemory = readSwitch(files, disableMemory, merged.noMemory)
	return merged
}

func (s *settings) add(file gjson.Result, t fsys.Tree) {
	if enabled := file.Get("autoMemoryEnabled"); enabled.IsBool() {
		s.noMemory = !enabled.Bool()
	}
	if folder := file.Get("autoMemoryDirectory").Str; folder != "" {
		s.memoryFolder = folder
	}
	list := file.Get("claudeMdExcludes")
	entries := list.Array()
	if !list.IsArray() || slices.ContainsFunc(entries, func(entry gjson.Result) bool { return entry.Type != gjson.String }) {
		return
	}
	for _, entry := range entries {
		s.excludes = append(s.excludes, readExclude(t, entry.Str))
	}
}

func readSwitch(files []gjson.Result, name string, otherwise bool) bool {
	value := os.Getenv(name)
	for _, file := range files {
		if set := file.Get(name); set.Exists() {
			value = set.String()
		}
	}
	switch strings.ToLower(jstext.Trim(value)) {
	case "1", "true", "yes", "on":
		return true
	case "0", "false", "no", "off":
		return false
	}
	return otherwise
}

// memoryFolder gives the folder of the auto-memory. The host ignores a relative one in the settings.
func (p *Project) memoryFolder() string {
	if path := p.ExpandHome(p.settings.memoryFolder); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.ConfigDir, "projects", Slug(p.Main), "memory")
}

// readJSON gives the named keys of a JSON file. The host ignores a file that is not valid.
func (p *Project) readJSON(path string, keys ...string) gjson.Result {
	file := p.tree.Resolve(path)
	if file.Type != fsys.Regular {
		return gjson.Result{}
	}
	return gjson.Parse(p.memo.Remember("json:"+file.Real, file.Version, func() string {
		text, _ := p.tree.Source.Read(file.Real, maxSettingsSize)
		if text = strings.TrimPrefix(text, frontmatter.ByteOrderMark); !json.Valid([]byte(text)) {
			return ""
		}
		return gjson.Get(text, "{"+strings.Join(keys, ",")+"}").Raw
	}))
}

// outsideApproved reports whether the user has let this project load files from outside the launch folder.
func (p *Project) outsideApproved() bool {
	if p.StateFile == "" {
		return false
	}
	const key = "hasClaudeMdExternalIncludesApproved"
	return p.readJSON(p.StateFile, "projects."+gjson.Escape(filepath.ToSlash(p.Main))+"."+key).Get(key).Bool()
}
