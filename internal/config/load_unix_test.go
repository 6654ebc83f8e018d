//go:build unix

package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestSpecialFilesAreRefused(t *testing.T) {
	folder := t.TempDir()
	fifo, loop := filepath.Join(folder, "fifo"), filepath.Join(folder, "loop")
	if err := errors.Join(syscall.Mkfifo(fifo, 0o600), os.Symlink(loop, loop)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		fifo: "not a regular file", os.DevNull: "not a regular file", folder: "not a regular file", loop: "symbolic links",
	} {
		config, problems := load(nil, path)
		if len(problems) != 1 || !strings.Contains(problems[0].Message, want) || config.Gate != GateNotify {
			t.Errorf("%s: %v, gate %s", path, problems, gateNames[config.Gate])
		}
	}
}
