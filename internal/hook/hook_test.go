package hook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/cache"
)

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("forced") }

func TestPastTheDeadlineOnlyAFreeLockIsTaken(t *testing.T) {
	folder := cache.Folder(t.TempDir())
	passed := time.Now().Add(-time.Second)
	first := openStore(folder, "session", passed)
	if err := openStore(folder, "session", passed).close(); err == nil {
		t.Error("two hooks had the lock")
	}
	if err := first.close(); err != nil {
		t.Error(err)
	}
}

func TestPanicIsLoggedAndSilent(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	path := filepath.Join(string(cache.Default()), "hook.log")
	var reply strings.Builder
	for range 1000 {
		Run(panicking{}, &reply)
	}
	log, err := os.ReadFile(path)
	if reply.Len() > 0 || err != nil || !strings.Contains(string(log), "panic: forced") {
		t.Errorf("reply %q, error %v, log %.200q", reply.String(), err, log)
	}
	if _, err := os.Stat(path + ".1"); err != nil || len(log) > maxLogSize+10_000 {
		t.Errorf("the log is not capped: %d bytes, %v", len(log), err)
	}
}
