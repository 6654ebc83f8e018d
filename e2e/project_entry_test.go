package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
)

// wantSilentHooks asserts that hooks ran for a large event, and that none failed or spoke.
func wantSilentHooks(t *testing.T, box *hosttest.Sandbox, version string, env ...string) {
	t.Helper()
	large := hosttest.Write(box.Path("large.txt"), strings.Repeat("more than a pipe holds\n", 20_000))
	ran := 0
	for _, line := range box.Run(version, hosttest.Script{Turns: []hosttest.Turn{hosttest.Do(large)}, Env: env}).Stream {
		if line.Get("subtype").Str == "hook_response" {
			ran++
			if line.Get("outcome").Str != "success" || line.Get("output").Str != "" {
				t.Errorf("not silent without the binary: %s", line.Raw)
			}
		}
	}
	if ran == 0 {
		t.Error("no hook ran")
	}
}

func linkBinary(t *testing.T, path string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.Symlink(hosttest.Binary(t), path))
}

// Without Git Bash, the host runs hooks in PowerShell. The key "shell" has it do so on any system.
func TestProjectEntryInPowerShell(t *testing.T) {
	t.Parallel()
	for _, place := range []string{"", "~/.local/bin", "node_modules/rulekeeper-linux-x64/bin"} {
		box := newcomer(t)
		path := "PATH=/usr/bin:/bin:" + filepath.Dir(packagingTool(t, box, "pwsh").Path)
		box.Rulekeeper("install", "--project")
		entries := fileText(t, box.Path(".claude/settings.json"))
		box.WriteFiles(map[string]string{
			".claude/settings.json": strings.ReplaceAll(entries, `"type":`, `"shell": "powershell", "type":`),
		})
		if place == "" {
			wantSilentHooks(t, box, hosttest.Current, path)
			continue
		}
		folder := box.Path(place)
		if rest, ok := strings.CutPrefix(place, "~/"); ok {
			folder = filepath.Join(box.Home, rest)
		}
		linkBinary(t, filepath.Join(folder, "rulekeeper"))
		write := hosttest.Write(box.Path(".claude/rules/zoë.md"), ruleWithBareStar)
		result := box.Run(hosttest.Current, hosttest.Script{Turns: []hosttest.Turn{hosttest.Do(write)}, Env: []string{path}})
		if sent := result.Main[1].New; !strings.Contains(sent, "zoë.md:3: error") {
			t.Errorf("with the binary in %s, the model was sent:\n%s", place, sent)
		}
		doctor := box.Command(hosttest.Binary(t), "doctor")
		doctor.Env = append(doctor.Env, path)
		box.Output(doctor)
	}
}

func TestProjectEntryFindsTheNativeBinaryOfAPackage(t *testing.T) {
	t.Parallel()
	for _, modules := range []string{
		"node_modules", "node_modules/.pnpm/node_modules",
		"~/.local/lib/node_modules", "~/.local/lib/node_modules/rulekeeper/node_modules",
	} {
		box := newcomer(t)
		box.Rulekeeper("install", "--project")
		folder := box.Path(modules)
		if rest, ok := strings.CutPrefix(modules, "~/"); ok {
			folder = filepath.Join(box.Home, rest)
		}
		linkBinary(t, filepath.Join(folder, "rulekeeper-linux-x64/bin/rulekeeper"))
		// Neither the launcher nor the binary for another system may stand in the way.
		launcher := filepath.Join(box.Home, ".local/bin/rulekeeper")
		foreign := filepath.Join(folder, "rulekeeper-darwin-arm64/bin/rulekeeper")
		for path, text := range map[string]string{launcher: "#!/bin/sh\nexit 1\n", foreign: "\xcf\xfa\xed\xfe\x0c\x00\x00"} {
			cases.WriteFiles(t, filepath.Dir(path), map[string]string{"rulekeeper": text})
			must(t, os.Chmod(path, 0o700))
		}
		wantMainJob(t, box, hosttest.Current)
		box.Rulekeeper("doctor")
	}
}

func TestProjectEntryFindsThePackageOfTheRepositoryAbove(t *testing.T) {
	t.Parallel()
	box := newcomer(t)
	box.Rulekeeper("install", "--project")
	entry := gjson.Get(fileText(t, box.Path(".claude/settings.json")), "hooks.PostToolUse.0.hooks.0.command").Str
	// Only the first of these is the top of a repository.
	for _, top := range []string{"shop", "shop/packages", "loose"} {
		program := box.Path(top + "/node_modules/rulekeeper-linux-x64/bin/rulekeeper")
		cases.WriteFiles(t, filepath.Dir(program), map[string]string{"rulekeeper": "#!/bin/sh\nprintf " + top + "\n"})
		must(t, os.Chmod(program, 0o700))
	}
	must(t, os.Mkdir(box.Path("shop/.git"), 0o700))
	for launch, want := range map[string]string{
		"shop/packages/app": "shop", "shop/.claude/worktrees/a": "shop", "loose/app": "",
	} {
		must(t, os.MkdirAll(box.Path(launch), 0o700))
		command := box.Command("sh", "-c", entry)
		command.Env = append(command.Env, "CLAUDE_PROJECT_DIR="+box.Path(launch), "PATH=/usr/bin:/bin")
		if got := box.Output(command); got != want {
			t.Errorf("from %s it ran %q, want %q", launch, got, want)
		}
	}
}
