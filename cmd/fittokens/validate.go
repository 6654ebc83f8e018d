package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"rulekeeper/internal/tokens"
)

const (
	folds = 4
	// Below this many labelled bytes, too little of a file is known to call it a file.
	smallestFile = 500
)

// project is a public repository's instruction files, by path.
type project struct {
	Name  string            `json:"name"`
	Files map[string]string `json:"files"`
}

// files gathers the project's chunks by the file that they were cut from.
func (p project) files(chunks []sample) [][]sample {
	paths := slices.Sorted(maps.Keys(p.Files))
	files := make([][]sample, len(paths))
	sizes := make([]int, len(paths))
	at := 0
	for _, chunk := range chunks {
		if chunk.Source != p.Name {
			continue
		}
		// The search starts at the previous chunk's file, since several files may hold the same text.
		for range paths {
			if strings.Contains(p.Files[paths[at]], chunk.Text) {
				files[at] = append(files[at], chunk)
				sizes[at] += len(chunk.Text)
				break
			}
			at = (at + 1) % len(paths)
		}
	}
	var known [][]sample
	for i, file := range files {
		if sizes[i] >= smallestFile {
			known = append(known, file)
		}
	}
	return known
}

// heldOutErrors is the error on each project's files, from a table that was fitted without that project.
func (d dataset) heldOutErrors(tokenizer tokens.Tokenizer) (errs relativeErrors) {
	for fold := range folds {
		var files [][]sample
		training := slices.Clone(d.labelled)
		for i := fold; i < len(d.projects); i += folds {
			files = append(files, d.projects[i].files(d.labelled)...)
			training = slices.DeleteFunc(training, func(s sample) bool { return s.Source == d.projects[i].Name })
		}
		table := fit(training, tokenizer)
		for _, file := range files {
			errs = append(errs, relativeError(table, tokenizer, file...))
		}
	}
	return errs
}

func (d dataset) measuredErrors(table tokens.Table, tokenizer tokens.Tokenizer) (errs relativeErrors) {
	for _, text := range d.measured {
		errs = append(errs, relativeError(table, tokenizer, text))
	}
	return errs
}

func relativeError(table tokens.Table, tokenizer tokens.Tokenizer, parts ...sample) float64 {
	var estimate, truth int
	for _, part := range parts {
		estimate += table.Count(part.Text)
		truth += part.count(tokenizer)
	}
	return math.Abs(float64(estimate-truth)) / float64(truth)
}

type relativeErrors []float64

// percentile is the error, in percent, that the given percentage of the files stay within.
func (e relativeErrors) percentile(percentage int) float64 {
	return 100 * slices.Sorted(slices.Values(e))[(len(e)*percentage+99)/100-1]
}

func (e relativeErrors) String() string {
	return fmt.Sprintf(
		"%d files, median %.1f%%, p90 %.1f%%, worst %.1f%%",
		len(e),
		e.percentile(50),
		e.percentile(90),
		e.percentile(100),
	)
}
