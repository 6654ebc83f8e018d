package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rulekeeper/internal/phrase"
)

// UnknownPiece stands in a word's text for what a variable or a command puts there.
const UnknownPiece = "\uFFFC"

// word is an argument after expansion. The library's expand package would make these too, but it cannot say
// "unknown", and it compiles regular expressions at start.
type word struct {
	text  string
	loose bool // It may stand for any number of arguments, as a glob or an unquoted unknown does.
}

func literal(text string) word { return word{text: text} }

func (w word) known() bool                  { return !w.loose && !strings.Contains(w.text, UnknownPiece) }
func (w word) hasPrefix(prefix string) bool { return strings.HasPrefix(w.text, prefix) }
func (w word) from(offset int) word         { return word{text: w.text[offset:], loose: w.loose} }

func joinWords(words []word) string { return joinWith(words, " ") }

func joinWith(words []word, separator string) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, separator)
}

// A word is expanded to one text, and then split. Until then, marks in the text keep what its quotes said.
const (
	breakMark = "\uFDD0" // One argument ends here, and the next begins.
	quoteMark = "\uFDD1" // There is an argument here, even if it is empty.
	looseMark = "\uFDD2" // This argument is loose.
)

// wordOf returns the one argument in a marked text.
func wordOf(marked string) word {
	return word{text: unmark(marked), loose: strings.Contains(marked, looseMark)}
}

func isLoose(w word) bool { return w.loose }

// split returns the arguments in a marked text.
func split(marked string) []word {
	var words []word
	for field := range strings.SplitSeq(marked, breakMark) {
		if field != "" {
			words = append(words, wordOf(field))
		}
	}
	return words
}

// mark undoes split.
func mark(words []word) string {
	fields := make([]string, len(words))
	for i, w := range words {
		fields[i] = quoteMark + w.text
		if w.loose {
			fields[i] += looseMark
		}
	}
	return strings.Join(fields, breakMark)
}

func unmark(marked string) string {
	text := strings.ReplaceAll(marked, breakMark, " ")
	return strings.ReplaceAll(strings.ReplaceAll(text, quoteMark, ""), looseMark, "")
}

// place is where the parts of a word stand.
type place int

const (
	inArgument   place = iota
	inAssignment       // A value is not split.
	inQuotes           // Besides, a tilde or a star is plain text, and so are most backslashes.
)

// expand returns the arguments that bash makes of words.
func (sh *shell) expand(words ...*syntax.Word) []word {
	var args []word
	for _, source := range words {
		for _, part := range source.Parts {
			// The library goes over the word for each brace.
			if lit, ok := part.(*syntax.Lit); ok && !sh.spend(size(source)*strings.Count(lit.Value, "{")) {
				return nil
			}
		}
		braced := *source // SplitBraces edits the word, and a loop comes here again.
		syntax.SplitBraces(&braced)
		args = sh.appendExpanded(args, braced.Parts)
	}
	return args
}

// splitArguments returns the arguments in a text that has quotes as a shell line has, up to any operator.
func (sh *shell) splitArguments(text string) (args []word) {
	for source, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return append(args, word{text: UnknownPiece, loose: true})
		}
		args = append(args, sh.expand(source)...)
	}
	return args
}

func size(node syntax.Node) int { return int(node.End().Offset() - node.Pos().Offset()) }

// appendExpanded expands a word once for each choice in its braces. A sequence such as {1..9999} stays as unknown as
// a glob, so that a loop over it is followed once.
func (sh *shell) appendExpanded(args []word, parts []syntax.WordPart) []word {
	for i, part := range parts {
		if brace, ok := part.(*syntax.BraceExp); ok && !brace.Sequence {
			for _, choice := range brace.Elems {
				if sh.spend(nodeCost * len(parts)) {
					args = sh.appendExpanded(args, slices.Concat(parts[:i], choice.Parts, parts[i+1:]))
				}
			}
			return args
		}
	}
	words := split(sh.expandParts(parts, inArgument))
	sh.spend(nodeCost * len(words))
	return append(args, words...)
}

// expandValue expands as in an assignment: without braces, globs or splitting.
func (sh *shell) expandValue(source *syntax.Word) string {
	if source == nil {
		return ""
	}
	return unmark(sh.expandParts(source.Parts, inAssignment))
}

