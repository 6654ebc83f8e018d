package shell

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse returns the statements that the shell runs before any error, and the error as bash sees it.
func (sh *shell) parse(text string) (longest []*syntax.Stmt, inBash error) {
	// The library reads bash more completely, and the hook's environment may not show that the tool runs zsh.
	variants := []syntax.LangVariant{syntax.LangBash, syntax.LangZsh}
	if sh.dialect == Zsh {
		slices.Reverse(variants)
	}
	for _, variant := range variants {
		stmts, err := parseAs(text, variant)
		if err == nil {
			return stmts, nil
		}
		if strings.Contains(err.Error(), "nesting is deeper") {
			sh.giveUp()
		}
		if len(stmts) > len(longest) {
			longest = stmts
		}
		if variant == syntax.LangBash {
			inBash = err
		}
	}
	return longest, inBash
}

func parseAs(text string, variant syntax.LangVariant) (stmts []*syntax.Stmt, fault error) {
	for stmt, err := range syntax.NewParser(syntax.Variant(variant)).StmtsSeq(strings.NewReader(text)) {
		fault = cmp.Or(fault, err)
		if fault == nil {
			stmts = append(stmts, stmt)
		}
	}
	// The shell reads a whole line before it runs any of it.
	if fault != nil {
		stmts = slices.DeleteFunc(stmts, func(stmt *syntax.Stmt) bool { return stmt.End().Line() >= placeOf(fault).Line() })
	}
	return stmts, fault
}

func placeOf(fault error) syntax.Pos {
	if foreign, ok := errors.AsType[syntax.LangError](fault); ok {
		return foreign.Pos
	}
	invalid, _ := errors.AsType[syntax.ParseError](fault)
	return invalid.Pos
}

// mend respells a place that the library refuses and the shell does not. It returns "" for any other fault.
func mend(text string, fault error) string {
	at := min(int(placeOf(fault).Offset()), len(text))
	// The shell also ends a heredoc at a delimiter with the ) of a $(…) behind it, and at the end of the script.
	for _, opening := range regexp.MustCompile(`<<-?\s*["']?(\w+)`).FindAllStringSubmatch(text, maxMends) {
		if last := "\n" + opening[1]; strings.Contains(text, last+")") {
			return strings.ReplaceAll(text, last+")", last+"\n)")
		}
	}
	if _, delimiter, isOpen := strings.Cut(fault.Error(), "unclosed here-document "); isOpen {
		return text + "\n" + strings.Trim(delimiter, "`\"'")
	}
	return cmp.Or(mendBraces(text, at), mendParentheses(text, at), mendBackticks(text, at))
}

// unknownValue stands for an expansion that fails. The shell reads `…` and ${…} only when it expands them, and a fault
// there does not undo the rest of the line.
const unknownValue = "$?"

// mendBackticks takes the fault to lie after, or at, an opening backtick.
func mendBackticks(text string, at int) string {
	open := strings.LastIndexByte(text[:min(at+1, len(text))], '`')
	if open < 0 {
		return ""
	}
	if _, rest, closed := strings.Cut(text[open+1:], "`"); closed {
		return text[:open] + unknownValue + rest
	}
	if strings.Contains(text[:open], "<<") { // In a heredoc it need not be closed.
		return text[:open] + text[open+1:]
	}
	return ""
}

func mendBraces(text string, at int) string {
	open := openBefore(text, at, "${", "}")
	if _, rest, closed := strings.Cut(text[max(open, 0):], "}"); closed && open >= 0 {
		return text[:open] + unknownValue + rest
	}
	return ""
}

// mendParentheses takes (( for two subshells, as the shell does where that is no arithmetic.
func mendParentheses(text string, at int) string {
	if open := openBefore(text, at, "((", "))"); open >= 0 {
		return text[:open] + "( (" + text[open+len("(("):]
	}
	return ""
}

// openBefore returns the offset of the mark that is still open at a fault, or -1.
func openBefore(text string, at int, opening, closing string) int {
	open := strings.LastIndex(text[:min(at+len(opening), len(text))], opening)
	if open < 0 || strings.Contains(text[open:at], closing) {
		return -1
	}
	return open
}
