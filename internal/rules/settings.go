package rules

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"
)

const maxSettingsSize = 64 << 20

// settings are the keys of the host's settings that decide what loads.
type settings struct {
	excludes []string
	noMemory bool
}

func (p *Project) readSettings() settings {
	var paths []string
	if p.ConfigDir != "" {
		paths = append(paths, child(p.ConfigDir, "settings.json"))
	}
	own := child(p.Launch, ".claude")
	paths = append(paths, child(own, "settings.json"), child(own, "settings.local.json"))
	if p.Main != p.Launch { // of the repository's top, only the local settings count
		paths = append(paths, filepath.Join(p.Main, ".claude", "settings.local.json"))
	}
	if p.Managed != "" {
		paths = append(paths, child(p.Managed, "managed-settings.json"))
	}
	var merged settings
	for _, path := range paths {
		merged.add(p.readJSON(path, "claudeMdExcludes", "autoMemoryEnabled"))
	}
	merged.noMemory = merged.noMemory || slices.Contains([]string{"1", "true"}, os.Getenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY"))
	return merged
}

func (s *settings) add(file gjson.Result) {
	if enabled := file.Get("autoMemoryEnabled"); enabled.IsBool() {
		s.noMemory = !enabled.Bool()
	}
	list := file.Get("claudeMdExcludes")
	globs := list.Array()
	if !list.IsArray() || slices.ContainsFunc(globs, func(glob gjson.Result) bool { return glob.Type != gjson.String }) {
		return
	}
	for _, glob := range globs {
		s.excludes = append(s.excludes, alternativesAsBraces(glob.Str))
	}
}

// readJSON gives the named keys of a JSON file. The host ignores a file that is not valid.
func (p *Project) readJSON(path string, keys ...string) gjson.Result {
	file := p.tree.resolve(path)
	if file.Type != Regular {
		return gjson.Result{}
	}
	return gjson.Parse(p.tree.memo.Remember("json:"+file.real, file.Version, func() string {
		text, _ := p.tree.source.Read(file.real, maxSettingsSize)
		if text = strings.TrimPrefix(text, byteOrderMark); !json.Valid([]byte(text)) {
			return ""
		}
		return gjson.Get(text, "{"+strings.Join(keys, ",")+"}").Raw
	}))
}

// alternativesAsBraces rewrites +(a|b), @(a|b) and (a|b), which excludes may use, as {a,b}.
func alternativesAsBraces(glob string) string {
	before, rest, opened := strings.Cut(glob, "(")
	inside, after, closed := strings.Cut(rest, ")")
	prefix := strings.TrimRight(before, "+@")
	if !opened || !closed || prefix == before && !strings.Contains(inside, "|") {
		return glob
	}
	return prefix + "{" + strings.ReplaceAll(inside, "|", ",") + "}" + alternativesAsBraces(after)
}

// excluded matches absolute paths and, unlike a rule's patterns, minds letter case.
func (s *settings) excluded(paths ...string) bool {
	for _, glob := range s.excludes {
		for _, path := range paths {
			if matched, _ := doublestar.Match(glob, filepath.ToSlash(path)); matched {
				return true
			}
		}
	}
	return false
}

// outsideApproved reports whether the user has let this project load files from outside the launch folder.
func (p *Project) outsideApproved() bool {
	if p.StateFile == "" {
		return false
	}
	const key = "hasClaudeMdExternalIncludesApproved"
	return p.readJSON(p.StateFile, "projects."+gjson.Escape(filepath.ToSlash(p.Main))+"."+key).Get(key).Bool()
}
