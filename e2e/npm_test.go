package e2e

import (
	"fmt"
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
	"rulekeeper/internal/hosttest/cases"
)

// npmUser is a newcomer who has Node and npm, but no Go, and whose registry holds only our packages.
type npmUser struct {
	*hosttest.Sandbox
	env []string
}

// nodeFolder returns a folder for PATH that holds node and npm alone.
func nodeFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"node", "npm"} {
		path, err := exec.LookPath(name)
		if err != nil {
			cases.Missing(t, name+" is not on PATH")
		}
		must(t, os.Symlink(path, filepath.Join(dir, name)))
	}
	return dir
}

func newNpmUser(t *testing.T, registry string) npmUser {
	t.Helper()
	box := newcomer(t)
	prefix := filepath.Join(box.Home, "npm")
	return npmUser{Sandbox: box, env: []string{
		"PATH=" + filepath.Join(prefix, "bin") + ":" + nodeFolder(t) + ":/usr/bin:/bin",
		"npm_config_prefix=" + prefix, "npm_config_registry=" + registry,
		"npm_config_audit=false", "npm_config_fund=false", "npm_config_update_notifier=false",
	}}
}

func (u npmUser) typed(line string) *exec.Cmd {
	command := u.Command("sh", "-c", line)
	command.Env = append(command.Env, u.env...)
	return command
}

// serveRegistry serves the packages in a folder as npm's registry would, on loopback.
func serveRegistry(t *testing.T, box *hosttest.Sandbox, dir string) string {
	t.Helper()
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	routes.Handle("/files/", http.StripPrefix("/files/", http.FileServer(http.Dir(dir))))
	archives, _ := filepath.Glob(filepath.Join(dir, "*.tgz"))
	for _, archive := range archives {
		manifest := box.Output(box.Command("tar", "-xzOf", archive, "package/package.json"))
		name := gjson.Get(manifest, "name").Str
		version := gjson.Get(manifest, "version").Str
		routes.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"name": %q, "dist-tags": {"latest": %q}, "versions": {%[2]q: {"dist": {"tarball": %q}, %s}}`,
				name, version, server.URL+"/files/"+filepath.Base(archive), manifest[1:])
		})
	}
	return server.URL
}

func TestNpmPackages(t *testing.T) {
	if os.Getenv("RULEKEEPER_TOOLS") == "" {
		t.Skip("builds for six platforms, so it runs only under .ci/run")
	}
	maintainer := hosttest.Open(t, filepath.Dir(publish(t)))
	maintainer.Output(maintainer.Command("scripts/release.sh", "1.2.3"))
	if plugin := fileText(t, maintainer.Path("plugin/.claude-plugin/plugin.json")); !strings.Contains(plugin, `"1.2.3"`) {
		t.Errorf("the plugin's version does not follow the release:\n%s", plugin)
	}
	packages := filepath.Join(t.TempDir(), "my packages")
	pack := maintainer.Command("sh", "-c", `PATH=$PATH:$0 scripts/npm-pack.sh "$1"`, nodeFolder(t), packages)
	pack.Env = append(pack.Env, hosttest.GoEnv(t)...)
	maintainer.Output(pack)
	for _, platform := range []string{
		"", "linux-x64-", "linux-arm64-", "darwin-x64-", "darwin-arm64-", "win32-x64-", "win32-arm64-",
	} {
		archive := filepath.Join(packages, "rulekeeper-"+platform+"1.2.3.tgz")
		texts := maintainer.Output(maintainer.Command("tar", "-xzOf", archive,
			"package/LICENSE", "package/THIRD_PARTY_NOTICES", "package/package.json"))
		lacks := func(text string) bool { return !strings.Contains(texts, text) }
		if slices.ContainsFunc([]string{"The rulekeeper authors", "yaml.v3 (NOTICE)", "mousetrap"}, lacks) {
			t.Errorf("%s lacks a licence or a notice", archive)
		}
		if !lacks(`"scripts"`) {
			t.Errorf("%s has a script", archive)
		}
	}
	registry := serveRegistry(t, maintainer, packages)

	t.Run("global", func(t *testing.T) {
		user := newNpmUser(t, registry)
		output := user.Output(user.typed(
			"! command -v go && npm install -g rulekeeper && rulekeeper --version && rulekeeper install && rulekeeper doctor"))
		if !strings.Contains(output, "rulekeeper version 1.2.3\n") {
			t.Errorf("want the release's version in:\n%s", output)
		}
		registered := gjson.Get(fileText(t, user.ConfigDir(), "settings.json"), "hooks.PreToolUse.0.hooks.0.command").Str
		if strings.HasPrefix(fileText(t, registered), "#!") {
			t.Errorf("%s is a script, so every event would pay for Node", registered)
		}
		wantMainJob(t, user.Sandbox, hosttest.Current)
		wantFailure(t, user.typed("rulekeeper check"), "[scope-ignored]")
	})
	t.Run("devDependency", func(t *testing.T) {
		user := newNpmUser(t, registry)
		user.WriteFiles(map[string]string{"package.json": "{}", ".gitignore": "node_modules\n"})
		user.Output(user.typed("npm install --save-dev rulekeeper && npm exec --no -- rulekeeper install --project"))
		wantMainJob(t, user.Sandbox, hosttest.Current)
	})
	t.Run("without its binary", func(t *testing.T) {
		user := newNpmUser(t, registry)
		user.WriteFiles(map[string]string{"package.json": "{}"})
		user.Output(user.typed("npm install --omit=optional rulekeeper && node_modules/.bin/rulekeeper hook"))
		wantFailure(t, user.typed("node_modules/.bin/rulekeeper check"), "--include=optional")
	})
}
