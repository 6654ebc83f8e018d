package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/install"
	"rulekeeper/internal/rules"
)

// The places for hooks that install does not write.
const (
	managed install.Scope = "managed"
	plugin  install.Scope = "plugin"
)

// source is a file from which the host takes hooks.
type source struct {
	*install.Settings

	scope install.Scope
}

// remedy says how to bring the file's entries up to date.
func (s source) remedy() string {
	switch s.scope {
	case install.User:
		return "Run: rulekeeper install"
	case plugin:
		return "Update the plugin."
	case managed:
		return "Ask its administrator to update it."
	default:
		return "Run: rulekeeper install --" + string(s.scope)
	}
}

// open adds a file to sources, unless it is there already, as the user's settings are for a launch in the home folder.
func (e *examination) open(sources []source, scope install.Scope, path string) []source {
	if slices.ContainsFunc(sources, func(s source) bool { return install.SameFile(s.Path, path) }) {
		return sources
	}
	settings, err := install.Open(path, e.self)
	if err != nil {
		e.problem("%v. Claude Code ignores such a file.", err)
		return sources
	}
	return append(sources, source{settings, scope})
}

// settingsFiles opens what the host reads at this place, weakest first.
func (e *examination) settingsFiles() []source {
	var sources []source
	if e.place.ConfigDir != "" {
		sources = e.open(sources, install.User, install.User.File(e.place))
	}
	sources = e.open(sources, install.Project, install.Project.File(e.place))
	sources = e.open(sources, install.Local, install.Local.File(e.place))
	if main := e.place.FindCheckout().Main; main != e.place.Launch {
		sources = e.open(sources, install.Local, install.Local.File(rules.Place{Launch: main}))
	}
	return e.open(sources, managed, filepath.Join(e.place.Managed, "managed-settings.json"))
}

// ignoredAtTop returns the repository's shared settings, if they register rulekeeper and the launch is below them.
func (e *examination) ignoredAtTop() string {
	root := e.place.FindCheckout().Root
	settings, err := install.Open(install.Project.File(rules.Place{Launch: root}), e.self)
	if root == e.place.Launch || err != nil || len(settings.Entries()) == 0 {
		return ""
	}
	return e.place.Show(settings.Path)
}

// plugins opens the hooks of the rulekeeper plugin, from whichever marketplace, if the settings enable it.
func (e *examination) plugins(settings []source) []source {
	enabled := map[string]bool{}
	for _, source := range settings {
		for id, on := range source.Get("enabledPlugins").Map() {
			enabled[id] = on.Bool()
		}
	}
	installed, _ := edit.Read(filepath.Join(e.place.ConfigDir, "plugins", "installed_plugins.json")) // unreadable means none
	var sources []source
	gjson.GetBytes(installed, "plugins").ForEach(func(id, copies gjson.Result) bool {
		if enabled[id.Str] && strings.HasPrefix(id.Str, "rulekeeper@") {
			sources = e.open(sources, plugin, filepath.Join(copies.Get("0.installPath").Str, "hooks", "hooks.json"))
		}
		return true
	})
	return sources
}
