package shell

import "testing"

func TestWindowsPaths(t *testing.T) {
	for command, want := range map[string]string{
		`x > src/a; x > 'src\b'; x > ../../../c`:       `C:\work\p\src\a, C:\work\p\src\b, C:\c`,
		`x > /c/a; x > "d:\x\b"; x > D:/x/c`:           `C:\a, D:\x\b, D:\x\c`,
		`cd /d && x > a; x > ~/b; x > $PWD/c`:          `D:\a, C:\Users\Me Too\b, D:\c`,
		`x > //server/share/../a`:                      `\\server\share\a`,
		`x > /tmp/a; x > /dev/null; x > NUL; x > C:\a`: "",
	} {
		if got := showWrites(Bash.Analyze(command, `c:\work\p`, `C:\Users\Me Too`)); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", command, got, want)
		}
	}
	got := showWrites(Bash.AnalyzeFinished("cd src && x > a", `\\server\share\src`, ""))
	if got != `\\server\share\src\a` {
		t.Errorf("on a share: %s", got)
	}
}
