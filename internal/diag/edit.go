package diag

import (
	"cmp"
	"slices"
	"strings"

	"rulekeeper/internal/order"
)

// Edit replaces the bytes of a file from Start up to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns text after the edits, whose ranges all refer to text as it is given. An edit that several findings
// carry is applied once, and of two that overlap only the first in the text is.
func Apply(text string, edits []Edit) string {
	sorted := order.Sorted(slices.Values(edits), func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	var out strings.Builder
	done := 0
	for _, edit := range slices.Compact(sorted) {
		if edit.Start >= done {
			out.WriteString(text[done:edit.Start] + edit.Text)
			done = edit.End
		}
	}
	return out.String() + text[done:]
}
