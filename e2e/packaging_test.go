package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
)

// packagingTool prepares one of the programs that .ci/run installs, able to build with Go.
func packagingTool(t *testing.T, box *hosttest.Sandbox, name string, args ...string) *exec.Cmd {
	t.Helper()
	dir := os.Getenv("RULEKEEPER_TOOLS")
	if dir == "" {
		t.Skip("needs " + name + " in $RULEKEEPER_TOOLS; .ci/run installs it")
	}
	command := box.Command(filepath.Join(dir, name), args...)
	command.Env = append(command.Env, hosttest.GoEnv(t)...)
	return command
}

func TestRelease(t *testing.T) {
	maintainer := hosttest.New(t, nil)
	release := packagingTool(t, maintainer, "goreleaser", "release", "--snapshot", "--clean")
	release.Dir = publish(t)
	maintainer.Output(release)
	dist := filepath.Join(release.Dir, "dist")
	version := gjson.Get(fileText(t, dist, "metadata.json"), "version").Str

	checksums := fileText(t, dist, "checksums.txt")
	for system, format := range map[string]string{"linux": "tar.gz", "darwin": "tar.gz", "windows": "zip"} {
		for _, processor := range []string{"amd64", "arm64"} {
			if name := fmt.Sprintf(
				"rulekeeper_%s_%s_%s.%s\n",
				version,
				system,
				processor,
				format,
			); !strings.Contains(
				checksums,
				name,
			) {
				t.Errorf("no %s in:\n%s", name, checksums)
			}
		}
	}

	box := newcomer(t) // its PATH has no Go
	archive := filepath.Join(dist, fmt.Sprintf("rulekeeper_%s_%s_%s.tar.gz", version, runtime.GOOS, runtime.GOARCH))
	box.Output(box.Command("tar", "-xzf", archive, "-C", box.Home))
	for _, name := range []string{
		"README.md", "LICENSE", "THIRD_PARTY_NOTICES", "docs/install.md",
		"completions/rulekeeper.bash", "completions/_rulekeeper",
	} {
		if !strings.Contains(fileText(t, box.Home, name), "rulekeeper") {
			t.Errorf("the archive's %s is not about rulekeeper", name)
		}
	}
	script := filepath.Join(box.Home, "install.sh")
	box.Output(box.Command(script, "--prefix", "unpacked", "--no-register"))
	box.Output(box.Command(script, "--from", archive))
	installed := filepath.Join(box.Home, ".local", "bin", "rulekeeper")
	for _, binary := range []string{box.Path("unpacked/rulekeeper"), installed} {
		if got := box.Output(box.Command(binary, "--version")); got != "rulekeeper version "+version+"\n" {
			t.Errorf("%s: want version %s, got %s", binary, version, got)
		}
	}
	if size := len(fileText(t, box.Path("unpacked/rulekeeper"))); size >= 10_000_000 {
		t.Errorf("the binary has %d bytes, and should stay under 10 MB", size)
	}
	wantMainJob(t, box, hosttest.Current)
}

func TestPlugin(t *testing.T) {
	marketplace := publish(t)
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box, host := newcomer(t), hosttest.Host(t, version)
		hosttest.WithModel(hosttest.Script{}, func(env []string) {
			for _, args := range [][]string{
				{"plugin", "validate", marketplace},
				{"plugin", "validate", filepath.Join(marketplace, "plugin")},
				{"plugin", "marketplace", "add", marketplace},
				{"plugin", "install", "rulekeeper@rulekeeper"},
			} {
				command := box.Command(host, args...)
				command.Env = append(command.Env, env...)
				if output, err := command.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", command, err, output)
				}
			}
		})

		result := box.Run(version, hosttest.Script{Prompts: []string{"/rulekeeper:slim"}})
		if !strings.Contains(result.Main[0].Text, "Run `rulekeeper fix --dry-run`") {
			t.Errorf("the skill did not load:\n%s", result.Main[0].Text)
		}
		if said := strings.Join(result.SystemMessages(), "\n"); !strings.Contains(said, "needs the rulekeeper binary") {
			t.Errorf("without the binary, the user was told %q", said)
		}

		box.Install("--no-register")
		report := gjson.Parse(box.Rulekeeper("doctor", "--format", "json"))
		if report.Get("registrations.#.scope").Raw != `["plugin"]` || report.Get("notes.#").Int() != 0 {
			t.Errorf("plugin/hooks/hooks.json should register every event, but doctor says:\n%s", report.Raw)
		}
		wantMainJob(t, box, version)
	})
}

