package phrase

import "strings"

// Among reports whether the name of a program, an option or a folder is in a list that is separated by spaces.
func Among(name, list string) bool {
	if !strings.Contains(list, name) {
		return false
	}
	for item := range strings.FieldsSeq(list) {
		if item == name {
			return true
		}
	}
	return false
}
