package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rulekeeper/internal/phrase"
)

// word is an argument after expansion. The library's expand package would do this too, but it cannot say "unknown",
// and it links in os/user.
type word struct {
	text        string
	known       bool
	loose       bool // It may stand for any number of arguments, as a glob or an unquoted unknown does.
	substituted bool // Some of it came from a variable or a command.
}

// UnknownPiece stands in a word's text for what a variable or a command puts there.
const UnknownPiece = "\uFFFC"

func literal(text string) word { return word{text: text, known: !strings.Contains(text, UnknownPiece)} }

func joinWords(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}

func (w word) is(text string) bool          { return w.known && w.text == text }
func (w word) isDash() bool                 { return w.is("-") }
func (w word) hasPrefix(prefix string) bool { return strings.HasPrefix(w.text, prefix) }

func (w word) from(offset int) word {
	w.text = w.text[offset:]
	return w
}

// expand returns the arguments that bash makes of words.
func (sh *shell) expand(words ...*syntax.Word) []word {
	var args []word
	for _, source := range words {
		if sh.params != nil && isAllParams(source.Parts) && sh.spend(nodeCost*len(sh.params)) {
			args = append(args, sh.params...)
			continue
		}
		size := int(source.End().Offset() - source.Pos().Offset())
		if !sh.spend(size * (1 + countBraces(source))) { // The library goes over the word for each brace.
			return nil
		}
		braced := *source // SplitBraces edits the word, and a loop comes here again.
		syntax.SplitBraces(&braced)
		args = sh.appendExpanded(args, braced.Parts)
	}
	return args
}

// isAllParams reports whether a word is $@, with or without quotes.
func isAllParams(parts []syntax.WordPart) bool {
	if len(parts) != 1 {
		return false
	}
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok {
		return isAllParams(quoted.Parts)
	}
	return plainName(parts[0]) == "@"
}

func countBraces(w *syntax.Word) int {
	count := 0
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			count += strings.Count(lit.Value, "{")
		}
	}
	return count
}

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
	e := expansion{shell: sh, split: true, words: args}
	e.addParts(parts)
	e.endWord()
	return e.words
}

// expandUnsplit expands as in an assignment: without braces, globs or splitting.
func (sh *shell) expandUnsplit(source *syntax.Word) word {
	e := expansion{shell: sh, started: true}
	e.addParts(source.Parts)
	e.endWord()
	return e.words[0]
}

// expansion builds the arguments that come from one word.
type expansion struct {
	shell *shell
	split bool
	words []word

	text                     strings.Builder
	started, unknown, loose  bool
	openBracket, substituted bool
}

func (e *expansion) endWord() {
	if e.started && e.shell.spend(nodeCost) || !e.split {
		// In zsh, a colon after a variable may start a modifier.
		modified := e.substituted && e.shell.dialect == Zsh && strings.Contains(e.text.String(), ":")
		known := !e.unknown && !modified && !strings.Contains(e.text.String(), UnknownPiece)
		e.words = append(e.words, word{text: e.text.String(), known: known, loose: e.loose, substituted: e.substituted})
	}
	*e = expansion{shell: e.shell, split: e.split, words: e.words}
}

func (e *expansion) addText(text string) {
	e.started = true
	if e.shell.spend(len(text)) {
		e.text.WriteString(text)
	}
}

func (e *expansion) addUnknown(loose bool) {
	e.addText(UnknownPiece)
	e.loose = e.loose || loose
}

func (e *expansion) addVariable(name string) {
	if value, known := e.shell.get(name); known {
		e.addText(value)
	} else {
		e.addUnknown(false)
	}
}

func (e *expansion) addParts(parts []syntax.WordPart) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 {
				text = e.addTilde(text, len(parts) == 1)
			}
			e.addUnquoted(text)
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				e.addUnknown(false)
			}
			e.addText(part.Value)
		case *syntax.DblQuoted:
			e.addQuoted(part.Parts)
		default:
			e.addSubstitution(part, !e.split)
		}
	}
}

// addTilde expands the ~ that text may start with, and returns the rest.
func (e *expansion) addTilde(text string, wholeWord bool) string {
	// Bash also expands it in an argument that looks like an assignment, such as dd's of=~/x.
	if name, value, ok := strings.Cut(text, "="); ok && e.split && syntax.ValidName(name) {
		e.addText(name + "=")
		text = value
	}
	rest, ok := strings.CutPrefix(text, "~")
	if !ok {
		return text
	}
	home, known := e.shell.get("HOME")
	if known && (rest == "" && wholeWord || strings.HasPrefix(rest, "/")) {
		e.addText(home)
	} else {
		e.addUnknown(false)
	}
	return rest
}

