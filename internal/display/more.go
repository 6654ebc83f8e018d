package display

import "strconv"

// AndMore returns the words that follow a shortened list, or "" if nothing was left out.
func AndMore(count int) string {
	if count <= 0 {
		return ""
	}
	return " (and " + strconv.Itoa(count) + " more)"
}
