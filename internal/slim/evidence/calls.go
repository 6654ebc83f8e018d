package evidence

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

const (
	// These act on another machine, or name a script that does.
	remoteWords phrase.List = "rsync,ssh,scp,kubectl,helm,terraform,aws,gcloud,az,vercel,wrangler,supabase,psql,mysql," +
		"eas,fly,flyctl,firebase,heroku,railway,netlify,deploy*,publish,prod,secret*"
	// These tools of the host have names that no other word has.
	namedTools = "AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree WebFetch WebSearch " +
		"SendMessage TaskCreate TodoWrite ScheduleWakeup CronCreate NotebookEdit"
)

// Triggers returns the calls that clues show, in the host's permission syntax, with an entry for every occurrence.
func Triggers(clues Clues) []string {
	var triggers []string
	for _, command := range clues.Commands {
		triggers = append(triggers, command.triggers...)
	}
	for _, name := range clues.Names {
		if tool := toolOf(name); tool != "" {
			triggers = append(triggers, tool)
		}
	}
	return triggers
}

// RareTriggers returns those of the commands that few tasks run.
func RareTriggers(clues Clues) []string {
	return Triggers(Clues{Commands: slices.DeleteFunc(slices.Clone(clues.Commands), Command.IsEveryday)})
}

// TriggersByProgram is Triggers, but has one trigger for all the calls of an own program. A text that is about such a
// program shows each of its subcommands once or twice.
func TriggersByProgram(clues Clues) []string {
	triggers := Triggers(clues)
	for i, trigger := range triggers {
		if program, _, _ := strings.Cut(CommandOf(trigger), " "); mayBeOwnProgram(program) {
			triggers[i] = Bash(program)[0]
		}
	}
	return triggers
}

// DeedTriggers is RareTriggers without the commands that only look at something.
func DeedTriggers(clues Clues) []string {
	const looking phrase.List = "log,logs,status,list,ls,ps,blame,show,view,describe,get,inspect,diff,help,version"
	onlyLooks := func(c Command) bool { return looking.In(c.start()) }
	return RareTriggers(Clues{Commands: slices.DeleteFunc(slices.Clone(clues.Commands), onlyLooks)})
}

// Bash returns the triggers for the commands that begin with some words. An empty call has none.
func Bash(calls ...string) []string {
	var triggers []string
	for _, call := range calls {
		program, _, _ := strings.Cut(call, " ")
		if phrase.Among(program, "rails rake") || strings.HasPrefix(call, "php artisan ") {
			triggers = append(triggers, bashOpening(call)) // The name of a task may go on after a colon.
		} else if call != "" {
			triggers = append(triggers, bashOpening(call+" "))
		}
	}
	return triggers
}

// bashOpening returns the trigger for the commands that open with a glob.
func bashOpening(glob string) string { return "Bash(" + glob + "*)" }

// CommandOf returns the words that Bash made a trigger of, or nothing for the trigger of another tool.
func CommandOf(trigger string) string {
	if glob, ok := strings.CutPrefix(trigger, "Bash("); ok {
		return strings.TrimRight(glob, " *)")
	}
	return ""
}

// Programs returns the triggers for the programs that a text in lower case opens with, such as "run npm or `yarn`".
// They are those that a project may want replaced or wrapped, and whose names mean nothing else.
func Programs(lower string) []string {
	const (
		replaceable = "npm npx yarn pnpm bun pip pip3 poetry pipenv conda docker docker-compose alembic pytest jest sudo"
		between     = "run use call invoke using running the or and nor plain bare raw global"
	)
	var triggers []string
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("/,*", r) }
	for field := range strings.FieldsFuncSeq(lower, isBreak) {
		word := strings.Trim(field, "`.;:!)")
		isCall := strings.Count(field, "`") == 1 // It has a subcommand, and Triggers has that.
		if isCall || !phrase.Among(word, replaceable+" "+between) {
			break
		}
		if phrase.Among(word, replaceable) {
			triggers = append(triggers, Bash(word)...)
		}
	}
	return triggers
}

// Option returns the trigger for a long option, whichever program takes it. One of a single word, such as --all, is in
// many a harmless call.
func Option(code string) []string {
	name, ok := strings.CutPrefix(code, "--")
	if ok && isPlainWord(name) && (strings.Contains(name, "-") || name == "force") {
		return Bash("* " + code)
	}
	return nil
}

// Call returns the trigger for some code that reads like a program with a subcommand, even if the program is unknown.
func Call(code string) []string { return Bash(subcommandOf(code)) }

