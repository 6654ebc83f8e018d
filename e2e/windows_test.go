//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
)

// Go's runtime needs this function, which Wine has only from version 8.15.
const processPrng = `#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, (ULONG)size); }
`

// TestWindowsBuild runs the Windows binary under Wine, with paths as Claude Code and Git Bash spell them there.
func TestWindowsBuild(t *testing.T) {
	const compiler = "x86_64-w64-mingw32-gcc"
	for _, program := range []string{"wine", "wineserver", compiler} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("RULEKEEPER_TOOLS") == "" {
			t.Skip("needs " + program + "; .ci/run installs it")
		}
	}
	s := session{hosttest.New(t, nil), t}
	prefix, binary := filepath.Join(s.Home, "wine"), filepath.Join(s.Home, "rulekeeper.exe")
	wine := func(program string, args ...string) *exec.Cmd {
		command := s.Command(program, args...)
		command.Env = append(command.Env, "WINEPREFIX="+prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=",
			`CLAUDE_CONFIG_DIR=C:\Some One\.claude`, "CLAUDE_PROJECT_DIR=C:/My Shop")
		return command
	}
	build := s.Command("env", "GOOS=windows", "go", "build", "-C", cases.Checkout(t), "-o", binary, "./cmd/hook")
	build.Env = append(build.Env, hosttest.GoEnv(t)...)
	s.Output(build)
	must(t, wine("wine", "wineboot", "--init").Run())
	defer func() { must(t, wine("wineserver", "--wait").Run()) }()
	library := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll")
	shim := s.Command(compiler, "-shared", "-o", library, "-xc", "-", "-ladvapi32")
	shim.Stdin = strings.NewReader(processPrng)
	s.Output(shim)
	project := filepath.Join(prefix, "drive_c", "My Shop")
	cases.WriteFiles(t, project, map[string]string{
		".claude/rules/src.md": scopedRule("src/*.ts", srcRule), "db/CLAUDE.md": "Never edit a migration.\r\n",
	})

	for _, c := range []struct {
		event fields
		want  string
	}{
		{fields{"hook_event_name": "SessionStart"}, "- .claude/rules/src.md: src/*.ts"},
		{toolEvent("PreToolUse", "Write", fields{"file_path": `c:\my shop\src\a.ts`}), srcRule},
		{
			toolEvent("PreToolUse", "Bash", fields{"command": `cd "/c/My Shop/db" && echo x > 1.sql`}),
			"Never edit a migration.",
		},
		{
			toolEvent("PostToolUse", "Write", fields{"file_path": "C:/My Shop/.claude/rules/ui.md"}),
			".claude/rules/ui.md:3: error",
		},
	} {
		if c.event["hook_event_name"] == "PostToolUse" {
			broken := strings.ReplaceAll(unquotedRule, "\n", "\r\n")
			cases.WriteFiles(t, project, map[string]string{".claude/rules/ui.md": broken})
		}
		c.event["cwd"] = `C:\My Shop`
		wantCount(t, s.feed(wine("wine", binary, "hook"), s.encode(c.event)).Get("hookSpecificOutput").Raw, c.want, 1)
	}

	s.Output(wine("wine", binary, "install"))
	settings, err := os.ReadFile(filepath.Join(prefix, "drive_c", "Some One", ".claude", "settings.json"))
	must(t, err)
	wantCount(t, gjson.GetBytes(settings, "hooks.PreToolUse.0.hooks.0.command").Str, `\home\rulekeeper.exe`, 1)
	wantCount(t, s.Output(wine("wine", binary, "doctor")), "[scope-ignored]", 1)
	wantCount(t, s.Output(wine("wine", binary, "-C", `C:\My Shop`, "fix")), "Fixed .claude/rules/ui.md", 1)
}
