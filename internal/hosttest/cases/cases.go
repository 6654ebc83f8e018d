// Package cases reads recordings of what Claude Code loads, and lays their projects out on disk for tests.
package cases

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Case is one recorded project. Its paths are relative to a folder in which p/ is a git repository and home/ is $HOME.
type Case struct {
	Name   string              `json:"name"`
	Launch string              `json:"launch"`
	Files  map[string]string   `json:"files"`           // $ROOT in a text stands for the case's folder
	Links  map[string]string   `json:"links,omitempty"` // path to target
	Tree   []string            `json:"tree,omitempty"`  // further files, empty
	Start  []string            `json:"start"`           // what loads at start, sorted
	Touch  map[string][]string `json:"touch"`           // what reading each path adds, sorted
	Host   string              `json:"host"`            // the version that gave these answers
}

// Load reads a .jsonl or .jsonl.gz file of cases.
func Load(t testing.TB, path string) []Case {
	t.Helper()
	file, err := os.Open(path)
	check(t, err)
	defer file.Close()
	var lines io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		lines, err = gzip.NewReader(file)
		check(t, err)
	}
	var all []Case
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var c Case
		check(t, decoder.Decode(&c))
		all = append(all, c)
	}
	return all
}

// Dir returns a new scratch folder that holds some files, with links resolved.
func Dir(t testing.TB, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	WriteFiles(t, root, files)
	return root
}

// LayOut creates the case in a new scratch folder and returns that folder, with links resolved.
func (c Case) LayOut(t testing.TB) string {
	t.Helper()
	root := Dir(t, nil)
	for _, folder := range []string{"home", "p", c.Launch} {
		check(t, os.MkdirAll(filepath.Join(root, folder), 0o755))
	}
	git := exec.Command("git", "init", "-q", "--template=", filepath.Join(root, "p"))
	git.Env = []string{"HOME=" + filepath.Join(root, "home"), "GIT_CONFIG_NOSYSTEM=1"}
	check(t, git.Run())

	files := map[string]string{}
	for _, path := range c.Tree {
		files[path] = ""
	}
	for path := range c.Touch {
		files[path] = "x\n"
	}
	for link := range c.Links { // a file that is read through a link is among the case's own
		maps.DeleteFunc(files, func(path, _ string) bool { return strings.HasPrefix(path+"/", link+"/") })
	}
	for path, text := range c.Files {
		files[path] = strings.ReplaceAll(text, "$ROOT", root)
	}
	WriteFiles(t, root, files)
	for path, target := range c.Links {
		link := filepath.Join(root, path)
		check(t, os.MkdirAll(filepath.Dir(link), 0o755))
		check(t, os.Symlink(target, link))
	}
	return root
}

// WriteFiles creates files under dir, with the folders that they need.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
