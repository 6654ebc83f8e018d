package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"rulekeeper/internal/explain"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/rules"
)

func explainCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [PATH...] [--call CALL] [--prompt TEXT] [--diff [REF]]",
		Short: "Show which rules load for a file, a call or a prompt, or when a rule loads",
		Long: "Show which rules load for a file or a folder, through which pattern and at what cost.\n" +
			"The file need not exist. For an instruction file, show when it loads and which files it covers.",
		Example: `  rulekeeper explain src/api/new.ts
  rulekeeper explain .claude/rules/api.md
  rulekeeper explain --call 'Bash(git commit -m x)' --prompt 'Cut a release'
  rulekeeper explain --diff main`,
	}
	out := in.output(command).withAllFlag(command)
	ref := command.Flags().String("diff", "", "explain the files changed since `REF`, untracked ones included")
	diff := command.Flags().Lookup("diff")
	diff.NoOptDefVal = "HEAD"
	var flagged []explain.Question
	addFlag := func(kind explain.Kind, help string) {
		command.Flags().Func(string(kind), help, func(text string) error {
			flagged = append(flagged, explain.Question{Kind: kind, Text: text})
			return nil
		})
	}
	addFlag(explain.Call, "explain a `CALL`, such as 'Bash(git push)' or Edit; repeat it for more")
	addFlag(explain.Prompt, "explain a prompt with this `TEXT`; repeat it for more")
	command.RunE = func(command *cobra.Command, args []string) error {
		// A flag whose value is optional takes it only after "=", so the REF of --diff REF arrives as an argument.
		if diff.Changed && *ref == diff.NoOptDefVal && len(args) == 1 {
			*ref = args[0]
			args = nil
		}
		switch {
		case diff.Changed && len(args) > 0:
			return errors.New("--diff takes one REF and no paths")
		case !diff.Changed && len(args)+len(flagged) == 0 || slices.Contains(args, ""):
			return errors.New("name a file or folder to explain, or use --call, --prompt or --diff")
		}
		project, err := open(in.dir)
		if err != nil {
			return err
		}
		paths := in.launchPaths(project.Place, args)
		if diff.Changed {
			if paths, err = changedPaths(command.Context(), project.Project, *ref); err != nil {
				return err
			}
			if len(paths) == 0 {
				fmt.Fprintln(in.stderr, "No file has changed.")
			}
		}
		files := sync.OnceValues(func() ([]string, error) { return git.Files(command.Context(), project.Checkout) })
		explainer := explain.Explainer{Project: project.Project, Dir: in.dir, Files: files}
		var questions []explain.Question
		for _, path := range paths {
			questions = append(questions, explain.Question{Kind: explain.Path, Text: path})
		}
		return out.printOrFail(explainer.Explain(append(questions, flagged...)))
	}
	return command
}

// changedPaths lists the files beneath the launch folder that have changed since the work left ref.
func changedPaths(ctx context.Context, project *rules.Project, ref string) ([]string, error) {
	if project.GitDir == "" {
		return nil, fmt.Errorf("--diff needs git, and %s is not in a repository", project.Launch)
	}
	names, err := git.Changed(ctx, project.Checkout, ref)
	if err != nil {
		return nil, fmt.Errorf("--diff: %w", err)
	}
	var paths []string
	for _, name := range names {
		path := filepath.Join(project.Root, name)
		if fsys.Holds(project.Launch, path) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// launchPaths makes arguments absolute, and keeps a final separator. The shell's $PWD may reach the launch folder
// through a link, which the host would have resolved.
func (in *invocation) launchPaths(place rules.Place, args []string) []string {
	asTyped, _ := filepath.Abs(in.dir)
	paths := make([]string, len(args))
	for i, arg := range args {
		paths[i] = place.Abs(place.ExpandHome(arg))
		if rest, ok := fsys.Within(asTyped, paths[i]); ok && filepath.IsAbs(arg) {
			paths[i] = place.Abs(rest)
		}
		if os.IsPathSeparator(arg[len(arg)-1]) {
			paths[i] += string(filepath.Separator)
		}
	}
	return paths
}