func (e *expansion) addUnquoted(text string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
		case c == '[':
			e.openBracket = true
		case e.split && (c == '*' || c == '?' || c == ']' && e.openBracket):
			e.unknown = true
			e.loose = true
		}
		e.addText(text[i : i+1])
	}
}

func (e *expansion) addQuoted(parts []syntax.WordPart) {
	e.started = true
	for _, part := range parts {
		lit, ok := part.(*syntax.Lit)
		switch {
		case !ok:
			e.addSubstitution(part, true)
		case strings.Contains(lit.Value, `\`):
			e.addText(strings.NewReplacer(`\"`, `"`, `\$`, "$", "\\`", "`", `\\`, `\`).Replace(lit.Value))
		default:
			e.addText(lit.Value)
		}
	}
}

// heredoc returns the text that a heredoc or a here-string feeds in.
func (sh *shell) heredoc(r *syntax.Redirect) string {
	switch {
	case r.Op == syntax.WordHdoc:
		return sh.expandUnsplit(r.Word).text
	case r.Hdoc == nil:
		return ""
	case r.Word.Lit() == "" || strings.Contains(r.Word.Lit(), `\`): // The delimiter is quoted.
		return r.Hdoc.Lit()
	}
	e := expansion{shell: sh}
	e.addQuoted(r.Hdoc.Parts)
	return e.text.String()
}

func (e *expansion) addSubstitution(part syntax.WordPart, quoted bool) {
	value, known := e.shell.substitute(part)
	e.substituted = true
	switch {
	case !known:
		e.addUnknown(!quoted || plainName(part) == "@")
	case quoted, e.shell.dialect == Zsh && value != "": // zsh does not split a value.
		e.addText(value)
	case !e.shell.spend(len(value)) || e.shell.vars["IFS"] != "" || strings.ContainsAny(value, "*?["):
		e.addUnknown(true)
	default:
		for i := range len(value) {
			if strings.IndexByte(" \t\n", value[i]) >= 0 {
				e.endWord()
			} else {
				e.addText(value[i : i+1])
			}
		}
	}
}

// substitute resolves a variable, and the few commands whose output is plain to see.
func (sh *shell) substitute(part syntax.WordPart) (value string, known bool) {
	if param, ok := part.(*syntax.ParamExp); ok && hasDefault(param) {
		// A variable that the line does not set is seldom set at all, or it would need no default.
		if value, known := sh.get(param.Param.Value); known && (value != "" || param.Exp.Op.String()[0] != ':') {
			return value, true
		}
		fallback := sh.expandUnsplit(param.Exp.Word)
		return fallback.text, fallback.known
	}
	inner, ok := part.(*syntax.CmdSubst)
	if !ok || len(inner.Stmts) != 1 {
		return sh.get(plainName(part))
	}
	var words []string
	if call, ok := inner.Stmts[0].Cmd.(*syntax.CallExpr); ok {
		for _, arg := range call.Args {
			words = append(words, arg.Lit())
		}
	}
	redirects := inner.Stmts[0].Redirs
	switch call := strings.Join(words, " "); {
	case call == "pwd":
		return sh.get("PWD")
	case call == "git rev-parse --show-toplevel" && sh.dir != "":
		return repositoryRoot(sh.dir), true
	case call == "cat" && len(redirects) == 1 && redirects[0].Hdoc != nil:
		return strings.TrimRight(sh.heredoc(redirects[0]), "\n"), true
	case strings.HasPrefix(call, "which ") || strings.HasPrefix(call, "command -v "):
		return UnknownPiece + "/" + words[len(words)-1], true
	}
	return "", false
}

// hasDefault reports whether a parameter is written as ${name:-word} or in a like form.
func hasDefault(param *syntax.ParamExp) bool {
	return param.Param != nil && param.Exp != nil && param.Exp.Word != nil &&
		phrase.Among(param.Exp.Op.String(), "- :- = :=")
}

// plainName returns the name in $name or ${name}, and "" for any other part of a word.
func plainName(part syntax.WordPart) string {
	param, ok := part.(*syntax.ParamExp)
	if !ok || param.Param == nil || int(param.End().Offset()-param.Pos().Offset()) > len(param.Param.Value)+len("${}") {
		return ""
	}
	return param.Param.Value
}
