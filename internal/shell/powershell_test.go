package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest/cases"
)

// Each line writes in a folder of its own. A mark after the line lists its files, with ! for composed content.
const powerShellWrites = `Set-Content a.ts 'x' → a.ts!
Set-Content -Encoding utf8 -Value "x y" -Path .\b.ts -NoNewline → b.ts!
'x' > a; 'y' >> "b c"; Get-Date > d; Get-Date 2>$null | Out-File -FilePath e → a! b c! d e
$Text = @'␤it's "␤'@; $f = 'a'; $text | Out-File "$f.ts" -Append; Add-Content -LiteralPath b $text → a.ts! b!
@"␤$PID x␤"@ |␤ Set-Content a; @('x', 'y') | Tee-Object b; echo x | Out-String | Add-Content c → a! b! c!
New-Item -ItemType Directory -Force src; Set-Location src; ni a; New-Item -Path . -Name b -Value x → src/a src/b!
mkdir d; 'x' > a; Copy-Item a d\; cpi -Destination b -Path a; Rename-Item d\a e; ri b → a! b d/a d/e
Push-Location (New-Item -Type Directory d); 'x' > $HOME/NAME/a; Pop-Location; 'x' > b → a! b!
if (-not (Test-Path a)) { New-Item -ItemType File a }; (Get-Date) -replace 'x', 'y' | Set-Content b → a b
'Set-Content a x' # > b → `

func TestPowerShellWrites(t *testing.T) {
	home := cases.Dir(t, nil)
	var script strings.Builder
	var expected []string
	for i, row := range strings.Split(powerShellWrites, "\n") {
		name := string(rune('a' + i))
		line, want, _ := strings.Cut(strings.NewReplacer("␤", "\n", "NAME", name).Replace(row), " → ")
		dir := filepath.Join(home, name)
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		effects := PowerShell.Analyze(line, dir, home)
		var got []string
		for _, w := range effects.Writes {
			got = append(got, strings.TrimPrefix(w.Path, dir+"/")+map[bool]string{true: "!"}[w.Composed()])
			if !slices.Contains(effects.Removes, w.Path) {
				expected = append(expected, w.Path)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s\n got: %s\nwant: %s", line, got, want)
		}
		script.WriteString("Set-Location " + dir + "\n" + line + "\n")
	}
	run(t, PowerShell, home, script.String())
	written := slices.DeleteFunc(filesIn(home), func(path string) bool { return strings.Contains(path, "/.") })
	if slices.Sort(expected); !slices.Equal(expected, written) {
		t.Errorf("predicted %q\n  written %q", relative(home, expected), relative(home, written))
	}
}

func TestPowerShellReadsAndAliases(t *testing.T) {
	want := []Read{{Path: "/project/a/b", Whole: true}, {Path: "/project/c"}, {Path: "/project/d"}}
	effects := PowerShell.Analyze(`cat a\b; gc -Tail 5 c; Get-Content d | Select-Object -First 2`, testCwd, testHome)
	if !slices.Equal(effects.Reads, want) || !effects.ReadOnly {
		t.Errorf("got %+v", effects)
	}
	got := PowerShell.Analyze(`del -Recurse a`, testCwd, testHome).Commands()
	if !slices.Contains(got, "Remove-Item -Recurse a") {
		t.Errorf("got %q", got)
	}
	for _, line := range []string{`[IO.File]::Delete('a')`, `$x.Save()`, `Stop-Process 1`, `ls | % { ri $_ }`, `ls > $x`} {
		if PowerShell.Analyze(line, testCwd, testHome).ReadOnly {
			t.Errorf("%s counts as read-only", line)
		}
	}
}
