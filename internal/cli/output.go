package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/rules"
)

// result is what a command prints. Its fields are the JSON, and Draw is the form for people.
type result interface{ Draw(*display.Page) }

// output prints a command's result as its flags ask. It is the value of --format.
type output struct {
	in      *invocation
	format  string
	formats []string
	all     bool
}

// output adds --format to a command, with text, json and any further formats.
func (in *invocation) output(command *cobra.Command, further ...string) *output {
	out := &output{in: in, format: "text", formats: append([]string{"text", "json"}, further...)}
	command.Flags().Var(out, "format", "output format")
	completions := cobra.FixedCompletions(out.formats, cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("format", completions) // The flag exists, so this cannot fail.
	return out
}

// withAllFlag adds --all, which lifts the caps of the page.
func (o *output) withAllFlag(command *cobra.Command) *output {
	command.Flags().BoolVar(&o.all, "all", false, "show every row, and clip no name")
	return o
}

func (o *output) String() string { return o.format }
func (o *output) Type() string   { return strings.Join(o.formats, "|") }

func (o *output) Set(format string) error {
	if !slices.Contains(o.formats, format) {
		return fmt.Errorf("use one of %s", strings.Join(o.formats, ", "))
	}
	o.format = format
	return nil
}

// print writes a result as JSON if that was asked for, and otherwise as a page.
func (o *output) print(r result) error {
	if o.format == "json" {
		return display.WriteJSON(o.in.stdout, r)
	}
	return o.in.printPage(func(page *display.Page) {
		page.Whole = o.all
		page.Markdown = o.format == "markdown"
		r.Draw(page)
	})
}

// printOrFail prints a result, unless working it out has failed.
func (o *output) printOrFail(r result, err error) error {
	if err != nil {
		return err
	}
	return o.print(r)
}

// printVerdict prints a result, and exits with exitFindings if the command has found a fault.
func (o *output) printVerdict(r result, faulty bool) error {
	if err := o.print(r); err != nil || !faulty {
		return err
	}
	return exitStatus(exitFindings)
}

// editedFile is the result of a command that edits one file.
type editedFile struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
	Diff    string `json:"diff"`

	dryRun bool
}

// editFile makes a change, unless this is a dry run.
func editFile(place rules.Place, change edit.Change, dryRun bool) (editedFile, error) {
	edited := editedFile{
		Path: place.Show(change.Path), Changed: !change.IsNoop(), Diff: edit.Diff(place.Launch, change), dryRun: dryRun,
	}
	if dryRun {
		return edited, nil
	}
	return edited, edit.Apply(change)
}

// printPage writes what draw puts on a page to standard output.
func (in *invocation) printPage(draw func(*display.Page)) error {
	page := &display.Page{Screen: display.Terminal(in.stdout), Dir: filepath.ToSlash(in.dir)}
	draw(page)
	_, err := io.WriteString(in.stdout, page.String())
	return err
}

// statusLine shows the progress of a command that takes over a second, if standard error is a terminal.
type statusLine struct {
	stderr io.Writer
	due    time.Time
	drawn  bool
}

func (in *invocation) statusLine() *statusLine {
	status := &statusLine{stderr: io.Discard, due: time.Now().Add(time.Second)}
	if display.Terminal(in.stderr).Interactive {
		status.stderr = in.stderr
	}
	return status
}

// update redraws the line, ten times a second at most.
func (s *statusLine) update(text string) {
	if time.Now().After(s.due) {
		fmt.Fprint(s.stderr, "\r\x1b[K", display.Line(text))
		s.due = time.Now().Add(100 * time.Millisecond)
		s.drawn = true
	}
}

// searched shows how far the planner has got.
func (s *statusLine) searched(done, total int) {
	s.update("Searched " + display.Number(done) + " of " + display.Count(total, "file"))
}

func (s *statusLine) clear() {
	if s.drawn {
		fmt.Fprint(s.stderr, "\r\x1b[K")
	}
}
