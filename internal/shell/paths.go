package shell

import (
	"path"
	"strings"
)

// pathStyle says how paths are spelled. Within this package a path has forward slashes (/x, C:/x or
// //server/share/x), and the empty path is one that is not known.
type pathStyle struct{ windows bool }

const maxPathBytes = 4096

func styleOf(cwd string) pathStyle {
	return pathStyle{windows: hasDrive(cwd) || strings.HasPrefix(cwd, `\\`)}
}

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && isLetter(name[0])
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// resolve returns the absolute path of name as seen from dir, or "" if that is unknown or no ordinary file.
func (s pathStyle) resolve(dir, name string) string {
	if name == "" || len(dir)+len(name) > maxPathBytes || strings.ContainsRune(name, 0) {
		return ""
	}
	if s.windows {
		return resolveWindows(dir, strings.ReplaceAll(name, `\`, "/"))
	}
	if !path.IsAbs(name) {
		if dir == "" {
			return ""
		}
		name = dir + "/" + name
	}
	name = path.Clean(name)
	if strings.HasPrefix(name, "/proc/") || strings.HasPrefix(name, "/dev/") && !strings.HasPrefix(name, "/dev/shm/") {
		return ""
	}
	return name
}

func resolveWindows(dir, name string) string {
	if name[0] != '/' && !hasDrive(name) {
		name = dir + "/" + name
		if dir == "" {
			return ""
		}
	}
	volume, rest := splitVolume(name)
	if volume == "" || strings.EqualFold(path.Base(rest), "nul") {
		return ""
	}
	return volume + path.Clean("/"+rest)
}

// splitVolume finds no volume in /tmp/x, which lies wherever Git Bash mounts it, nor in C:x, which is what bash
// leaves of an unquoted C:\x.
func splitVolume(name string) (volume, rest string) {
	if share, ok := strings.CutPrefix(name, "//"); ok {
		parts := strings.SplitN(share+"/", "/", 3)
		if len(parts) < 3 || parts[0] == "" || parts[1] == "" {
			return "", ""
		}
		return "//" + parts[0] + "/" + parts[1], parts[2]
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	mounted := len(first) == 1 && isLetter(first[0])
	if mounted || len(first) == 2 && hasDrive(name) {
		return strings.ToUpper(first[:1]) + ":", rest
	}
	return "", ""
}

func (s pathStyle) native(name string) string {
	if s.windows {
		return strings.ReplaceAll(name, "/", `\`)
	}
	return name
}
