package hosttest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"rulekeeper/internal/hosttest/cases"
)

var built struct {
	once   sync.Once
	dir    string
	output []byte
	err    error
}

// Main is the TestMain of a package that uses Binary: it removes the binary afterwards.
func Main(m *testing.M) {
	m.Run()
	_ = os.RemoveAll(built.dir)
}

// Binary returns the path of rulekeeper, built once per test process.
func Binary(t testing.TB) string {
	t.Helper()
	checkout := cases.Checkout(t)
	built.once.Do(func() {
		if built.dir, built.err = os.MkdirTemp("", "rulekeeper-bin"); built.err != nil {
			return
		}
		build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(built.dir, "rulekeeper"),
			"./cmd/hook")
		build.Dir = checkout
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		built.output, built.err = build.CombinedOutput()
	})
	if built.err != nil {
		t.Fatalf("building rulekeeper: %v\n%s", built.err, built.output)
	}
	return filepath.Join(built.dir, "rulekeeper")
}

// GoEnv is what a command in a sandbox needs to build with Go. It keeps the real caches, so that builds are quick.
func GoEnv(t testing.TB) []string {
	t.Helper()
	output, err := exec.Command("go", "env", "-json", "GOROOT", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB",
		"GOFLAGS").Output()
	check(t, err)
	var settings map[string]string
	check(t, json.Unmarshal(output, &settings))
	env := []string{"PATH=" + filepath.Join(settings["GOROOT"], "bin") + ":" + systemPath}
	for name, value := range settings {
		env = append(env, name+"="+value)
	}
	return env
}
