package makefile

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestParse(t *testing.T) {
	const text = "\ufeffa b: c \\\r\n  d # e: f\r\n\techo a: b\r\n" +
		"X := 1\nY ::= 2\nZ = a:b\n-include x.mk y.mk\n\ntest\\:unit:: a\n\tone\n\ttwo\n"
	want := File{
		Rules: []Rule{
			{Targets: []string{"a", "b"}, Needs: []string{"c", "d"}, Commands: "\techo a: b\r\n"},
			{Targets: []string{"test:unit"}, Needs: []string{"a"}, Commands: "\tone\n\ttwo\n"},
		},
		Includes: []string{"x.mk", "y.mk"},
	}
	if diff := cmp.Diff(want, Parse(text), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}