// CallsInTitle returns the triggers for the commands that a title has as plain words, and the text as code.
func (t *Text) CallsInTitle(title string) []string {
	var triggers []string
	// In Korean a particle joins the last word.
	words := strings.FieldsFunc(title, func(r rune) bool { return r <= ' ' || r > '~' })
	for i := 1; i < len(words); i++ {
		if call := words[i-1] + " " + strings.TrimRight(words[i], ":,.)"); t.shown[call] {
			triggers = append(triggers, Bash(call)...)
		}
	}
	return triggers
}

// Scripts returns the triggers for the shell scripts among some clues, which are run without being read.
func Scripts(clues Clues) []string {
	var triggers []string
	for _, written := range clues.Paths {
		name := path.Base(written)
		if phrase.Among(path.Ext(name), ".sh .bat .ps1") && name[0] != '.' && !strings.ContainsAny(name, "*{}<>$ ") {
			triggers = append(triggers, Bash(name)...)
		}
	}
	return triggers
}

// ScriptFolders returns the triggers for the folders of scripts among some clues, whatever runs those.
func ScriptFolders(clues Clues) []string {
	var triggers []string
	for _, written := range clues.Paths {
		folder := strings.TrimPrefix(strings.TrimRight(written, "/*"), "./")
		if path.Base(folder) == "scripts" && isPlainWord(folder) {
			triggers = append(triggers, bashOpening("*"+folder+"/"))
		}
	}
	return triggers
}

// Prepared returns the triggers for the commands in a range that it shows behind settings of the environment, or in
// quotes behind a script. Whoever runs one of them plainly has missed that.
func (t *Text) Prepared(within markdown.Range) []string {
	var triggers []string
	for _, span := range markdown.Within(t.CodeSpans, within) {
		triggers = append(triggers, Bash(t.preparedCall(strings.Fields(span.Code)))...)
	}
	return triggers
}

func (t *Text) preparedCall(words []string) string {
	switch {
	case len(words) > 2 && strings.HasSuffix(words[0], ".sh") && strings.ContainsAny(words[1][:1], `'"`):
		if program := words[1][1:]; t.callOf([]string{program, "x"}) != "" {
			return program
		}
	case len(words) > 1 && (words[0] == "env" || strings.Contains(words[0], "=")):
		for i := range words {
			if call := t.callOf(words[i:]); isCommand(call + " x") {
				return call
			}
		}
	}
	return ""
}

// Skills returns the triggers for the names in a range that it calls a skill or a plugin.
func (t *Text) Skills(within markdown.Range) []string {
	var triggers []string
	for _, span := range markdown.Within(t.CodeSpans, within) {
		name := strings.TrimPrefix(span.Code, "/")
		rest := t.Text[span.End:]
		isName := isPlainWord(name) && !strings.ContainsAny(name, "/._")
		if isName && (strings.HasPrefix(rest, " skill") || strings.HasPrefix(rest, " plugin")) {
			triggers = append(triggers, "Skill(*"+name+"*)")
		}
	}
	return triggers
}

// AtHome returns the triggers for the paths in the home folder among some clues, which no scope can hold.
// In an import, ~/ stands for a folder of the code.
func (r *Repository) AtHome(clues Clues) []string {
	var triggers []string
	for _, written := range clues.Paths {
		rest, ok := strings.CutPrefix(written, "~/")
		if end := strings.IndexAny(rest, "*{<$,"); end >= 0 {
			rest = rest[:end]
		}
		rest = strings.TrimSuffix(rest, "/")
		isImported := func(f file) bool {
			_, after, found := strings.Cut("/"+f.path+"/", "/"+rest)
			return found && rest[0] != '.' && strings.IndexAny(after, "/.") == 0
		}
		// One name alone, such as .config, would be in many a command.
		if ok && strings.Contains(rest, "/") && !slices.ContainsFunc(r.files, isImported) {
			triggers = append(triggers, bashOpening("*"+rest))
		}
	}
	return triggers
}

// Remote returns the triggers for the commands among some clues that act on another machine, as a deployment's do.
func Remote(clues Clues) []string {
	// Whatever such a program does, it does there.
	return slices.DeleteFunc(slices.Concat(Triggers(clues), TriggersByProgram(clues)), func(call string) bool {
		return !remoteWords.In(call)
	})
}

// toolOf returns the trigger for the host's tool that a name belongs to, if any.
func toolOf(name string) string {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok && rest != "" {
		server, _, _ := strings.Cut(rest, "__")
		return "mcp__" + server + "__*"
	}
	if name == "subagent_type" {
		return "Agent"
	}
	if phrase.Among(name, namedTools) {
		return name
	}
	return ""
}
