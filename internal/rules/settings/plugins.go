package settings

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Installed is a plugin that is installed and enabled.
type Installed struct {
	ID   string // NAME@MARKETPLACE
	Name string
	Dir  string
}

// HooksFile returns where the plugin registers its hooks.
func (p Installed) HooksFile() string { return filepath.Join(p.Dir, "hooks", "hooks.json") }

// Plugins returns the plugins that the host loads.
func (s *Settings) Plugins() []Installed {
	if s.sources.User == "" {
		return nil
	}
	registry := s.tree.Resolve(filepath.Join(s.sources.User, "plugins", "installed_plugins.json"))
	all := s.extract("plugins:", registry, func(whole gjson.Result) string { return member(whole, "plugins").Raw })
	var plugins []Installed
	all.ForEach(func(id, copies gjson.Result) bool {
		if enabled, _ := s.strongest("enabledPlugins", id.Str); enabled.Bool() {
			name, _, _ := strings.Cut(id.Str, "@")
			plugins = append(plugins, Installed{ID: id.Str, Name: name, Dir: copies.Get("0.installPath").Str})
		}
		return true
	})
	return plugins
}