// heredoc returns the text that a heredoc or a here-string feeds in.
func (sh *shell) heredoc(r *syntax.Redirect) string {
	switch {
	case r.Op == syntax.WordHdoc:
		return sh.expandValue(r.Word)
	case r.Hdoc == nil:
		return ""
	case r.Word.Lit() == "" || strings.Contains(r.Word.Lit(), `\`): // The delimiter is quoted.
		return r.Hdoc.Lit()
	}
	return unmark(sh.expandParts(r.Hdoc.Parts, inQuotes))
}

// expandParts returns a marked text.
func (sh *shell) expandParts(parts []syntax.WordPart, at place) string {
	if len(parts) == 0 && at == inQuotes {
		return quoteMark
	}
	var marked strings.Builder
	isAfterVariable := false
	for i, part := range parts {
		var text string
		switch part := part.(type) {
		case *syntax.Lit:
			text = sh.expandLiteral(part.Value, i, len(parts), at)
			if isAfterVariable && sh.dialect == Zsh && strings.HasPrefix(text, ":") { // It may start a modifier.
				text = UnknownPiece + text
			}
		case *syntax.SglQuoted:
			text = quoteMark + part.Value
			if part.Dollar && strings.Contains(text, `\`) {
				text = UnknownPiece + text
			}
		case *syntax.DblQuoted:
			text = sh.expandParts(part.Parts, inQuotes)
		default:
			text = sh.substitute(part)
			if at == inArgument {
				text = sh.splitValue(text)
			}
		}
		if sh.spend(len(text)) {
			marked.WriteString(text)
		}
		_, isAfterVariable = part.(*syntax.ParamExp)
	}
	return marked.String()
}

// expandLiteral expands the plain text that is part number i of a word's count.
func (sh *shell) expandLiteral(text string, i, count int, at place) string {
	if at == inQuotes && !strings.Contains(text, `\`) {
		return text
	} else if at == inQuotes {
		return strings.NewReplacer(`\"`, `"`, `\$`, "$", "\\`", "`", `\\`, `\`).Replace(text)
	}
	// Bash also expands a tilde in an argument that looks like an assignment, such as dd's of=~/x.
	name, rest, found := strings.Cut(text, "~")
	startsValue := name == "" || at == inArgument && strings.HasSuffix(name, "=")
	if i > 0 || !found || !startsValue {
		return unescape(text)
	}
	home := UnknownPiece
	if rest == "" && count == 1 || strings.HasPrefix(rest, "/") {
		home = cmp.Or(sh.vars["HOME"], sh.home, UnknownPiece)
	}
	return name + home + unescape(rest)
}

// unescape drops the backslashes of unquoted text, and marks a glob as loose.
func unescape(text string) string {
	var marked strings.Builder
	bracket := strings.IndexByte(text, '[')
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
		case c == '*' || c == '?' || c == ']' && 0 <= bracket && bracket < i:
			marked.WriteString(looseMark)
		}
		marked.WriteByte(text[i])
	}
	return marked.String()
}

// splitValue marks what becomes of a value outside quotes.
func (sh *shell) splitValue(marked string) string {
	marked = strings.ReplaceAll(marked, quoteMark, "")
	switch {
	case sh.dialect == Zsh: // It neither splits a value nor takes it for a glob.
	case sh.vars["IFS"] != "" || strings.ContainsAny(marked, "*?["):
		marked = UnknownPiece
	default:
		for _, blank := range []string{" ", "\t", "\n"} {
			marked = strings.ReplaceAll(marked, blank, breakMark)
		}
	}
	return strings.ReplaceAll(marked, UnknownPiece, looseMark+UnknownPiece)
}

// substitute returns the marked value of a variable, or of one of the few commands whose output is plain to see.
func (sh *shell) substitute(part syntax.WordPart) string {
	if sh.vars == nil {
		return UnknownPiece
	}
	if param, ok := part.(*syntax.ParamExp); ok && param.Param != nil {
		return sh.parameter(param)
	}
	if inner, ok := part.(*syntax.CmdSubst); ok && len(inner.Stmts) == 1 {
		return quoteMark + sh.output(inner.Stmts[0])
	}
	return UnknownPiece
}

// parameter knows $name, ${name:-default} and their like, and arrays, as in "$@", ${array[*]} and ${array[0]}.
func (sh *shell) parameter(param *syntax.ParamExp) string {
	name := strings.Replace(param.Param.Value, "*", "@", 1)
	index, _ := param.Index.(*syntax.Word)
	isPlain := size(param) <= len(name)+len("${}")
	subscript := ""
	if isPlain {
		subscript = param.Param.Value
	} else if index != nil && size(param) == len(name)+size(index)+len("${[]}") {
		subscript = sh.expandValue(index)
	}
	position, err := strconv.Atoi(subscript)
	switch {
	case subscript == "@":
		return sh.items(name)
	case subscript == "*":
		return quoteMark + unmark(sh.items(name))
	case isPlain:
		return quoteMark + sh.get(name)
	case err == nil && sh.dialect == Zsh:
		return quoteMark + sh.item(name, position)
	case err == nil: // Bash counts from 0.
		return quoteMark + sh.item(name, position+1)
	case param.Exp == nil || !phrase.Among(param.Exp.Op.String(), "- :- = :="):
		return UnknownPiece
	}
	// A variable that the line does not set is seldom set at all, or it would need no default.
	value := sh.get(name)
	if value == UnknownPiece && param.Exp.Word != nil || value == "" && param.Exp.Op.String()[0] == ':' {
		value = sh.expandValue(param.Exp.Word)
	}
	return quoteMark + value
}

func (sh *shell) output(stmt *syntax.Stmt) string {
	var words []string
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		for _, arg := range call.Args {
			words = append(words, arg.Lit())
		}
	}
	switch call := strings.Join(words, " "); {
	case call == "pwd":
		return sh.get("PWD")
	case call == "git rev-parse --show-toplevel" && sh.dir != "":
		return repositoryRoot(sh.dir)
	case call == "cat" && len(stmt.Redirs) == 1 && stmt.Redirs[0].Hdoc != nil:
		return strings.TrimRight(sh.heredoc(stmt.Redirs[0]), "\n")
	case strings.HasPrefix(call, "which ") || strings.HasPrefix(call, "command -v "):
		return UnknownPiece + "/" + words[len(words)-1]
	}
	return UnknownPiece
}
