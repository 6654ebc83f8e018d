package plan

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseReadsAPlanHoweverItWasSaved(t *testing.T) {
	const yaml = "version: 1\r\nsections:\r\n- {section: '# 🚀', line: 1, to: a.md, paths: 'src/**'}\r\n"
	want := &Plan{Version: 1, Sections: []Entry{{Section: "# 🚀", Line: 1, To: "a.md", Paths: Globs{"src/**"}}}}
	for name, text := range map[string]string{
		"CRLF and one glob": yaml,
		"byte order mark":   "\ufeff" + yaml,
		"escaped JSON":      `{"version": 1, "sections": [{"section": "# \ud83d\ude80", "line": 1, "to": "a.md", "paths": ["src\/**"]}]}`,
	} {
		got, err := Parse([]byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}
