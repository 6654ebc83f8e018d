package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/rulestest"
)

// TestGeneratedTrees compares the model with the host. RULEKEEPER_TREES=FIRST-LAST chooses the seeds.
func TestGeneratedTrees(t *testing.T) {
	var first, last uint64
	if _, err := fmt.Sscanf(cmp.Or(os.Getenv("RULEKEEPER_TREES"), "1-5"), "%d-%d", &first, &last); err != nil {
		t.Fatalf("RULEKEEPER_TREES must look like 1-300: %v", err)
	}
	for seed := first; seed <= last; seed++ {
		c := generateTree(seed)
		t.Run(c.Name, func(t *testing.T) {
			root := c.LayOut(t)
			observeInOneProcess(t, &c, root)
			rulestest.Agree(t, c, root)
		})
	}
}

// observeInOneProcess returns the answers of hosttest.Observe in a fraction of the time, with /clear between the reads.
func observeInOneProcess(t *testing.T, c *cases.Case, root string) {
	t.Helper()
	paths := slices.Sorted(maps.Keys(c.Touch))
	var script hosttest.Script
	for i, path := range paths {
		if i > 0 {
			script.Prompts = append(script.Prompts, "/clear")
		}
		script.Prompts = append(script.Prompts, "Go ahead.")
		script.Turns = append(script.Turns, hosttest.Do(hosttest.Read(filepath.Join(root, path))), hosttest.Turn{})
	}
	box := hosttest.Open(t, root)
	box.Launch = filepath.Join(root, c.Launch)
	requests := box.Run(hosttest.Current, script).Main
	c.Start = hosttest.Loaded(requests[0].Text, root)
	for i, path := range paths {
		c.Touch[path] = slices.DeleteFunc(hosttest.Loaded(requests[2*i+1].Text, root), func(file string) bool {
			return slices.Contains(c.Start, file)
		})
	}
}

// TestRecord asks the host again about the recorded cases that -run selects, and rewrites their answers.
func TestRecord(t *testing.T) {
	if os.Getenv("RULEKEEPER_RECORD") == "" {
		t.Skip("set RULEKEEPER_RECORD=1 to rewrite the recordings")
	}
	recordings, _ := filepath.Glob(filepath.Join(cases.Checkout(t), "internal", "rules", "testdata", "*.jsonl"))
	for _, recording := range recordings {
		old, err := os.ReadFile(recording)
		if err != nil {
			t.Fatal(err)
		}
		lines := slices.Collect(bytes.Lines(old))
		for i, c := range cases.Load(t, recording) {
			t.Run(c.Name, func(t *testing.T) {
				before := encodeCase(t, c)
				c.Host = hosttest.Current
				c.Start, c.Touch = hosttest.Observe(t, c.Host, c.LayOut(t), c.Launch, slices.Sorted(maps.Keys(c.Touch)))
				if after := encodeCase(t, c); !bytes.Equal(before, after) {
					lines[i] = after
				}
			})
		}
		if err := os.WriteFile(recording, bytes.Join(lines, nil), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func encodeCase(t *testing.T, c cases.Case) []byte {
	t.Helper()
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(c); err != nil {
		t.Fatal(err)
	}
	return line.Bytes()
}

func TestSlugOfALongPath(t *testing.T) {
	box := hosttest.New(t, nil)
	box.Launch = box.Path(strings.Repeat("a long é name ", 15))
	must(t, os.Mkdir(box.Launch, 0o755))
	transcript := box.Run(hosttest.Current, hosttest.Script{}).Transcripts[0]
	got := rules.Slug(box.Launch)
	want := filepath.Base(filepath.Dir(transcript))
	if got != want || len(got) <= rules.MaxSlug {
		t.Errorf("got %s, want %s", got, want)
	}
}
