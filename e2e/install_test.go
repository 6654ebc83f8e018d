package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
)

const ruleWithBareStar = "---\npaths:\n  - **/*.tsx\n---\n# Components\n\nKeep one component in a file.\n"

// newcomer is a sandbox whose home folder has a name that careless quoting breaks on.
func newcomer(t *testing.T) *hosttest.Sandbox {
	t.Helper()
	box := hosttest.New(t, nil)
	box.Home = filepath.Join(box.Home, `Zoë "Z" O'Neil $x`)
	cases.WriteFiles(t, box.Home, map[string]string{".profile": ""})
	return box
}

// breakARule has the model write a rule whose scope the host ignores.
func breakARule(box *hosttest.Sandbox, version string) hosttest.Result {
	write := hosttest.Write(box.Path(".claude/rules/ui.md"), ruleWithBareStar)
	return box.Run(version, hosttest.Script{Turns: []hosttest.Turn{hosttest.Do(write)}})
}

// wantMainJob asserts that the model is warned, once, when it breaks a rule.
func wantMainJob(t *testing.T, box *hosttest.Sandbox, version string) {
	t.Helper()
	if sent := breakARule(box, version).Main[1].New; strings.Count(sent, "[scope-ignored]") != 1 {
		t.Errorf("want one warning, but the model was sent:\n%s", sent)
	}
}

// wantFailure runs a command that must fail and say why.
func wantFailure(t *testing.T, command *exec.Cmd, why string) {
	t.Helper()
	if output, err := command.CombinedOutput(); err == nil || !bytes.Contains(output, []byte(why)) {
		t.Errorf("%s: want a failure with %q, got %v\n%s", command, why, err, output)
	}
}

func fileText(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestInstallScript(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := newcomer(t)
		output := box.Install()
		for _, want := range []string{"Installed " + box.Home + "/.local/bin/rulekeeper\n", "[scope-ignored]", "is healthy"} {
			if !strings.Contains(output, want) {
				t.Errorf("no %q in:\n%s", want, output)
			}
		}
		box.Rulekeeper("install", "--project") // registered twice, it still speaks once
		wantMainJob(t, box, version)
	})
}

func TestInstallScriptMovesTheEntryToANewPrefix(t *testing.T) {
	t.Parallel()
	box := newcomer(t)
	box.Rulekeeper("install")
	box.Install("--prefix", "my bin")
	settings := fileText(t, box.ConfigDir(), "settings.json")
	if strings.Contains(settings, hosttest.Binary(t)) || !strings.Contains(settings, box.Path("my bin/rulekeeper")) {
		t.Errorf("want only the new binary in:\n%s", settings)
	}
}

func TestInstallScriptReplacesARunningBinary(t *testing.T) {
	t.Parallel()
	box := newcomer(t)
	box.Install("--prefix=bin", "--no-register")
	if _, err := os.Stat(box.ConfigDir()); err == nil {
		t.Error("--no-register wrote settings")
	}
	running := box.Command(box.Path("bin/rulekeeper"), "hook")
	event, _ := running.StdinPipe()
	if err := running.Start(); err != nil {
		t.Fatal(err)
	}
	box.Install("--prefix=bin", "--no-register")
	_ = event.Close()
	if err := running.Wait(); err != nil {
		t.Errorf("the running hook: %v", err)
	}
	if left, _ := os.ReadDir(box.Path("bin")); len(left) != 1 {
		t.Errorf("want only the binary, got %v", left)
	}
}

func TestInstallScriptFromGit(t *testing.T) {
	t.Parallel()
	box := newcomer(t)
	script := filepath.Join(box.Home, "install.sh")
	cases.WriteFiles(t, box.Home, map[string]string{"install.sh": fileText(t, cases.Checkout(t), "install.sh")})
	command := box.Command("sh", script, "--from", "file://"+publish(t))
	command.Env = append(command.Env, hosttest.GoEnv(t)...)
	box.Output(command)
	wantMainJob(t, box, hosttest.Current)
}

// publish returns a repository that holds the checkout as it is now, committed or not.
func publish(t *testing.T) string {
	t.Helper()
	box := hosttest.New(t, nil)
	box.Output(box.Command("git", "--work-tree", cases.Checkout(t), "add", "--all"))
	box.Output(box.Command("git", "checkout-index", "--all"))
	box.Commit()
	return box.Project
}

func TestInstallScriptVerifiesAnArchive(t *testing.T) {
	t.Parallel()
	box := newcomer(t)
	install := func(archive string) *exec.Cmd {
		return box.Command(filepath.Join(cases.Checkout(t), "install.sh"), "--from", archive)
	}
	sum := func(name string) [sha256.Size]byte { return sha256.Sum256([]byte(fileText(t, box.Path(name)))) }
	box.WriteFiles(map[string]string{"rulekeeper": "\x7fELF for another system\x00"})
	box.Output(box.Command("tar", "-czf", "foreign.tar.gz", "rulekeeper"))
	box.Output(box.Command("tar", "-czf", "release (1).tar.gz", "-C", filepath.Dir(hosttest.Binary(t)), "rulekeeper"))

	wantFailure(t, install("gone.tar.gz"), "gone.tar.gz is not a file")
	wantFailure(t, install("release (1).tar.gz"), "checksums.txt is missing")
	box.WriteFiles(map[string]string{"checksums.txt": fmt.Sprintf("%x  foreign.tar.gz\n", sum("foreign.tar.gz"))})
	wantFailure(t, install("release (1).tar.gz"), "has no checksum for release (1).tar.gz")
	wantFailure(t, install("foreign.tar.gz"), "does not run here")
	box.WriteFiles(map[string]string{"checksums.txt": fmt.Sprintf("%x  release (1).tar.gz\n", sum("foreign.tar.gz"))})
	wantFailure(t, install("release (1).tar.gz"), "does not match its checksum")
	if left, _ := os.ReadDir(filepath.Join(box.Home, ".local", "bin")); len(left) > 0 {
		t.Errorf("a refused archive left %v", left)
	}

	const broken = "{\n  \"model\": \"opus\",\n}\n"
	cases.WriteFiles(t, box.ConfigDir(), map[string]string{"settings.json": broken})
	box.WriteFiles(map[string]string{
		"checksums.txt": fmt.Sprintf("%X *release (1).tar.gz\r\n", sum("release (1).tar.gz")),
	})
	wantFailure(t, install("release (1).tar.gz"), "settings.json:3:")
	if got := fileText(t, box.ConfigDir(), "settings.json"); got != broken {
		t.Errorf("unparseable settings became:\n%s", got)
	}
	cases.WriteFiles(t, box.ConfigDir(), map[string]string{"settings.json": "{}"})
	box.Output(install("release (1).tar.gz"))
}

func TestExampleSettingsAreWhatInstallWrites(t *testing.T) {
	box := hosttest.New(t, nil)
	box.Rulekeeper("install", "--project")
	want := fileText(t, box.Path(".claude/settings.json"))
	if diff := cmp.Diff(want, fileText(t, cases.Checkout(t), "examples", "settings.json")); diff != "" {
		t.Errorf("examples/settings.json is not what install --project writes:\n%s", diff)
	}
}

func TestProjectEntryWithAndWithoutTheBinary(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := newcomer(t)
		box.Rulekeeper("install", "--project")
		wantSilentHooks(t, box, version)
		wantFailure(t, box.Command(hosttest.Binary(t), "doctor"), "needs a current rulekeeper on PATH")

		box.Install("--no-register") // ~/.local/bin is not on the sandbox's PATH
		wantMainJob(t, box, version)
	})
}
