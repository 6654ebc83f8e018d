package evidence

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

// Commands are spelled the same in every human language, so these lists are no bias to English.
const (
	// These programs take a subcommand, which says what a call does.
	programs = "git gh glab npm npx pnpm yarn bun deno make just task cargo go uv uvx pip poetry docker kubectl helm " +
		"terraform dotnet mvn gradle meson cmake bundle rails composer mix aws gcloud az vercel wrangler supabase nx " +
		"php rake"
	plainPrograms = "pytest ruff mypy tsc eslint vitest jest python python3 node bash sh rm rsync ssh scp psql curl sudo"
	// Any task makes these calls, or they only look, so they announce nothing.
	idleCalls = "cd,ls,cat,echo,grep,rg,find,head,tail,export,source,sed,awk,jq,mkdir,cp,mv,if,for,fi,done,do,then," +
		"case,esac,else,elif,while,until,break,continue,exit,set,test,wc,python,python3,node,bash,sh,curl,sudo," +
		"sleep,pwd,touch,printf,tee,sort,xargs,which,read,local,true," +
		"git status,git diff,git log,git show,git rev-parse,git grep,git ls-files"
	// These open a line of code as a program opens a command.
	keywords = "import from use const let var def fn func pub async await return new type class static is " +
		"public private protected internal abstract override virtual readonly final export interface enum struct"
	// These act on another machine, or name a script that does.
	remoteWords = "rsync,ssh,scp,kubectl,helm,terraform,aws,gcloud,az,vercel,wrangler,supabase,psql,eas,fly,flyctl," +
		"firebase,heroku,railway,netlify,deploy*,publish,prod,secret*"
	everydayWords = "build,test*,lint*,install,dev,check,format,fmt,typecheck,pytest,ruff,mypy,tsc,compile,setup,vet"
	// These tools of the host have names that no other word has.
	namedTools = "AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree WebFetch WebSearch " +
		"SendMessage TaskCreate TodoWrite ScheduleWakeup CronCreate NotebookEdit"
)

// runners run the program or the task that the next word names, as the subcommand run does.
const runners phrase.List = "bundle exec,pnpm exec,npm exec,yarn exec,php artisan"

func isCommand(code string) bool {
	program, rest, _ := strings.Cut(code, " ")
	isScript := strings.HasPrefix(program, "./") && (rest != "" || strings.HasSuffix(program, ".sh")) ||
		rest != "" && path.Base(path.Dir(program)) == "bin" && isPlainWord(program)
	return isScript || IsWrapped(code) || rest != "" && isKnownProgram(program)
}

func isKnownProgram(word string) bool { return phrase.Among(word, programs+" "+plainPrograms) }

// IsWrapped reports whether a command has an unknown program run one that every task calls, as "quiet git log" does.
func IsWrapped(command string) bool {
	words := strings.SplitN(command, " ", 3)
	return len(words) == 3 && phrase.Among(words[1], "git gh npm pnpm yarn cargo") && isPlainWord(words[0]) &&
		!isKnownProgram(words[0])
}

func startsLikeProgram(line string) bool {
	program, _, _ := strings.Cut(strings.TrimPrefix(line, "./"), " ")
	return isPlainWord(program) && !strings.Contains(program, ":") // That would be a key, a label or an address.
}

func isPlainWord(word string) bool {
	return word != "" && word[0]-'a' < 26 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_:./") == ""
}

// IsEveryday reports whether a command builds, tests or checks the project.
func IsEveryday(command string) bool {
	words := strings.Fields(command)
	return phrase.List(everydayWords).In(strings.Join(words[:min(len(words), 3)], " "))
}

// Triggers returns the calls that clues show, in the host's permission syntax, with an entry for every occurrence.
func Triggers(clues Clues) []string {
	var triggers []string
	for _, line := range clues.Commands {
		for command := range strings.SplitSeq(line, "&&") {
			for _, words := range spelledOut(strings.Fields(command)) {
				if call := callOf(words); call != "" {
					triggers = append(triggers, triggerFor(call))
				}
			}
		}
	}
	for _, name := range clues.Names {
		if tool := toolOf(name); tool != "" {
			triggers = append(triggers, tool)
		}
	}
	return triggers
}

func triggerFor(call string) string {
	program, _, _ := strings.Cut(call, " ")
	if phrase.Among(program, "rails rake") || strings.HasPrefix(call, "php artisan ") {
		return "Bash(" + call + "*)" // The name of a task may go on after a colon.
	}
	return "Bash(" + call + " *)"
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
			triggers = append(triggers, "Bash("+word+" *)")
		}
	}
	return triggers
}

// spelledOut returns the commands that one such as "git commit/push" stands for. The other programs may take a path
// there, or a target's name.
func spelledOut(words []string) [][]string {
	const withFixedSubcommands = "git gh glab npm cargo go pip poetry docker kubectl helm terraform supabase wrangler"
	if len(words) < 2 || !phrase.Among(words[0], withFixedSubcommands) {
		return [][]string{words}
	}
	var commands [][]string
	for subcommand := range strings.FieldsFuncSeq(words[1], func(r rune) bool { return r == '/' || r == '|' }) {
		commands = append(commands, slices.Concat([]string{words[0], subcommand}, words[2:]))
	}
	return commands
}

// Option returns the trigger for a long option, whichever program takes it. One of a single word, such as --all, is in
// many a harmless call.
func Option(code string) []string {
	name, ok := strings.CutPrefix(code, "--")
	if ok && isPlainWord(name) && (strings.Contains(name, "-") || name == "force") {
		return []string{"Bash(* " + code + " *)"}
	}
	return nil
}