func TestPreCommitHooks(t *testing.T) {
	t.Parallel()
	repository := publish(t)
	for _, id := range []string{"rulekeeper", "rulekeeper-system"} {
		box := hosttest.New(t, map[string]string{"src/a.tsx": "", ".claude/rules/ui.md": ruleWithBareStar})
		revision := strings.TrimSpace(box.Output(box.Command("git", "-C", repository, "rev-parse", "HEAD")))
		box.WriteFiles(map[string]string{
			".pre-commit-config.yaml": fmt.Sprintf(
				"repos: [{repo: %q, rev: %q, hooks: [{id: %s}]}]\n",
				repository,
				revision,
				id,
			),
		})
		run := func() *exec.Cmd {
			box.Commit()
			command := packagingTool(t, box, "pre-commit", "run", "--all-files")
			if id == "rulekeeper-system" {
				command.Env = append(command.Env, "PATH=/usr/bin:/bin:"+filepath.Dir(hosttest.Binary(t)))
			}
			return command
		}
		wantFailure(t, run(), "[scope-ignored]")
		box.WriteFiles(
			map[string]string{".claude/rules/ui.md": strings.Replace(ruleWithBareStar, "**/*.tsx", `"**/*.tsx"`, 1)},
		)
		box.Output(run())
	}
}

// actionSteps reads the steps of action.yml.
func actionSteps(t *testing.T) []map[string]any {
	t.Helper()
	var action struct {
		Runs struct{ Steps []map[string]any }
	}
	if err := yaml.Unmarshal([]byte(fileText(t, cases.Checkout(t), "action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	return action.Runs.Steps
}

// actionlint reads an action's metadata where a workflow uses it, but not its steps, so they also run as a job.
func TestActionPassesActionlint(t *testing.T) {
	t.Parallel()
	steps, err := yaml.Marshal(actionSteps(t))
	if err != nil {
		t.Fatal(err)
	}
	box := hosttest.New(t, map[string]string{
		"action.yml": fileText(t, cases.Checkout(t), "action.yml"),
		".github/workflows/check.yml": `on:
  workflow_call:
    inputs: {directory: {type: string}, strict: {type: string}, since: {type: string}}
jobs:
  used:
    runs-on: ubuntu-latest
    steps: [{uses: ./, with: {directory: app, strict: "true"}}]
  inline:
    runs-on: ubuntu-latest
    steps:
` + "      " + strings.ReplaceAll(string(steps), "\n", "\n      "),
	})
	box.Output(
		packagingTool(t, box, "actionlint", "-shellcheck", filepath.Join(os.Getenv("RULEKEEPER_TOOLS"), "shellcheck")),
	)
}

// The checkout holds one commit, as on GitHub, so the action has to fetch the base.
func TestActionAnnotatesAndSummarizes(t *testing.T) {
	t.Parallel()
	box := hosttest.New(t, map[string]string{"my app/CLAUDE.md": "# Shop\n"})
	box.Commit()
	base := strings.TrimSpace(box.Output(box.Command("git", "rev-parse", "HEAD")))
	box.WriteFiles(map[string]string{"my app/.claude/rules/ui.md": ruleWithBareStar})
	box.Commit()
	clone := filepath.Join(box.Home, "clone")
	box.Output(box.Command("git", "clone", "--depth=1", "file://"+box.Project, clone))
	box.Launch = clone

	steps := actionSteps(t)
	if len(steps) != 1 {
		t.Fatal("a further step, such as one that sets up Go, would change what the job's later steps see")
	}
	summary := filepath.Join(box.Home, "summary.md")
	command := box.Command("bash", "-e", "-c", fmt.Sprint(steps[0]["run"]))
	command.Env = append(command.Env, hosttest.GoEnv(t)...)
	command.Env = append(command.Env, "GITHUB_ACTION_PATH="+cases.Checkout(t), "GITHUB_STEP_SUMMARY="+summary,
		"RUNNER_TEMP="+box.Home, "DIRECTORY=my app", "STRICT=false", "SINCE="+base, "GOOS=plan9")
	output, err := command.CombinedOutput()
	exit, failed := errors.AsType[*exec.ExitError](err)
	annotated := strings.Contains(string(output), "::error file=my app/.claude/rules/ui.md,line=3")
	if !failed || exit.ExitCode() != 1 || !annotated {
		t.Errorf("want an annotation and exit status 1, got %v\n%s", err, output)
	}
	if text := fileText(t, summary); !regexp.MustCompile(`ui\.md.*\+\d`).MatchString(text) {
		t.Errorf("the summary does not show the new rule's cost:\n%s\n%s", text, output)
	}
}
