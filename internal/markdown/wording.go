package markdown

import (
	"path"
	"strings"
	"unicode"

	"rulekeeper/internal/phrase"
)

// Word lists for hasWord.
const (
	ruleTitleWords  = "convention*,gap,gaps,known,lesson*,gotcha*,pitfall*,mistake*,todo*,limitation*,checklist*,troubleshoot*,policy,deprecat*,roadmap,upcoming,deadline*,規約,规范,규칙"
	ruleColumnWords = "rule,rules,convention*,gap,gaps,trigger*,use when,when to,if,instead,do,don't,avoid,forbidden,mistake*,workaround*,requirement*,lesson*"
	directiveWords  = "must,never,always,should,do not,don't,avoid,prefer,make sure,必须,禁止,不要,必ず,こと。,반드시,금지"
)

func titleKind(title string) RecordKind {
	switch {
	case hasWord(title, "changelog*,change log,release notes,releases,recent changes,recent updates,what's new,変更履歴,更新日志,变更记录"):
		return Changelog
	case hasWord(title, "history,timeline,completed,shipped,archive,past,postmortem*,incidents,履歴,历史,이력,historial,historique,historie"):
		return History
	case hasWord(title, "log,worklog,devlog,journal,diary,session notes,progress,decisions,记录,記録,기록"):
		return Log
	case hasWord(title, "inventory,inventories,catalog,catalogue,registry,list of,file list,一覧,清单,목록,inventar*"):
		return Inventory
	}
	return ""
}

// hasWord reports whether text holds one of the comma-separated words, in any letter case.
func hasWord(text, words string) bool { return phrase.Any(strings.ToLower(text), words) }

// lead gives the first words of an entry, without list markers, cell borders and emphasis.
func lead(entry string, count int) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(entry, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("|`*[](),:", r) }) {
		if strings.ContainsFunc(word, unicode.IsLetter) && word != "x" || len(word) > len("100.") {
			if words = append(words, word); len(words) == count {
				break
			}
		}
	}
	return words
}

// hasShape looks for a pattern in which 9 stands for any digit.
func hasShape(text string, shapes ...string) bool {
	text = strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '9'
		}
		return r
	}, text)
	for _, shape := range shapes {
		if strings.Contains(text, shape) {
			return true
		}
	}
	return false
}

func hasDate(text string) bool {
	return hasShape(text, "9999-99", "9999/9", "9/9999", "9.9999", "9999.99", "9999年") ||
		hasShape(text, "9999") && hasWord(text, "jan,january,feb,february,mar,march,apr,april,may,jun,june,jul,july,aug,august,sep,september,oct,october,nov,november,dec,december")
}

func hasVersion(text string) bool { return hasShape(text, "9.9") }

func leadsWithDate(entry string) bool { return hasDate(strings.Join(lead(entry, 3), " ")) }

func leadsWithDateOrVersion(entry string) bool {
	return leadsWithDate(entry) || hasVersion(strings.Join(lead(entry, 1), ""))
}

// tellsThePast looks for a date, a ticket or pull request, a tick, or an opening verb in the past tense.
func tellsThePast(entry string) bool {
	return hasDate(entry) || hasShape(entry, "#9", "✅", "[x]") || opensInThePast(entry)
}

func opensInThePast(entry string) bool {
	return strings.HasSuffix(strings.Join(lead(entry, 1), ""), "ed")
}

func speaksOfThePast(entry string) bool {
	return tellsThePast(entry) || hasWord(entry, "was,were,fixed,failed,caused,broke")
}

// isRuleTitle is false for a title such as "Lessons log", whose entries decide.
func isRuleTitle(title string) bool {
	return hasWord(title, ruleTitleWords) && !hasWord(title, "log,history")
}

func isBranch(line string) bool {
	return strings.Contains(line, "├─") || strings.Contains(line, "└─")
}

// endsWithFile reports whether a row's last cell is a file's name alone.
func endsWithFile(row string) bool {
	row = strings.TrimRight(row, "| \r\n")
	last := strings.TrimSpace(row[strings.LastIndexByte(row, '|')+1:])
	return !strings.Contains(last, " ") && namesFile(last)
}

func namesFile(entry string) bool {
	for _, word := range lead(entry, 2) {
		extension := path.Ext(word)
		if len(extension) > 1 && len(extension) <= len(".svelte") && unicode.IsLower(rune(extension[1])) && len(word) > len(extension)+1 {
			return true
		}
	}
	return false
}
