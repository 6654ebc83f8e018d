package phrase

import "strings"

// Among reports whether the name of a program, an option or a folder is in a list that is separated by spaces.
func Among(name, list string) bool { return name != "" && isItem(name, list, ' ') }

// Has reports whether a word is on the list, just as it is written.
func (l List) Has(word string) bool { return isItem(word, string(l), ',') }

// isItem searches the list's text, which is quicker than to split it.
func isItem(item, list string, separator byte) bool {
	for from := 0; from <= len(list) && strings.IndexByte(item, separator) < 0; from++ {
		found := strings.Index(list[from:], item)
		if found < 0 {
			break
		}
		from += found
		end := from + len(item)
		if (from == 0 || list[from-1] == separator) && (end == len(list) || list[end] == separator) {
			return true
		}
	}
	return false
}
