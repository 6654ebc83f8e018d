package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScriptsWithWindowsFiles runs the scripts about a text's structure again, with a byte order mark and CRLF in
// every Markdown file.
func TestScriptsWithWindowsFiles(t *testing.T) {
	var scripts []string
	for _, name := range []string{"stale-path", "headings-and-fences", "decision-keys", "agent-checks", "guards"} {
		scripts = append(scripts, filepath.Join("testdata", "script", name+".txtar"))
	}
	testscript.Run(t, testscript.Params{
		Files: scripts,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"HOME", "CLAUDE_CONFIG_DIR", "XDG_CACHE_HOME"} {
				env.Setenv(name, filepath.Join(env.WorkDir, "home", name))
			}
			return filepath.WalkDir(env.WorkDir, saveAsOnWindows)
		},
	})
}

func saveAsOnWindows(path string, _ fs.DirEntry, err error) error {
	if err != nil || filepath.Ext(path) != ".md" {
		return err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o600)
}
