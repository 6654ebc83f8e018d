// Package cli is the command line: it parses arguments, calls the other packages and sets the exit status.
package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/hook"
)

const (
	exitFindings = 1
	exitMisuse   = 2
)

// exitStatus ends a command that has already said why it fails. Any other error is printed and exits with exitMisuse.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// invocation is what every command of one run shares.
type invocation struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	dir            string // where Claude Code would be launched
}

// Run executes the command line and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	// The hook never sees the flag parser, whose errors exit with 2: to the host, that status blocks the tool.
	if len(args) > 0 && args[0] == "hook" && !wantsHelp(args[1:]) || len(args) == 0 && !isTerminal(stdin) {
		hook.Run(stdin, stdout)
		return 0
	}
	in := &invocation{stdin: stdin, stdout: stdout, stderr: stderr}
	root := newRoot(in)
	root.SetArgs(commandFirst(root, args))
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		// The host sets the variable for hooks, but a command that a hook runs inherits it. Only a hook gets an event.
		if command == root && os.Getenv("CLAUDE_PROJECT_DIR") != "" && !isTerminal(stdin) {
			event := bufio.NewReader(stdin)
			if first, _ := event.Peek(1); string(first) == "{" {
				hook.Run(event, stdout)
				return nil
			}
		}
		return err
	})
	var status exitStatus
	if err := root.Execute(); err != nil && !errors.As(err, &status) {
		fmt.Fprintln(stderr, "rulekeeper:", display.Lines(withLaunchDir(root, err.Error(), in.dir)))
		return exitMisuse
	}
	return int(status)
}

// commandFirst moves a command before the flags that precede it. Cobra would take it for the value of one.
func commandFirst(root *cobra.Command, args []string) []string {
	if len(args) == 0 || !strings.HasPrefix(args[0], "-") {
		return args
	}
	isValue := false
	for i, arg := range args {
		if command, _, _ := root.Find([]string{arg}); command != root && !isValue {
			return slices.Concat([]string{arg}, args[:i], args[i+1:])
		}
		isValue = !isValue && (arg == "-C" || slices.ContainsFunc(root.Commands(), func(command *cobra.Command) bool {
			flag := command.Flag(strings.TrimPrefix(arg, "--"))
			return flag != nil && flag.NoOptDefVal == ""
		}))
	}
	return args
}

// withLaunchDir adds -C to the commands that an error recommends. Whoever made it does not know where the user is.
func withLaunchDir(root *cobra.Command, message, dir string) string {
	var pairs []string
	for _, command := range root.Commands() {
		for _, before := range []string{" ", "`"} {
			pairs = append(pairs, before+"rulekeeper "+command.Name(), before+display.Program(dir)+" "+command.Name())
		}
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

func newRoot(in *invocation) *cobra.Command {
	root := &cobra.Command{
		Use:           "rulekeeper",
		Short:         "Keep Claude Code's instructions cheap, and get each rule to the model in time",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	root.SetIn(in.stdin)
	root.SetOut(in.stdout)
	root.SetErr(in.stderr)
	root.PersistentFlags().StringVarP(&in.dir, "directory", "C", ".", "the `folder` where Claude Code is launched")
	addGroup(root, "Measure", reportCommand(in), explainCommand(in), historyCommand(in),
		usageCommand(in), verifyCommand(in))
	addGroup(root, "Guard", checkCommand(in), baselineCommand(in))
	addGroup(root, "Slim", append(slimCommands(in), mapCommand(in))...)
	addGroup(root, "Set up", settingsCommand(in, "install", "Register the hook in Claude Code's settings"),
		settingsCommand(in, "uninstall", "Remove the hook from Claude Code's settings"), doctorCommand(in), hookCommand(in))
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics mends cobra's own two commands, which answer a mistyped word with help and status 0.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "completion":
			command.RunE = root.RunE // Its arguments are only checked if it can run.
		case "help":
			command.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		}
	}
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}
