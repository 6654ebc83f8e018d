package evidence

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/shell"
)

// Commands are spelled the same in every human language, so these lists are no bias to English.
const (
	// These programs take a subcommand, which says what a call does.
	programs = "git gh glab npm npx pnpm yarn bun deno make just task cargo go uv uvx pip poetry docker kubectl helm " +
		"terraform dotnet mvn gradle meson cmake bundle rails composer mix aws gcloud az vercel wrangler supabase nx " +
		"php rake"
	plainPrograms = "pytest ruff mypy tsc eslint vitest jest python python3 node bash sh rm rsync ssh scp psql mysql " +
		"curl sudo"
	// Any task makes these calls, or they only look, so they announce nothing.
	idleCalls phrase.List = "cd,ls,cat,echo,grep,rg,find,head,tail,export,source,sed,awk,jq,mkdir,cp,mv,if,for,fi,done," +
		"do,then,case,esac,else,elif,while,until,break,continue,exit,set,test,wc,python,python3,node,bash,sh,curl,sudo," +
		"sleep,pwd,touch,printf,tee,sort,xargs,which,read,local,true,file,open," +
		"git status,git diff,git log,git show,git rev-parse,git grep,git ls-files"
	// These open a line of code as a program opens a command.
	keywords = "import from use const let var def fn func pub async await return new type class static is as " +
		"public private protected internal abstract override virtual readonly final export interface enum struct " +
		"select where insert update delete create alter drop numeric integer int text varchar boolean string"
	// These run the program or the task that the next word names, as the subcommand run does.
	runners phrase.List = "bundle exec,pnpm exec,npm exec,yarn exec,php artisan"
	// These build, test or check a project.
	everydayWords phrase.List = "build,test*,lint*,install,dev,check,format,fmt,typecheck,pytest,ruff,mypy,tsc,compile," +
		"setup,vet"
)

// Text is a document, and the programs that it shows beside the common ones.
type Text struct {
	*markdown.Document
	shown       map[string]bool // each program with the word after it, such as "shop wipe"
	subcommands map[string]int  // how many of those words each program has
	own         map[string]bool
}

// NewText takes a word for a program if it opens a line of shell, or has several subcommands in the code spans.
func NewText(doc *markdown.Document) *Text {
	const several = 3
	t := &Text{Document: doc, shown: map[string]bool{}, subcommands: map[string]int{}, own: map[string]bool{}}
	for _, span := range doc.CodeSpans {
		if program := t.note(span.Code); t.subcommands[program] >= several && mayBeOwnProgram(program) {
			t.own[program] = true
		}
	}
	for _, fence := range doc.Fences {
		if !fence.IsShell() {
			continue
		}
		for line := range strings.Lines(doc.Slice(fence.Content)) {
			if program := t.note(withoutPrompt(line)); mayBeOwnProgram(program) {
				t.own[program] = true
			}
		}
	}
	return t
}

// note counts the subcommand of some code, and returns the word that would be its program.
func (t *Text) note(code string) string {
	program, _, hasArguments := strings.Cut(code, " ")
	if !hasArguments {
		return ""
	}
	if call := subcommandOf(code); call != "" && !t.shown[call] {
		t.shown[call] = true
		t.subcommands[program]++
	}
	return program
}

// subcommandOf returns the first two words of some code that reads like a program with a subcommand, or else nothing.
func subcommandOf(code string) string {
	program, rest, _ := strings.Cut(code, " ")
	subcommand, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	call := program + " " + subcommand
	if !mayBeProgram(program) || !isBareWord(subcommand) || idleCalls.Has(call) {
		return ""
	}
	return call
}

func mayBeProgram(word string) bool {
	return isBareWord(word) && !idleCalls.Has(word) && !phrase.Among(word, keywords)
}

func mayBeOwnProgram(word string) bool { return mayBeProgram(word) && !isCommonProgram(word) }

func isCommonProgram(word string) bool { return phrase.Among(word, programs+" "+plainPrograms) }

func (t *Text) takesSubcommand(program string) bool {
	return phrase.Among(program, programs) || t.own[program] && t.subcommands[program] > 1
}

