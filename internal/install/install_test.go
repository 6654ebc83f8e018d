package install

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules/settings"
)

func mustParse(t *testing.T, text string) *File {
	t.Helper()
	file, err := parse("settings.json", "/opt/renamed", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return file
}

func registered(t *testing.T, text string, handler Handler) string {
	t.Helper()
	file := mustParse(t, text)
	if err := file.Install(handler); err != nil {
		t.Fatal(err)
	}
	return string(file.content())
}

// randomSettings writes settings in one of the layouts that editors and people produce.
func randomSettings(random *rand.Rand) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	some := func(members ...string) string {
		random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		return strings.Join(members[:random.IntN(len(members)+1)], ",")
	}
	groups := func() string {
		return "[" + some(`{"matcher":"Bash","hooks":[{"type":"command","command":"a && b > c"}]}`, `{"hooks":[]}`,
			`{"hooks":[{"type":"command","command":"rulekeeper check"},{"type":"prompt","prompt":"\u00e9 é"}]}`) + "]"
	}
	hooks := some(`"PostToolUse":`+groups(), `"Stop":`+groups(), `"Session\u0053tart":`+groups())
	text := "{" + some(`"hooks":{`+hooks+`}`, `"z":1.50`, `"env":{"hooks":"}\""}`, `"a.b":[]`) + "}"
	if indent := pick("", "  ", "    ", "\t"); indent != "" {
		indented, _ := json.MarshalIndent(json.RawMessage(text), "", indent)
		text = string(indented)
	}
	text = strings.NewReplacer("{}", pick("{}", "{ }", "{\n}"), "[]", pick("[]", "[ ]", "[\n\n]"),
		",", pick(",", ", ", " ,")).Replace(text)
	if random.IntN(20) == 0 {
		text = ""
	}
	text = strings.ReplaceAll(text+pick("", "\n", "\n\n"), "\n", pick("\n", "\r\n"))
	wide := string(fsys.EncodeLike([]byte("\xff\xfe"), text))
	return pick(text, fsys.BOM+text, "\n"+text, wide)
}

func TestInstallUpgradeAndUninstallKeepAllElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	moved := HandlerFor(settings.User, `C:\Users\Zoë "Z" O'Neil\bin\rulekeeper.exe`)
	for range 500 {
		original := randomSettings(random)
		first := registered(t, original, HandlerFor(settings.Project, ""))
		upgraded := registered(t, first, moved)
		if again := registered(t, upgraded, moved); again != upgraded {
			t.Fatalf("a second install changed %q:\n%s", original, cmp.Diff(upgraded, again))
		}
		file := mustParse(t, upgraded)
		entries := file.Entries()
		if len(entries) != len(events.Registrations()) || !entries[0].Handler.runsLike(moved) {
			t.Fatalf("wrong entries after installing in %q:\n%s", original, upgraded)
		}
		file.unregister(mustParse(t, original).origin())
		if string(file.content()) != original {
			t.Fatalf("uninstall gave %q for %q", file.content(), original)
		}
	}
}

func TestAdditionsFollowTheLayout(t *testing.T) {
	for _, indent := range []string{"  ", "    ", "\t"} {
		for _, ending := range []string{"\n", "\r\n"} {
			format := func(text string) string {
				indented, _ := json.MarshalIndent(json.RawMessage(text), "", indent)
				return strings.ReplaceAll(string(indented), "\n", ending)
			}
			for _, original := range []string{
				`{"z":1}`, `{"hooks":{},"a":1}`, `{"hooks":{"PostToolUse":[],"PreToolUse":[{}]}}`,
			} {
				got := registered(t, format(original), HandlerFor(settings.User, "/bin/rulekeeper"))
				if diff := cmp.Diff(format(got), got); diff != "" {
					t.Errorf("%s with %q and %q:\n%s", original, indent, ending, diff)
				}
			}
		}
	}
}

func TestRecognisesItsOwnHandlers(t *testing.T) {
	for handler, ours := range map[string]bool{
		`"command": "rulekeeper"`:                                        true,
		`"command": "~/.local/bin/rulekeeper hook"`:                      true,
		`"command": "\"$HOME\"/my\\ tools/rulekeeper  hook"`:             true,
		`"command": "'/a b/rulekeeper' hook", "timeout": 1.5`:            true,
		`"command": "\"C:\\Program Files\\RuleKeeper.EXE\" hook"`:        true,
		`"command": "C:\\Program Files\\rulekeeper.exe", "args": []`:     true,
		`"command": "\\\\server\\bin\\rulekeeper.exe", "args": ["hook"]`: true,
		`"command": "/opt/renamed", "args": ["hook"]`:                    true,
		`"command": "rulekeeper check"`:                                  false,
		`"command": "/bin/rulekeeper", "args": ["check"]`:                false,
		`"command": "rulekeeper hook | tee log"`:                         false,
		`"command": "./lint.sh && /bin/rulekeeper hook"`:                 false,
		`"command": "tail /var/log/rulekeeper"`:                          false,
		`"command": "/src/rulekeeper/notify.sh"`:                         false,
		`"command": "/bin/not-rulekeeper", "args": ["hook"]`:             false,
	} {
		text := fmt.Sprintf(`{"hooks": {"Stop": [{"hooks": [{"type": "command", %s}]}]}}`, handler)
		if got := len(mustParse(t, text).Entries()) == 1; got != ours {
			t.Errorf("%s: ours is %v", handler, got)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  // mine\n}":                        "settings.json:2: invalid character '/'",
		fsys.BOM + "{\r\n\"a\": 1,\r\n}\r\n":     "settings.json:3: invalid character '}'",
		"{\n\"a\": [\n":                          "settings.json:2: unexpected end",
		"\n[]":                                   "settings.json:2: settings must be a JSON object",
		"{\n\"hooks\": []}":                      `settings.json:2: "hooks" must be an object`,
		"{\"hooks\": {\n\n\"PostToolUse\": {}}}": `settings.json:3: "PostToolUse" must be a list`,
		"\xff\xfe{\x00}\x00\n":                   "save it as UTF-8",
		"\xfe\xff\x00{\x00}":                     "save it as UTF-8",
		strings.Repeat("[", 100_000):             "exceeded max depth",
	} {
		file, err := parse("settings.json", "", []byte(text))
		if err == nil {
			err = file.Install(Handler{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}
