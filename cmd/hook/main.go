// Command rulekeeper is a Claude Code hook and the command line that goes with it.
//
// A run is over in milliseconds, so the runtime need not name its memory or track the CPU limit.
//
//go:debug decoratemappings=0
//go:debug updatemaxprocs=0
package main

import (
	"os"

	"rulekeeper/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
