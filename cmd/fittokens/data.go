package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"rulekeeper/internal/tokens"
)

type dataset struct {
	labelled []sample  // chunks of files, to fit to
	measured []sample  // whole texts that the API counted, only ever to test on
	projects []project // the files that the chunks were cut from
}

func readData(folder string) (data dataset, err error) {
	if data.labelled, err = readLines[sample](filepath.Join(folder, "labelled.jsonl.gz")); err != nil {
		return data, err
	}
	if data.measured, err = readLines[sample](filepath.Join(folder, "measured.jsonl.gz")); err != nil {
		return data, err
	}
	data.projects, err = readLines[project](filepath.Join(folder, "..", "host", "projects.jsonl.gz"))
	return data, err
}

// sample is a text with its known counts.
type sample struct {
	Source string `json:"source"`
	Text   string `json:"text"`
	New    int    `json:"tokens_new"`
	Old    int    `json:"tokens_old"`
}

func (s sample) count(tokenizer tokens.Tokenizer) int {
	if tokenizer == tokens.Old {
		return s.Old
	}
	return s.New
}

// readLines reads a gzipped file of JSON Lines.
func readLines[Row any](path string) ([]Row, error) {
	zipped, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var rows []Row
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		var row Row
		if err := decoder.Decode(&row); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(rows)+1, err)
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: no rows", path)
	}
	return rows, nil
}