// callsOwnProgram reports whether some code is a call of a program that only the text makes known.
func (t *Text) callsOwnProgram(code string) bool {
	program, _, hasArguments := strings.Cut(code, " ")
	return hasArguments && t.own[program]
}

func isCommand(code string) bool {
	program, rest, _ := strings.Cut(code, " ")
	isScript := strings.HasPrefix(program, "./") && (rest != "" || strings.HasSuffix(program, ".sh")) ||
		rest != "" && path.Base(path.Dir(program)) == "bin" && isPlainWord(program)
	return isScript || Command{Line: code}.IsWrapped() || rest != "" && isCommonProgram(program)
}

// Command is a line of shell.
type Command struct {
	Line     string
	triggers []string // for those of its commands that announce a deed
}

func (t *Text) command(line string) Command {
	command := Command{Line: line}
	for part := range strings.SplitSeq(line, "&&") {
		for _, words := range spelledOut(strings.Fields(part)) {
			command.triggers = append(command.triggers, Bash(t.callOf(words))...)
		}
	}
	return command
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

// IsEveryday reports whether a command builds, tests or checks the project.
func (c Command) IsEveryday() bool { return everydayWords.In(c.start()) }

// start returns the words that say what kind of command it is.
func (c Command) start() string {
	words := strings.Fields(c.Line)
	return strings.Join(words[:min(len(words), 3)], " ")
}

// IsWrapped reports whether a command has an unknown program run one that every task calls, as "quiet git log" does.
func (c Command) IsWrapped() bool {
	words := strings.SplitN(c.Line, " ", 3)
	return len(words) == 3 && phrase.Among(words[1], "git gh npm pnpm yarn cargo") && isPlainWord(words[0]) &&
		!isCommonProgram(words[0])
}

func startsLikeProgram(line string) bool {
	program, _, _ := strings.Cut(strings.TrimPrefix(line, "./"), " ")
	return isPlainWord(program) && !strings.Contains(program, ":") // That would be a key, a label or an address.
}

func isPlainWord(word string) bool {
	return word != "" && word[0]-'a' < 26 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_:./") == ""
}

// isBareWord reports whether a plain word is no path and no label.
func isBareWord(word string) bool {
	return isPlainWord(word) && !strings.ContainsAny(word, "./") && !strings.HasSuffix(word, ":")
}

// launchedBy returns the call of a project's script or module through its interpreter, or nothing.
func launchedBy(words []string) string {
	switch {
	case len(words) < 2 || !shell.IsInterpreter(shell.ProgramName(words[0])):
	case shell.IsScript(words[1]) && isPlainWord(words[1]):
		return words[0] + " " + words[1]
	case len(words) > 2 && words[1] == "-m" && isPlainWord(words[2]) && !isCommonProgram(words[2]):
		return words[0] + " -m " + words[2]
	}
	return ""
}

// callOf returns the words of a command that say what it does, or nothing if it announces no deed.
func (t *Text) callOf(words []string) string {
	if len(words) > 3 && words[0] == "git" && words[1] == "-C" {
		words = append([]string{"git"}, words[3:]...)
	}
	isAssignment := len(words) > 1 && words[1] == "="
	if len(words) == 0 || !startsLikeProgram(words[0]) || phrase.Among(words[0], keywords) || isAssignment {
		return ""
	}
	if len(words) > 1 && words[0] == "rm" && phrase.Among(words[1], "-r -rf -fr") {
		return "rm -r" // Any task removes a file.
	}
	if program := path.Base(words[0]); len(words) > 1 && isPlainWord(words[1]) && phrase.Among(program, programs) {
		words = append([]string{program}, words[1:]...) // bin/rails test is rails test.
	}
	if call := launchedBy(words); call != "" {
		return call
	}
	length := 1
	if t.takesSubcommand(words[0]) {
		length = 2
	}
	isRunner := len(words) > 2 && runners.Has(words[0]+" "+words[1])
	runsScript := len(words) > 2 && words[1] == "run" && launchedBy(words[2:]) != ""
	if isRunner && phrase.Among(words[2], programs) || runsScript {
		return t.callOf(words[2:])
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
	if idleCalls.Has(call) {
		return ""
	}
	return call
}
