package rules

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf16"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/settings"
)

// Place says where the host runs. An empty folder stands for one that is not looked at.
type Place struct {
	Launch    string // absolute, with links resolved, as the host sees its working directory
	Home      string
	ConfigDir string // the user's ~/.claude
	StateFile string // the user's ~/.claude.json, which records their approvals
	Managed   string // an organisation's policy

	sessionsName string // the folder of the transcripts and the auto-memory, if the user has named it
	inHook       bool
}

// Locate describes a launch of the host in dir, by this user.
func Locate(dir string) (Place, error) {
	launch, err := filepath.Abs(dir)
	if err == nil {
		launch, err = filepath.EvalSymlinks(launch + fsys.Separator) // The separator makes a file an error.
	}
	if err != nil {
		return Place{}, fmt.Errorf("cannot use %s as the launch folder: %w", dir, err)
	}
	place := Place{Launch: launch, Managed: managedFolder()}
	if home, err := os.UserHomeDir(); err == nil && filepath.IsAbs(home) {
		place.Home = filepath.Clean(home)
		place.ConfigDir = fsys.Child(place.Home, ".claude")
		place.StateFile = fsys.Child(place.Home, ".claude.json")
	}
	if moved := os.Getenv("CLAUDE_CONFIG_DIR"); moved != "" {
		place.ConfigDir = place.Abs(moved)
		place.StateFile = fsys.Child(place.ConfigDir, ".claude.json")
		// The host heeds this only beside a folder of the user's choice, and only a plain name.
		if name := os.Getenv("CLAUDE_CODE_PROJECT_DIR_NAME"); Slug(name) == strings.ReplaceAll(name, "_", "-") {
			place.sessionsName = name
		}
	}
	return place, nil
}

// LocateHost is Locate for a hook, which also goes by the command line of the host that started it.
func LocateHost(dir string) (Place, error) {
	place, err := Locate(dir)
	place.inHook = true
	return place, err
}

func managedFolder() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}

// Abs resolves a path that is relative to the launch folder.
func (p Place) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.Launch, path)
}

// ExpandHome resolves a leading ~/, which no shell has expanded in a file or an event.
func (p Place) ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && p.Home != "" {
		return filepath.Join(p.Home, rest)
	}
	return path
}

// Show returns a path as users are shown it: relative to the launch folder if it lies there, or else absolute.
func (p Place) Show(path string) string {
	if relative, ok := fsys.Within(p.Launch, path); ok && relative != "" {
		return relative
	}
	return filepath.ToSlash(path)
}

// MaxSlug is where the host cuts a Slug. It then appends a hash of the whole path.
const MaxSlug = 200

// Slug returns the name under ~/.claude/projects that the host uses for a folder.
func Slug(dir string) string {
	var slug []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		if unit >= 0x80 || !jstext.IsAlphanumeric(byte(unit)) {
			unit = '-'
		}
		slug = append(slug, byte(unit))
	}
	if len(slug) <= MaxSlug {
		return string(slug)
	}
	return string(slug[:MaxSlug]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

// Worktree returns the root of the host's own worktree, .claude/worktrees/NAME, that path lies in.
func Worktree(launch, path string) (string, bool) {
	dir := fsys.Child(fsys.Child(launch, ".claude"), "worktrees")
	relative, ok := fsys.Within(dir, path)
	name, _, _ := strings.Cut(relative, "/")
	return fsys.Child(dir, name), ok && name != ""
}

// WorktreeAround returns the top of the working tree that holds an absolute path, if that is another one of the
// project's repository. It may lie anywhere.
func (p *Project) WorktreeAround(path string) (string, bool) {
	other := git.FindCheckout(p.store.tree, filepath.Clean(path))
	if other.GitDir == "" || other.Root == p.Root {
		return "", false
	}
	main, _ := p.Resolve(other.Main)
	return other.Root, main == p.Main
}

// InOwnCheckout returns the project's own path for a file in another working tree of its repository.
func (p *Project) InOwnCheckout(path string) string {
	if root, ok := p.WorktreeAround(filepath.Dir(path)); ok {
		relative, _ := fsys.Within(root, path)
		return filepath.Join(p.Root, relative)
	}
	return path
}

// SessionsFolder returns where the host keeps the transcripts and the auto-memory of a launch in dir.
func (p Place) SessionsFolder(dir string) string {
	return filepath.Join(p.ConfigDir, "projects", cmp.Or(p.sessionsName, Slug(dir)))
}

// FindCheckout returns the git working tree around the launch folder, on the disk.
func (p Place) FindCheckout() git.Checkout { return git.FindCheckout(p.disk(), p.Launch) }

func (p Place) disk() fsys.Tree { return fsys.NewTree(fsys.Disk{}, p.Launch) }

// SettingsFile returns where the host's settings of a scope are.
func (p Place) SettingsFile(scope settings.Scope) string {
	switch scope {
	case settings.User:
		return scope.Path(p.ConfigDir)
	case settings.Managed:
		return scope.Path(p.Managed)
	default:
		return scope.Path(p.Launch)
	}
}

func (p Place) settingsSources(checkout git.Checkout, view View) settings.Sources {
	if view == Repository {
		return settings.Sources{Launch: p.Launch, Main: checkout.Root, Getenv: func(string) string { return "" }}
	}
	sources := settings.Sources{
		Launch:    p.Launch,
		Home:      p.Home,
		ConfigDir: p.ConfigDir,
		Managed:   p.Managed,
		Main:      checkout.Main,
		StateFile: p.StateFile,
		Getenv:    os.Getenv,
	}
	if pid, err := strconv.Atoi(os.Getenv("CLAUDE_PID")); err == nil && p.inHook { // Older hosts do not set it.
		sources.HostArgs = append([]string{}, argsOf(pid)...)
	}
	return sources
}
