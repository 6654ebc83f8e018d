// Command rulekeeper is a Claude Code hook and the command line that goes with it.
package main

import (
	"os"

	"rulekeeper/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
