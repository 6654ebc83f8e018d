package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/tokens"
)

// withAPI runs a command against an API of the test's own. The command's variables win over those of the harness.
func withAPI(command *exec.Cmd, api http.HandlerFunc) {
	hosttest.WithModel(hosttest.Script{}, func(env []string) {
		server := httptest.NewServer(api)
		defer server.Close()
		command.Env = slices.Concat(env, []string{"ANTHROPIC_BASE_URL=" + server.URL}, command.Env)
		_ = command.Run()
	})
}

// counting answers count_tokens with what count makes of the message, plus the few tokens that frame one.
func counting(t *testing.T, count func(string) int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/messages" {
			t.Error("the host asked the model")
		}
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"input_tokens": %d}`, 8+count(gjson.GetBytes(body, "messages.0.content").String()))
	}
}

// verifyWith runs verify with a PATH that holds one version of the host and nothing else, and checks its exit status.
func verifyWith(
	t *testing.T, box *hosttest.Sandbox, version string, api http.HandlerFunc, status int, format string, env ...string,
) string {
	t.Helper()
	bin := t.TempDir()
	for name, target := range map[string]string{"claude": hosttest.Host(t, version), "sh": "/bin/sh"} {
		if err := os.Symlink(target, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	var stdout, stderr bytes.Buffer
	command := box.Command(hosttest.Binary(t), "verify", "--format", format)
	command.Env = append(append(command.Env, "PATH="+bin), env...)
	command.Stdout, command.Stderr = &stdout, &stderr
	withAPI(command, api)
	if got := command.ProcessState.ExitCode(); got != status {
		t.Fatalf("exit status %d, want %d\n%s%s", got, status, &stdout, &stderr)
	}
	return stdout.String()
}

func prose(lines int) string {
	return strings.Repeat("Run the whole test suite before you open a pull request.\n", lines)
}

func TestVerifyAgreesAndRunsNothingOfTheProject(t *testing.T) {
	t.Parallel()
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hosttest.New(t, map[string]string{
			"CLAUDE.md": prose(70) + "@docs/more.md\n", "docs/more.md": "More.\n", "../home/.claude/CLAUDE.md": "Be brief.\n",
			".claude/rules/a | 12 | b.md": prose(900), ".claude/rules/empty.md": "<!-- nothing -->\n",
			".claude/rules/src.md": usageRule,
			".claude/settings.json": `{"enableAllProjectMcpServers": true,
				"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo > hooked"}]}]}}`,
			".mcp.json": `{"mcpServers": {"m": {"command": "/bin/sh", "args": ["-c", "echo > served"]}}}`,
		})
		wantFields(t, verifyWith(t, box, version, counting(t, tokens.New.Count), 0, "json"), map[string]string{
			"verdict": `"agrees"`, "fit.fits": "true", "fit.reserve": "33000", "files.#": "4",
			"files.0.path": `".claude/rules/a | 12 | b.md"`, "files.1.path": `"CLAUDE.md"`,
		})
		transcripts, _ := filepath.Glob(filepath.Join(box.ConfigDir(), "projects", "*", "*.jsonl"))
		if box.Exists("hooked") || box.Exists("served") || len(transcripts) > 0 {
			t.Errorf("hook ran: %t, server started: %t, transcripts: %v",
				box.Exists("hooked"), box.Exists("served"), transcripts)
		}
		if box.Run(version, hosttest.Script{}); !box.Exists("hooked") || !box.Exists("served") {
			t.Error("the hook and the server do not run in an ordinary launch either")
		}
	})
}

func TestVerifyDisagrees(t *testing.T) {
	t.Parallel()
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hosttest.New(t, map[string]string{"CLAUDE.md": prose(300)})
		text := verifyWith(t, box, version, counting(t, tokens.Old.Count), 3, "text")
		if !strings.Contains(text, `"tokenizer: old"`) {
			t.Errorf("no word of the tokenizer:\n%s", text)
		}
		triple := counting(t, func(text string) int { return 3 * tokens.New.Count(text) })
		wantFields(t, verifyWith(t, box, version, triple, 3, "json"),
			map[string]string{"files.0.status": `"differs"`, "suggested_tokenizer": ""})

		box.WriteFiles(map[string]string{".claude/rulekeeper.yaml": "tokenizer: old\n"})
		wantFields(t, verifyWith(t, box, version, counting(t, tokens.New.Count), 3, "json"),
			map[string]string{"suggested_tokenizer": `"new"`})
	})
}

func TestVerifyShowsWhatAnOlderHostDoesNotLoad(t *testing.T) {
	t.Parallel()
	box := hosttest.New(t, map[string]string{"AGENTS.md": prose(5), ".claude/rules/marked.md": "\ufeff" + usageRule})
	verifyWith(t, box, hosttest.Current, counting(t, tokens.New.Count), 0, "json")
	wantFields(t, verifyWith(t, box, hosttest.Older, counting(t, tokens.New.Count), 3, "json"), map[string]string{
		"files.#.[path,status]": `[["AGENTS.md","only-rulekeeper"],[".claude/rules/marked.md","only-host"]]`,
	})
}

func TestVerifyFindsThatTheStartDoesNotFit(t *testing.T) {
	t.Parallel()
	hosttest.EachHost(t, func(t *testing.T, version string) {
		lines := 170_000 * 100 / tokens.New.Count(prose(100)) // under 200k, but not with the reserve
		box := hosttest.New(t, map[string]string{"CLAUDE.md": prose(lines)})
		wantFields(t, verifyWith(t, box, version, counting(t, tokens.New.Count), 4, "json"),
			map[string]string{"agree": "true", "fit.fits": "false"})
	})
}

func TestVerifyTakesNoGuessForACount(t *testing.T) {
	t.Parallel()
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hosttest.New(t, map[string]string{"CLAUDE.md": prose(50)})
		want := map[string]string{
			"verdict": `"unavailable"`, "fit": "null", "files.#.[path,status,host]": `[["CLAUDE.md","uncounted",0]]`,
		}
		wantFields(t, verifyWith(t, box, version, counting(t, tokens.New.Count), 5, "json",
			"ANTHROPIC_API_KEY=", "CLAUDE_CODE_DEBUG_LOG_LEVEL=error"), want)
		expired := func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"type":"error","error":{"type":"authentication_error","message":"expired"}}`,
				http.StatusUnauthorized)
		}
		wantFields(t, verifyWith(t, box, version, expired, 5, "json"), want)
	})
}
