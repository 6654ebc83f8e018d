package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/hosttest"
)

// BenchmarkCommand leaves out verify, whose time is Claude Code's. history and usage also have benchmarks of their own,
// on long inputs.
func BenchmarkCommand(b *testing.B) {
	empty := buildEmpty(b)
	eachProject(b, func(b *testing.B, box *hosttest.Sandbox) {
		box.Rulekeeper("install")
		for _, line := range []string{
			"report", "explain " + coveredPath, "check", "baseline --dry-run", "map", "fix --dry-run", "slim",
			"split CLAUDE.md",
			"move " + rulePath + " --line 7 --to docs/moved.md --dry-run",
			"history", "usage", "install --dry-run", "uninstall --dry-run", "doctor",
		} {
			args := strings.Fields(line)
			b.Run(args[0], func(b *testing.B) {
				beside(b, box, empty, func(scratch streams) time.Duration {
					took, _ := timed(b, box.Command(hosttest.Binary(b), args...), scratch, "")
					return took
				})
			})
		}
	})
}

// BenchmarkPeers times check beside the two npm linters in $RULEKEEPER_PEERS, on every shared project.
func BenchmarkPeers(b *testing.B) {
	node, err := exec.LookPath("node")
	peers := os.Getenv("RULEKEEPER_PEERS")
	if err != nil || peers == "" {
		b.Skip("needs node and RULEKEEPER_PEERS; run scripts/bench.sh")
	}
	var ratios []float64
	for _, project := range sharedProjects(b) {
		b.Run(filepath.Base(project.Name), func(b *testing.B) {
			box, scratch := hosttest.Open(b, project.LayOut(b)), newStreams(b)
			commit(b, box)
			lines := [][]string{
				{hosttest.Binary(b), "check"},
				{node, filepath.Join(peers, "ctxlint")},
				{node, filepath.Join(peers, "claudelint"), "check-all", "--no-cache"},
			}
			times := make([][]time.Duration, len(lines))
			for b.Loop() {
				for i, line := range lines {
					command := box.Command(line[0], line[1:]...)
					command.Env = append(command.Env, "CI=1", "NO_UPDATE_NOTIFIER=1")
					took, _ := timed(b, command, scratch, "")
					times[i] = append(times[i], took)
				}
			}
			ours, peer := median(times[0]), min(median(times[1]), median(times[2]))
			ratios = append(ratios, peer/ours)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours/1e6, "ms")
			b.ReportMetric(peer/1e6, "peer-ms")
			b.ReportMetric(peer/ours, "x-faster")
		})
	}
	if slices.Sort(ratios); len(ratios) > 0 {
		fmt.Printf(
			"check is %.1f times faster on the median project, and at least %.1f times\n",
			ratios[(len(ratios)-1)/2],
			ratios[0],
		)
	}
}
