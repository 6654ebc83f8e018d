package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rulekeeper/internal/phrase"
)

// hostReads returns the files that the host takes a command to have read. It accepts a few exact forms, and only
// when the command holds nothing else; testdata/host-reads.txt lists what Claude Code 2.1.358 was seen to do.
func (l *line) hostReads() []string {
	if strings.ContainsAny(l.text, "|<>") { // They count even inside quotes.
		return nil
	}
	host := shell{line: l} // It has no variables, since the host expands none.
	steps := appendSteps(nil, l.statements...)
	var paths []string
	for _, step := range steps {
		call := firstCall(step)
		if call == nil || step.Background {
			return nil
		}
		if call == step.Cmd && phrase.Among(call.Args[0].Lit(), "echo printf true") {
			continue
		}
		files := hostReadOperands(host.expand(call.Args...), len(steps) == 1)
		if len(files) != 1 {
			return nil
		}
		paths = append(paths, files[0].pathFrom(l.start))
	}
	return paths
}

// appendSteps appends the statements that are joined by && or ;.
func appendSteps(steps []*syntax.Stmt, stmts ...*syntax.Stmt) []*syntax.Stmt {
	for _, stmt := range stmts {
		if chain, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && !stmt.Background {
			steps = appendSteps(steps, chain.X, chain.Y)
		} else {
			steps = append(steps, stmt)
		}
	}
	return steps
}

// firstCall returns the first simple command, which is all that the host sees of a subshell, an if or a loop.
func firstCall(stmt *syntax.Stmt) *syntax.CallExpr {
	for node := range syntax.Preorder(stmt) {
		switch node := node.(type) {
		case *syntax.TimeClause:
			return nil
		case *syntax.CallExpr:
			if len(node.Args) > 0 && node.Args[0].Lit() != "[" {
				return node
			}
		}
	}
	return nil
}

// readForm is a program that the host takes for a Read, as long as it has none but these options.
type readForm struct {
	programs string
	letters  string // These may stand in a cluster.
	options  string // N stands for a number, and _ for the space before it.
	first    string // It describes an operand before the file: a search pattern, or lines to print.
}

const searchOptions = "-AN -BN -CN -A_N -B_N -C_N --context=N --after-context=N --before-context=N --line-number " +
	"--ignore-case --word-regexp --line-regexp --fixed-strings --with-filename --no-filename "

var readForms = [...]readForm{
	{programs: "nl"},
	{programs: "cat", options: "-n --number"},
	{programs: "head tail", options: "-N -nN -n_N --lines=N --lines_N"},
	{programs: "sed", letters: "nErs", options: "-ne -- --quiet --silent --posix", first: "lines"},
	{
		programs: "grep egrep fgrep", letters: "niwxEFGPHh", first: "pattern",
		options: searchOptions + "--extended-regexp --basic-regexp --perl-regexp --color=never --color=auto",
	},
	{
		programs: "rg", letters: "niwxFPHNSsU", first: "pattern",
		options: searchOptions + "--no-line-number --smart-case --case-sensitive --pcre2 --multiline",
	},
}

// hostReadOperands returns the arguments that are left when all that the host accepts before a file is taken away.
func hostReadOperands(words []word, alone bool) []word {
	at := slices.IndexFunc(readForms[:], func(f readForm) bool {
		return len(words) > 0 && phrase.Among(words[0].text, f.programs)
	})
	if at < 0 {
		return nil
	}
	form := readForms[at]
	shape := func(w word) string { return withoutNumbers(w.text, form.first == "pattern") }
	var rest []word
	for i := 1; i < len(words); i++ {
		switch w := words[i]; {
		case !w.hasPrefix("-"):
			rest = append(rest, w)
		case i+1 < len(words) && phrase.Among(w.text+"_"+shape(words[i+1]), form.options):
			i++
		case phrase.Among(w.text, form.options), phrase.Among(shape(w), form.options):
		case w.text == "-" || strings.Trim(w.text[1:], form.letters) != "":
			return nil
		}
	}
	if form.first == "" || len(rest) == 0 {
		return rest
	}
	quiet := parseOptions(words, optionSpec{}).has("-n --quiet --silent")
	if form.first == "pattern" && alone || form.first == "lines" && quiet && phrase.Among(shape(rest[0]), "Np N,Np") {
		return rest[1:]
	}
	return nil
}

// withoutNumbers writes N for each number. A count of lines must be above zero.
func withoutNumbers(text string, zeroCounts bool) string {
	text = text[:min(len(text), 40)] // No option is longer.
	for _, number := range strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }) {
		if zeroCounts || strings.Trim(number, "0") != "" {
			text = strings.Replace(text, number, "N", 1)
		}
	}
	return text
}
