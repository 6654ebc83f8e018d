package settings

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Installed is a plugin that the host loads.
type Installed struct {
	ID   string // NAME@MARKETPLACE
	Name string // which comes before the names of its skills, commands, agents and styles
	Dir  string

	manifest, entry gjson.Result // its own description, and its marketplace's
}

// HooksFile returns where the plugin registers its hooks.
func (p Installed) HooksFile() string { return filepath.Join(p.Dir, "hooks", "hooks.json") }

// Parts returns the files and folders that hold one kind of a plugin's parts, given the kind's key in a manifest
// and its usual folder. Paths that the plugin names replace that folder, except for the skills in its own manifest.
func (p Installed) Parts(key, folder string) []string {
	named := slices.Concat(p.manifest.Get(key).Array(), p.entry.Get(key).Array())
	var paths []string
	if len(named) == 0 || key == "skills" && !p.entry.Get(key).Exists() {
		paths = append(paths, filepath.Join(p.Dir, folder))
	}
	for _, name := range named {
		if filepath.IsLocal(name.Str) {
			paths = append(paths, filepath.Join(p.Dir, name.Str))
		}
	}
	return paths
}

// Plugins returns the plugins that the settings enable, in the host's order.
func (s *Settings) Plugins() []Installed {
	if s.sources.ConfigDir == "" || s.AllOffBy != "" {
		return nil
	}
	var plugins []Installed
	seen := map[string]bool{}
	for _, file := range s.Files {
		file.values["enabledPlugins"].ForEach(func(key, _ gjson.Result) bool {
			if !seen[key.Str] && s.value("enabledPlugins", key.Str).Type == gjson.True {
				seen[key.Str] = true
				plugins = append(plugins, s.readPlugin(key.Str))
			}
			return true
		})
	}
	return slices.DeleteFunc(plugins, func(plugin Installed) bool { return plugin.Dir == "" })
}

// readPlugin returns a plugin without a Dir if it is not installed.
func (s *Settings) readPlugin(id string) Installed {
	const parts = "skills,commands,agents,outputStyles"
	name, marketName, _ := strings.Cut(id, "@")
	plugin := Installed{ID: id}
	home := filepath.Join(s.sources.ConfigDir, "plugins")
	copies := s.readJSON(home, "installed_plugins.json", "plugins."+gjson.Escape(id)+".#.{installPath,projectPath}")
	for _, installed := range copies.Array() {
		// A copy that was installed for another project does not load. One for this project beats the user's.
		project := installed.Get("projectPath").Str
		if project == "" && plugin.Dir == "" || project == s.sources.Main || project == s.sources.Launch {
			plugin.Dir = installed.Get("installPath").Str
		}
	}
	market := s.readJSON(home, "known_marketplaces.json", gjson.Escape(marketName)+".{installLocation,source.source}")
	marketDir := market.Get("installLocation").Str
	plugin.entry = s.readJSON(marketDir, ".claude-plugin/marketplace.json",
		"plugins.#(name=="+strconv.Quote(name)+").{source,"+parts+"}")
	// The plugins of a marketplace that is a local folder load from there, and not from their installed copies.
	if source := plugin.entry.Get("source").Str; source != "" && market.Get("source").Str == "directory" {
		plugin.Dir = filepath.Join(marketDir, source)
	}
	plugin.manifest = s.readJSON(plugin.Dir, ".claude-plugin/plugin.json", "{name,"+parts+"}")
	plugin.Name = cmp.Or(plugin.manifest.Get("name").Str, name)
	return plugin
}

// readJSON returns what a gjson query finds in a file beneath a folder.
func (s *Settings) readJSON(dir, name, query string) gjson.Result {
	if !filepath.IsAbs(dir) {
		return gjson.Result{}
	}
	file := s.tree.Resolve(filepath.Join(dir, name))
	return gjson.Parse(s.extract(query, file, func(whole gjson.Result) string { return whole.Get(query).Raw }))
}
