package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/tokens"
)

func TestTablesMeetTheTargets(t *testing.T) {
	data, err := readData(cases.Shared(t, "tokens"))
	if err != nil {
		t.Fatal(err)
	}
	for _, tokenizer := range tokenizers {
		t.Run(tokenizer.String(), func(t *testing.T) {
			t.Parallel()
			committed, err := os.ReadFile(filepath.Join(cases.Checkout(t), tablePath(tokenizer)))
			if err != nil {
				t.Fatal(err)
			}
			table := tokens.Table(committed)
			if fit(data.labelled, tokenizer) != table {
				t.Error("the committed table is not what a refit gives: run go run ./cmd/fittokens ../shared/tokens")
			}
			if errs := data.measuredErrors(table, tokenizer); errs.percentile(50) > 3 || errs.percentile(90) > 7 {
				t.Errorf("measured: %s; want median 3%% and p90 7%%", errs)
			}
			if errs := data.heldOutErrors(tokenizer); len(errs) < 400 || errs.percentile(50) > 1.5 || errs.percentile(90) > 4 {
				t.Errorf("held out: %s; want 400 files, median 1.5%% and p90 4%%", errs)
			}
		})
	}
}

func TestRegressionFindsTheWeights(t *testing.T) {
	system := regression{
		rows: []row{
			{slots: []uint16{0, 0, 1}, target: 7, importance: 1},
			{slots: []uint16{0, 1}, target: 5, importance: 0.5},
			{slots: []uint16{1, 2}, target: 13, importance: 1},
		},
		weights:   []float64{0, 0, 10, 0},
		priors:    []float64{0, 0, 0, 4},
		penalties: []float64{1e-9, 1e-9, 1e-9, 1},
		pinned:    []bool{false, false, true, false},
	}
	system.solve(4)
	for slot, want := range []float64{2, 3, 10, 4} {
		if got := system.weights[slot]; math.Abs(got-want) > 1e-6 {
			t.Errorf("weight %d is %v, want %v", slot, got, want)
		}
	}
}
