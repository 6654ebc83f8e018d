package rules

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPiecesReadLikeTheWhole(t *testing.T) {
	lines := []string{
		"", "", "", "text", "@a.md", "x `y @b.md` z", "`", "# @c.md", "===", "---", "```", "```go", "````", "~~~", "<!-- c -->", "<!-- c --> @d.md",
		"<!--", "-->", "<div>", "</div>", "<pre>", "</pre>", "- item", "- @e.md", "- ```", "- <!--", "1. one", "> quote", "> ```", "* * *", "-",
	}
	indents := []string{"", "", "", "", "", " ", "  ", "   ", "    ", "\t"}
	random := rand.New(rand.NewPCG(3, 4))
	cuts := 0
	for range 30_000 {
		var text strings.Builder
		for range 1 + random.IntN(12) {
			text.WriteString(indents[random.IntN(len(indents))] + lines[random.IntN(len(lines))] + "\n")
		}
		source := text.String()
		cuts += len(slices.Collect(pieces(source))) - 1
		got, want := readPieces(source, 0, pieces(source)), readPieces(source, 0, slices.Values([]span{{0, len(source)}}))
		if got.sent != want.sent || !cmp.Equal(got.imports, want.imports) {
			t.Fatalf("%q\ngot  %q %v\nwant %q %v", source, got.sent, got.imports, want.sent, want.imports)
		}
	}
	if cuts < 5000 {
		t.Errorf("only %d cuts were tried", cuts)
	}
}
