package fsys

import "testing"

func TestTextIsWrittenBackAsItWasSaved(t *testing.T) {
	for _, content := range []string{"é\n", "\xef\xbb\xbfé\n", "\xff\xfe\xe9\x00\n\x00"} {
		if got := Decode(content); got != "é\n" {
			t.Errorf("%q is read as %q", content, got)
		}
		if got := EncodeLike([]byte(content), "é\n"); string(got) != content {
			t.Errorf("%q is written back as %q", content, got)
		}
	}
}
