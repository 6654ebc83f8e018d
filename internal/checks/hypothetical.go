package checks

import (
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/markdown"
)

// The wording around a path can say that it need not exist.
const (
	maxSentence = 200  // bytes on each side of the path
	maxLeadIn   = 2000 // bytes from the start of its table or list
	nearWords   = 4

	// Anywhere before it in its sentence.
	exampleWords = "e.g,eg,example*,for instance,such as,imagine,suppose,mirror*,z. b,z.b,p. ej,ex:,例,如,镜像,예:,예시,生成,创建,新建,作成,出力,생성"
	// Anywhere in its sentence.
	absenceWords = "if it exists,if exists,if present,if available,when present,not exist,n't exist,not yet,there is no,removed,deleted,retired,renamed,moved,gone," +
		"relocated,formerly,previously,no longer,gitignored,git-ignored,untracked,not committed,create it,删除,移除,移到,废弃,不存在,削除,廃止,삭제,폐기"
	// Within nearWords before it.
	outputWords = "like,say,would,could,might,will,create*,creating,maintain,generat*,write,writes,written,save,saves,saved,output*,produce*,emit*,append*,export to,re-export," +
		"logged,copied,copies,scaffold*,introduc*,a new,define,if,unless,whether"
	// Within nearWords on either side.
	statusWords = "exists,optional*,absent,missing,planned,future,todo,proposed,replaced,replaces,former,legacy,deprecated,obsolete,old,was,were,ignored," +
		"created,generated,upstream,repo"
	// In the line that introduces its table or list, or in the table's header.
	leadInWords = "example*,e.g,such as,mirror*,retired,removed,deprecated,legacy,former*,old,create,creates,generates,generated,outputs,例,예시"
	// In its section's heading.
	pastTitleWords = "retired,removed,deprecated,history,changelog"
	// Directly before it, these send the reader there.
	pointerWords = "see read follow consult"
)

// isHypothetical reports whether the words around a code span make its path an example, an output or a thing of the past.
func isHypothetical(text string, m mention) bool {
	left, right := text[max(m.Start-maxSentence, 0):m.Start], text[m.End:min(m.End+maxSentence, len(text))]
	before, after := wordsWithoutCode(left[sentenceStart(left):]), wordsWithoutCode(right[:sentenceEnd(right)])
	says := func(words []string, phrases string) bool { return saysAny(strings.Join(words, " "), phrases) }
	justBefore, justAfter := before[max(len(before)-nearWords, 0):], after[:min(len(after), nearWords)]
	last := strings.Trim(strings.Join(before[max(len(before)-1, 0):], ""), "(*:")
	switch {
	case says(slices.Concat(before, after), absenceWords):
		return true
	case isAnyOf(last, pointerWords):
		return false
	}
	return isCaption(right) || isAnyOf(last, "no not never") || says(before, exampleWords) || says(justBefore, outputWords) ||
		says(slices.Concat(justBefore, justAfter), statusWords) || says(wordsWithoutCode(leadIn(text[:m.Start])), leadInWords)
}

// isCaption reports whether only a colon stands between a path and a fence, which then shows what such a file would hold.
func isCaption(afterPath string) bool {
	rest, below, _ := strings.Cut(afterPath, "\n")
	next, _, _ := strings.Cut(strings.TrimSpace(below), "\n")
	marker, _ := fenceLine(next)
	return marker != "" && isAnyOf(strings.Trim(rest, "`* \r"), ": ：")
}

func isAboutThePast(outline *markdown.Document, m mention) bool {
	section := outline.SectionAt(m.Start)
	return section >= 0 && saysAny(strings.ToLower(outline.Sections[section].Title), pastTitleWords)
}

// wordsWithoutCode gives a text's words in lower case, less those that touch a backtick and are code.
func wordsWithoutCode(text string) []string {
	return slices.DeleteFunc(strings.Fields(strings.ToLower(text)), func(word string) bool {
		return strings.Contains(word, "`") && !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.IsLetter(r) })
	})
}

// leadIn gives the header of the table that a text ends in, and the line that introduces that table or list.
func leadIn(text string) string {
	header, inBlock := "", false
	for _, line := range slices.Backward(strings.Split(text[max(len(text)-maxLeadIn, 0):], "\n")) {
		_, isItem := cutListMarker(line)
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "|"):
			header, inBlock = line, true
		case isItem:
			inBlock = true
		case line == "":
		case inBlock && (line[0] == '#' || strings.HasSuffix(strings.TrimRight(line, "*"), ":")):
			return header + " " + line
		default:
			return header
		}
	}
	return header
}

// endsStatement reports whether a sentence, list item or table row ends at an offset. A wrapped line goes on.
func endsStatement(text string, at int) bool {
	switch rest := text[at+1:]; text[at] {
	case '\n':
		_, isItem := cutListMarker(rest)
		start := strings.LastIndexByte(text[:at], '\n') + 1
		rest = strings.TrimLeft(rest, " \t\r")
		return isItem || rest != "" && strings.IndexByte("\n|#", rest[0]) >= 0 || strings.HasPrefix(text[start:], "#") || strings.TrimSpace(text[start:at]) == "" && start > 0
	case '.', '!', '?':
		return rest != "" && rest[0] <= ' ' && (at < 2 || text[at-2] != '.') // not e.g.
	}
	return strings.HasSuffix(text[:at+1], "。")
}

func sentenceStart(before string) int {
	at := len(before)
	for at > 0 && !endsStatement(before, at-1) {
		at--
	}
	return at
}

func sentenceEnd(after string) int {
	at := 0
	for at < len(after) && !endsStatement(after, at) {
		at++
	}
	return at
}
