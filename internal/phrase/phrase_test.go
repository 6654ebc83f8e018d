package phrase

import "testing"

func TestIn(t *testing.T) {
	for text, want := range map[string]bool{
		"the log.": true, "catalog, then log": true, "lessons": true, "use when": true, "変更履歴です": true,
		"catalog": false, "logs": false, "log_level": false, "use whenever": false, "": false,
		"การทดสอบระบบ": true, "log\u0301": false, "LOG": true,
	} {
		if List("log,lesson*,use when,履歴,ทดสอบ").In(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
