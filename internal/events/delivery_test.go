package events

import (
	"slices"
	"testing"
)

func TestADeliveryIsFoundAgain(t *testing.T) {
	for _, path := range []string{"a.md", "rules/git, for releases.md", "notes.txt"} {
		sent := Delivery{Path: path, Trigger: "Bash(echo a, for b)", Quoted: true}
		if got := Deliveries("rulekeeper: here.\n\n" + sent.Quote("Text.")); !slices.Equal(got, []Delivery{sent}) {
			t.Errorf("%+v is found as %+v", sent, got)
		}
	}
}
