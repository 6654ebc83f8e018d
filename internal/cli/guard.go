package cli

import (
	"context"
	"runtime/debug"

	"github.com/spf13/cobra"

	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

func guardCommands(in *invocation) []*cobra.Command {
	return []*cobra.Command{checkCommand(in), baselineCommand(in)}
}

// openListed opens the project while git lists its files.
func openListed(ctx context.Context, dir string) (*workspace.Workspace, lint.Lister, error) {
	// A run is short and keeps most of what it allocates, so collecting early only costs time.
	debug.SetGCPercent(800)
	place, err := rules.Locate(dir)
	if err != nil {
		return nil, nil, err
	}
	listing := lint.StartListing(ctx, place.FindCheckout())
	project, err := open(dir)
	return project, listing, err
}