// Call returns the trigger for some code that reads like a program with a subcommand, even if the program is unknown.
func Call(code string) []string {
	program, _, _ := strings.Cut(code, " ")
	if call := subcommandOf(code); call != "" && !strings.Contains(call, "/") && !phrase.Among(program, keywords) {
		return []string{triggerFor(call)}
	}
	return nil
}

// OwnCalls returns the triggers for the code spans in a range that call a program which the document shows elsewhere.
func OwnCalls(doc *markdown.Document, within markdown.Range) []string {
	var triggers []string
	for _, span := range markdown.Within(doc.CodeSpans, within) {
		call := subcommandOf(span.Code)
		if call == "" || isCommand(span.Code) {
			continue
		}
		program, _, _ := strings.Cut(call, " ")
		if slices.ContainsFunc(doc.Fences, func(fence markdown.Fence) bool {
			return phrase.Among(fence.Info, "sh bash") && strings.Contains("\n"+doc.Slice(fence.Content), "\n"+program+" ")
		}) {
			triggers = append(triggers, "Bash("+call+" *)")
		}
	}
	return triggers
}

// Subcommands returns each program with its first word that a document's code spans call, such as "shop wipe".
func Subcommands(doc *markdown.Document) map[string]bool {
	calls := map[string]bool{}
	for _, span := range doc.CodeSpans {
		if call := subcommandOf(span.Code); call != "" && !strings.Contains(call, "/") {
			calls[call] = true
		}
	}
	return calls
}

// IsOwnProgram reports whether a word is no common program, and has several of the subcommands that a text shows.
func IsOwnProgram(word string, subcommands map[string]bool) bool {
	const several = 3
	count := 0
	for call := range subcommands {
		if strings.HasPrefix(call, word+" ") {
			count++
		}
	}
	return count >= several && !isCommand(word+" x") && !phrase.Among(word, keywords)
}

// subcommandOf returns the program and the first word of some code that looks like a call, or else nothing.
func subcommandOf(code string) string {
	words := strings.Fields(code)
	if len(words) < 2 || !isPlainWord(words[1]) || callOf(words) == "" {
		return ""
	}
	return words[0] + " " + words[1]
}

// Scripts returns the triggers for the shell scripts among some clues, which are run without being read.
func Scripts(clues Clues) []string {
	var triggers []string
	for _, written := range clues.Paths {
		name := path.Base(written)
		if phrase.Among(path.Ext(name), ".sh .bat .ps1") && name[0] != '.' && !strings.ContainsAny(name, "*{}<>$") {
			triggers = append(triggers, "Bash("+name+" *)")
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
			triggers = append(triggers, "Bash(*"+folder+"/*)")
		}
	}
	return triggers
}

// Prepared returns the triggers for the commands in a range that it shows behind settings of the environment, or in
// quotes behind a script. Whoever runs one of them plainly has missed that.
func Prepared(doc *markdown.Document, within markdown.Range) []string {
	var triggers []string
	for _, span := range markdown.Within(doc.CodeSpans, within) {
		if call := preparedCall(strings.Fields(span.Code)); call != "" {
			triggers = append(triggers, "Bash("+call+" *)")
		}
	}
	return triggers
}

func preparedCall(words []string) string {
	switch {
	case len(words) > 2 && strings.HasSuffix(words[0], ".sh") && strings.ContainsAny(words[1][:1], `'"`):
		if program := words[1][1:]; callOf([]string{program, "x"}) != "" {
			return program
		}
	case len(words) > 1 && (words[0] == "env" || strings.Contains(words[0], "=")):
		for i := range words {
			if call := callOf(words[i:]); call != "" && isCommand(call+" x") {
				return call
			}
		}
	}
	return ""
}

// Skills returns the triggers for the names in a range that it calls a skill or a plugin.
func Skills(doc *markdown.Document, within markdown.Range) []string {
	var triggers []string
	for _, span := range markdown.Within(doc.CodeSpans, within) {
		name := strings.TrimPrefix(span.Code, "/")
		rest := doc.Text[span.End:]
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
			triggers = append(triggers, "Bash(*"+rest+"*)")
		}
	}
	return triggers
}

// Remote returns the triggers for the commands among some clues that act on another machine, as a deployment's do.
func Remote(clues Clues) []string {
	return slices.DeleteFunc(Triggers(clues), func(call string) bool {
		return !phrase.List(remoteWords).In(call)
	})
}

// callOf returns the words of a command that say what it does, or nothing if it announces no deed.
func callOf(words []string) string {
	if len(words) > 3 && words[0] == "git" && words[1] == "-C" {
		words = append([]string{"git"}, words[3:]...)
	}
	if len(words) == 0 || !startsLikeProgram(words[0]) {
		return ""
	}
	if program := path.Base(words[0]); len(words) > 1 && isPlainWord(words[1]) && phrase.Among(program, programs) {
		words = append([]string{program}, words[1:]...) // bin/rails test is rails test.
	}
	length := 1
	if phrase.Among(words[0], programs) {
		length = 2
	}
	isRunner := len(words) > 2 && runners.Has(words[0]+" "+words[1])
	if isRunner && phrase.Among(words[2], programs) {
		return callOf(words[2:])
	}
	// After gh, a word with a slash is a choice of verbs or the example of an address.
	if len(words) > 2 && length == 2 && isPlainWord(words[2]) &&
		(words[0] == "gh" && !strings.Contains(words[2], "/") || words[0] != "gh" && words[1] == "run" || isRunner) {
		length = 3
	}
	if len(words) < length || length > 1 && !isPlainWord(words[1]) {
		return ""
	}
	call := strings.Join(words[:length], " ")
	if phrase.List(idleCalls).Has(call) {
		return ""
	}
	return call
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
