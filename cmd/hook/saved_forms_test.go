package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestScriptsWithWindowsFiles runs the scripts about a text's structure again, with a byte order mark and CRLF in
// every Markdown file.
func TestScriptsWithWindowsFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"stale-path", "headings-and-fences", "decision-keys", "agent-checks", "guards"} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "script", name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for i, file := range archive.Files {
			if strings.HasSuffix(file.Name, ".md") && len(file.Data) > 0 {
				archive.Files[i].Data = []byte("\ufeff" + strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
			}
		}
		if err := os.WriteFile(filepath.Join(dir, name+".txtar"), txtar.Format(archive), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	runScripts(t, dir)
}
