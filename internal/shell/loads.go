package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// hostReads returns the files that the host takes a command to have read. It accepts a few exact forms, and only
// when the command holds nothing else; loads_test.go lists what Claude Code 2.1.358 was seen to do.
func (sh *shell) hostReads(command string, file *syntax.File) []string {
	if strings.ContainsAny(command, "|<>") { // even inside quotes
		return nil
	}
	calls, ok := sh.plainCalls(file)
	if !ok {
		return nil
	}
	var paths []string
	for _, call := range calls {
		args := sh.expand(call.Args...)
		if len(args) == 0 || !args[0].known {
			return nil
		}
		var files []word
		switch name := args[0].text; name {
		case "echo", "printf", "true":
			continue
		case "cat":
			files = withoutFlags(args[1:], "-n --number")
		case "nl":
			files = args[1:]
		case "head", "tail":
			files = withoutLineCount(args[1:])
		case "sed":
			files = sedLinesOf(args[1:])
		case "grep", "egrep", "fgrep", "rg":
			if len(calls) == 1 {
				files = searchedIn(name, args[1:])
			}
		}
		if len(files) != 1 || files[0].hasPrefix("-") {
			return nil
		}
		if !hasSubstitution(call) {
			paths = append(paths, sh.path(files[0]))
		}
	}
	return paths
}

// plainCalls returns the simple commands of a script, unless it holds anything that the host does not look through.
func (a *analysis) plainCalls(file *syntax.File) (calls []*syntax.CallExpr, ok bool) {
	ok = true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			calls = append(calls, node)
			return false
		case *syntax.Stmt:
			ok = ok && !node.Background && a.spend(nodeCost)
		case *syntax.WordIter:
			return false
		case nil, *syntax.File, *syntax.BinaryCmd, *syntax.Block, *syntax.Subshell, *syntax.ForClause, *syntax.IfClause:
		default:
			ok = false
		}
		return ok
	})
	return calls, ok
}

func hasSubstitution(call *syntax.CallExpr) bool {
	found := false
	for _, arg := range call.Args {
		syntax.Walk(arg, func(node syntax.Node) bool {
			switch node.(type) {
			case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
			default:
				found = true
			}
			return !found
		})
	}
	return found
}

func withoutFlags(args []word, flags string) []word {
	var rest []word
	for _, arg := range args {
		if !among(arg.text, flags) {
			rest = append(rest, arg)
		}
	}
	return rest
}

func withoutLineCount(args []word) []word {
	var rest []word
	for i := 0; i < len(args); i++ {
		switch text := args[i].text; {
		case among(text, "-n --lines") && i+1 < len(args) && isCount(args[i+1].text):
			i++
		case !countAfter(text, "- -n --lines="):
			rest = append(rest, args[i])
		}
	}
	return rest
}

// sedLinesOf returns the files of "sed -n 5p" or "sed -n 5,9p".
func sedLinesOf(args []word) []word {
	parsed := parseOptions(args, optionSpec{})
	if !parsed.has("-n --quiet --silent") || parsed.has("-i --in-place --expression") {
		return nil
	}
	for _, arg := range args {
		if arg.is("-e") { // though -ne passes
			return nil
		}
	}
	lines, prints := strings.CutSuffix(parsed.first(), "p")
	first, last, isRange := strings.Cut(lines, ",")
	if !prints || !isCount(first) || isRange && !isCount(last) {
		return nil
	}
	return parsed.operands[1:]
}

// searchedIn returns the files of a search whose options all leave the matching lines as they are.
func searchedIn(program string, args []word) []word {
	letters, long := "niwxEFGPHh", "--extended-regexp --basic-regexp --perl-regexp --color=never --color=auto"
	if program == "rg" {
		letters, long = "niwxFPHNSsU", "--no-line-number --smart-case --case-sensitive --pcre2 --multiline"
	}
	long += " --line-number --ignore-case --word-regexp --line-regexp --fixed-strings --with-filename --no-filename"
	var operands []word
	for i := 0; i < len(args); i++ {
		switch text := args[i].text; {
		case !strings.HasPrefix(text, "-"):
			operands = append(operands, args[i])
		case among(text, "-A -B -C") && i+1 < len(args) && isNumber(args[i+1].text):
			i++
		case among(text, long), len(text) > 1 && strings.Trim(text[1:], letters) == "":
		case !countAfter(text, "-A -B -C --context= --after-context= --before-context="):
			return nil
		}
	}
	return operands[min(1, len(operands)):]
}

func countAfter(text, prefixes string) bool {
	for prefix := range strings.FieldsSeq(prefixes) {
		if count, ok := strings.CutPrefix(text, prefix); ok && isCount(count) {
			return true
		}
	}
	return false
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
func isCount(text string) bool  { return isNumber(strings.TrimLeft(text, "0")) }
