// Package bench times rulekeeper as whole processes. scripts/bench.sh runs it, and docs/speed.md has the figures.
package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"rulekeeper/internal/hosttest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

// settle is longer than a fresh file is kept out of the cache.
const settle = 50 * time.Millisecond

func buildEmpty(b *testing.B) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), "empty")
	build := exec.CommandContext(b.Context(), "go", "build", "-trimpath", "-ldflags=-s -w", "-o", path, "./testdata/empty")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return path
}

// timed runs a command and gives its wall time and output. Its streams are files, so that no copying is timed.
func timed(b *testing.B, command *exec.Cmd, scratch, stdin string) (time.Duration, string) {
	b.Helper()
	open := func(name, text string) *os.File {
		path := filepath.Join(scratch, name)
		_ = os.Remove(path) // truncating would make ext4 flush
		must(b, os.WriteFile(path, []byte(text), 0o600))
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		must(b, err)
		return file
	}
	in, out := open("stdin", stdin), open("stdout", "")
	defer in.Close()
	defer out.Close()
	command.Stdin, command.Stdout, command.Stderr = in, out, out
	began := time.Now()
	err := command.Run()
	took := time.Since(began)
	output, _ := os.ReadFile(out.Name())
	if err != nil && command.ProcessState.ExitCode() != 1 { // 1 stands for findings
		b.Fatalf("%s: %v\n%s", command, err, output)
	}
	return took, string(output)
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func median(times []time.Duration) float64 {
	return float64(slices.Sorted(slices.Values(times))[len(times)/2])
}

// beside times a run and the empty program in turns, so that both meet the same load, and reports their medians.
func beside(b *testing.B, box *hosttest.Sandbox, empty string, run func(scratch string) time.Duration) {
	b.Helper()
	scratch := b.TempDir()
	var ours, floor []time.Duration
	for b.Loop() {
		ours = append(ours, run(scratch))
		took, _ := timed(b, box.Command(empty), scratch, "")
		floor = append(floor, took)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours)/1e6, "ms")
	b.ReportMetric(median(ours)/median(floor), "x-empty")
}
