package cases

import (
	"os"
	"path/filepath"
	"testing"
)

// Checkout returns the root of the repository whose tests are running.
func Checkout(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	check(t, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			t.Fatal("no go.mod above the working directory")
		}
		dir = filepath.Dir(dir)
	}
}

// Shared returns a path under ../shared, which holds third-party text and so is not part of the repository.
func Shared(t testing.TB, names ...string) string {
	t.Helper()
	shared := filepath.Join(Checkout(t), "..", "shared")
	if _, err := os.Stat(shared); err != nil {
		t.Skip("needs the maintainers' data in ../shared, which is not part of the repository")
	}
	path := filepath.Join(shared, filepath.Join(names...))
	if _, err := os.Stat(path); err != nil {
		Missing(t, path+" is missing")
	}
	return path
}

// Missing ends a test that lacks something optional: a contributor's run skips it, but CI must run everything.
func Missing(t testing.TB, message string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}
