package hosttest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// Observe asks the host what loads in a laid-out case: at start, and what a Read of each path adds to a fresh
// conversation. All paths are relative to root, and the answers name link targets, sorted.
func Observe(t testing.TB, version, root, launch string, touch []string) (start []string, added map[string][]string) {
	t.Helper()
	box := Open(t, root)
	box.Launch = filepath.Join(root, launch)
	play := func(turns ...Turn) []string {
		return Loaded(box.Run(version, Script{Turns: turns}).Main[len(turns)].Text, root)
	}
	start = play()
	added = map[string][]string{}
	for _, path := range touch {
		all := play(Do(Read(filepath.Join(root, path))))
		added[path] = slices.DeleteFunc(all, func(file string) bool { return slices.Contains(start, file) })
	}
	return start, added
}

// Loaded returns the instruction files whose contents the host put in a request's text, relative to root.
func Loaded(sent, root string) []string {
	heading := regexp.MustCompile(`(?m)(?:^|context: )Contents of (/.*?)(?: \([^\n()]*\))?:$`)
	files := []string{}
	for _, match := range heading.FindAllStringSubmatch(sent, -1) {
		target, _ := filepath.EvalSymlinks(match[1])
		if info, err := os.Stat(target); err != nil || info.IsDir() {
			continue // an instruction's own text can look like a heading
		}
		if file, err := filepath.Rel(root, target); err == nil {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
