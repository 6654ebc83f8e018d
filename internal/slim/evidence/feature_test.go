package evidence

import (
	"slices"
	"testing"
)

func TestNameWords(t *testing.T) {
	for name, want := range map[string][]string{
		"src/mail/sendLetter_v2.ts": {"letter", "mail", "send"},
		"src/Заказ.ts":              {"src", "заказ"},
		"src/İşlem.ts":              {"src"},
	} {
		if got := nameWords(name); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
