package cli

import (
	"io"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
)

func measureCommands(in *invocation) []*cobra.Command {
	return []*cobra.Command{reportCommand(in), explainCommand(in), historyCommand(in)}
}

// drawing is a result that has a form for people besides its JSON.
type drawing interface{ Draw(*display.Page) }

// drawFlags adds --format and --all, and gives the function that prints a result as they ask.
func (in *invocation) drawFlags(command *cobra.Command) func(drawing) error {
	format := formatFlag(command)
	all := command.Flags().Bool("all", false, "show every row, and clip no name")
	return func(result drawing) error {
		if format.value == "json" {
			return in.printJSON(result)
		}
		page := &display.Page{Screen: display.Terminal(in.stdout), Whole: *all}
		result.Draw(page)
		_, err := io.WriteString(in.stdout, page.String())
		return err
	}
}
