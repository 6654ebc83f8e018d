// Command fittokens refits the tables of internal/tokens and prints their error on held-out sources.
//
// Run it from the repository's root:
//
//	go run ./cmd/fittokens ../shared/tokens
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"rulekeeper/internal/tokens"
)

var tokenizers = [...]tokens.Tokenizer{tokens.New, tokens.Old}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "fittokens:", err)
		os.Exit(1)
	}
}

func tablePath(tokenizer tokens.Tokenizer) string {
	return filepath.Join("internal", "tokens", tokenizer.String()+".bin")
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: go run ./cmd/fittokens DATA_FOLDER")
	}
	data, err := readData(args[0])
	if err != nil {
		return err
	}
	for _, tokenizer := range tokenizers {
		table := fit(data.labelled, tokenizer)
		if err := os.WriteFile(tablePath(tokenizer), []byte(table), 0o644); err != nil {
			return err
		}
		fmt.Printf("%s, held out: %s\n", tokenizer, data.heldOutErrors(tokenizer))
		fmt.Printf("%s, measured: %s\n", tokenizer, data.measuredErrors(table, tokenizer))
	}
	return nil
}
