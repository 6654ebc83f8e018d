package tokens

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRevisionsCountLikeAFreshCount(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"Keep it short. ", "\r\n", "\r\r\r\r\r", "-------", "# Title\n", "é", "資料", "a", ""}
	for _, tokenizer := range []Tokenizer{New, Old} {
		revisions, text := Revisions{Tokenizer: tokenizer}, ""
		for range 5000 {
			from := random.IntN(len(text) + 1)
			to := min(from+random.IntN(1+len(text)/20), len(text))
			text = text[:from] + strings.Repeat(pieces[random.IntN(len(pieces))], random.IntN(12)) + text[to:]
			if got, want := revisions.Count(text), tokenizer.Count(text); got != want {
				t.Fatalf("got %d, want %d for %q", got, want, text)
			}
		}
	}
}
