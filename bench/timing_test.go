// Package bench times rulekeeper as whole processes. scripts/bench.sh runs it, and docs/speed.md has the figures.
package bench

import (
	"io"
	"math"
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
	return installed(b, path)
}

// installed returns a copy of a program, as an installation makes. Linux maps the linker's own output page by page,
// which is slower, and only until that leaves its cache.
func installed(b *testing.B, program string) string {
	b.Helper()
	content, err := os.ReadFile(program)
	must(b, err)
	path := filepath.Join(b.TempDir(), filepath.Base(program))
	must(b, os.WriteFile(path, content, 0o700))
	return path
}

// streams are the files that a timed command reads and writes, so that no copying is timed. They are used again,
// because ext4 is slow to create a file just after many were removed.
type streams struct{ in, out *os.File }

func newStreams(b *testing.B) streams {
	b.Helper()
	create := func() *os.File {
		file, err := os.CreateTemp(b.TempDir(), "")
		must(b, err)
		b.Cleanup(func() { _ = file.Close() })
		return file
	}
	return streams{create(), create()}
}

// timed runs a command and gives its wall time and output.
func timed(b *testing.B, command *exec.Cmd, scratch streams, stdin string) (time.Duration, string) {
	b.Helper()
	for file, text := range map[*os.File]string{scratch.in: stdin, scratch.out: ""} {
		must(b, file.Truncate(0))
		_, err := file.WriteAt([]byte(text), 0)
		must(b, err)
		_, err = file.Seek(0, io.SeekStart)
		must(b, err)
	}
	command.Stdin, command.Stdout, command.Stderr = scratch.in, scratch.out, scratch.out
	began := time.Now()
	err := command.Run()
	took := time.Since(began)
	output, _ := io.ReadAll(io.NewSectionReader(scratch.out, 0, math.MaxInt64))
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
func beside(b *testing.B, box *hosttest.Sandbox, empty string, run func(scratch streams) time.Duration) {
	b.Helper()
	scratch := newStreams(b)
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
