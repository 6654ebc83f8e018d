package config

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/display"
)

type mistake struct {
	text    string
	line    int
	message string
}

func (m mistake) load(t *testing.T, prefix string) Config {
	t.Helper()
	config, problems := load(checkIDs, write(t, prefix+m.text))
	line := m.line + strings.Count(prefix, "\n")
	if len(problems) != 1 || problems[0].Line != line || !strings.Contains(problems[0].Message, m.message) {
		t.Errorf("%.80q: got %v, want one problem on line %d with %q", m.text, problems, line, m.message)
	}
	return config
}

func TestBadSettingIsNamedAndTheRestKept(t *testing.T) {
	want := Default()
	want.Gate = GateStrict
	for _, m := range []mistake{
		{"budgets: {}", 1, `Did you mean "budget"?`},
		{"budget:\n  strat: 1", 2, `Did you mean "start"?`},
		{"start: 1", 1, "At this level are: budget, checks"},
		{"budget.start: 1", 1, "At this level are: budget"},
		{"budget:\n  tokenizer: old", 2, "At this level are: file, map"},
		{"budget:\n\u00a0\u00a0start: 1", 2, `"\u00a0\u00a0start"`},
		{"budget: 40k", 1, "key: value"},
		{"budget: {start:1}", 1, `unknown key "start:1"`},
		{"budget: {start: }", 1, "no value"},
		{"budget: {start: [1]}", 1, "single value"},
		{"budget: {<<: {start: 1}}", 1, `unknown key "<<"`},
		{"budget: {overrides: [{path: a.md}]}", 1, "tokens or lines"},
		{"Gate: off", 1, "already set on line 1"},
		{"checks: {stale-path: false}", 1, "takes one of: off"},
		{"tokenizer: olde", 1, `did you mean "old"?`},
		{"checks: {stale-paths: off}", 1, `Did you mean "stale-path"?`},
		{"checks: {stale-path: warn}", 1, `did you mean "warning"?`},
		{"decisions: docs/../../x.md", 1, "outside the project"},
		{`decisions: ..\x.md`, 1, "outside the project"},
		{"decisions: /etc/x.md", 1, "outside the project"},
		{"decisions: ~/x.md", 1, "outside the project"},
		{`decisions: C:\x.md`, 1, "outside the project"},
		{"decisions: .", 1, "not a file"},
		{"decisions: “docs/x.md”", 1, "curly quotes"},
		{"decisions: !docs x.md", 1, "tag"},
		{"guards:\n  topic:\n    - rule: a.md", 3, "needs rule and keywords"},
		{"guards:\n  topic:\n    - rule: a.md\n      keywords: a, b", 4, "brackets"},
		{"guards: {topic: [{rule: a.md, keywords: []}]}", 1, "at least one"},
		{"guards: {topic: [{rule: a.md, keyword: [a]}]}", 1, `Did you mean "keywords"?`},
		{"guards: {inventory: [{document: ../a.md, files: a}]}", 1, "outside the project"},
		{"guards: {source-lines: [{limit: 1, files: '{a,../b}/*'}]}", 1, "outside the project"},
		{"guards: {source-lines: [{limit: 1, files: '{a,/b}/*'}]}", 1, "outside the project"},
		{"guards: {source-lines: [{limit: 1, files: 'src/[a'}]}", 1, "not a valid glob"},
		{`guards: {source-lines: [{limit: 1, files: 'src\*.ts'}]}`, 1, "between folders"},
		{"guards: {source-lines: [{limit: 1, files: '!src/**'}]}", 1, "negated"},
		{"guards: {source-lines: [{limit: 1, files: 'a/**, b/**'}]}", 1, "one glob"},
		{"guards: {source-lines: [{limit: 1, files: '" + strings.Repeat("{,}", 80) + "'}]}", 1, "1000 alternatives"},
	} {
		if diff := cmp.Diff(want, m.load(t, "gate: strict\n")); diff != "" {
			t.Errorf("%q:\n%s", m.text, diff)
		}
	}
}

func TestUnparsableFileLeavesTheGateNotifying(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 18; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for _, m := range []mistake{
		{"budget:\n  start: 1\n  file: 2\n map: 3\ngate: hold\n", 4, "expected key"},
		{"budget:\n\tstart: 1\n", 2, "Indent with spaces"},
		{"\xff\xfea\x00:\x00\n\x00\t\x00b\x00\n\x00c\x00", 2, "cannot start any token"},
		{"budget: {start: 1\ngate: hold\nchecks:\n", 1, "expected ',' or '}'"},
		{"gate: hold\ndecisions: \"a.md\nchecks:\n", 2, "end of stream"},
		{"gate: hold\ndecisions: **/a.md\nchecks:\n", 2, "put globs in quotes"},
		{"gate: hold\ndecisions: *md\nchecks:\n", 2, "unknown anchor"},
		{"gate: hold\ndecisions: \"docs\\why.md\"\n", 2, "unknown escape"},
		{"gate: hold\n# caf\xe9 noir\nchecks:\n", 2, "UTF-8"},
		{"gate:\u00a0off\n", 1, "space after the colon"},
		{"gate: hold\n---\ngate: off\n", 2, "second YAML document"},
		{"budget:\n  start:\u00a01\n  file: 2\n", 3, "non-breaking space"},
		{"gate:off\n", 1, "space after the colon"},
		{bomb, 1, "aliases expanded"},
		{"budget: &a {overrides: *a}", 1, "aliases expanded"},
		{strings.Repeat("#", maxFileSize+1), 1, "larger than 131072 bytes"},
	} {
		if gate := m.load(t, "").Gate; gate != GateNotify {
			t.Errorf("%.80q: the gate is %s", m.text, gateNames[gate])
		}
	}

	broken := write(t, "[")
	for mode, want := range map[string]Gate{"off": GateOff, "strict": GateNotify} {
		other := write(t, "gate: "+mode)
		for _, paths := range [][]string{{other, broken}, {broken, other}} {
			if config, _ := load(nil, paths...); config.Gate != want {
				t.Errorf("beside gate: %s the gate is %s", mode, gateNames[config.Gate])
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	for _, layout := range []string{"budget:\n  start: %s\n  file: 7", "budget: {start: %s, file: 7}"} {
		want := Default()
		want.Budget.File = 7
		for text, n := range map[string]int{
			"41000": 41_000, "41k": 41_000, "41K": 41_000, "1.5k": 1500, "0.25k": 250, "41,000": 41_000, "41_000": 41_000,
			`"41,000"`: 41_000, "1,000,000": 1_000_000, "1M": 1_000_000,
		} {
			want.Budget.Start = n
			wantConfig(t, want, write(t, fmt.Sprintf(layout, text)))
		}
		for message, texts := range map[string][]string{
			"ambiguous":    {"40.000", "1,5k", "1,500k", "1.500k", "40,00", "4000,000", "040000", "0,500"},
			"above zero":   {"0", "-5", "-40k", "0k"},
			"not a number": {"lots", "4e4", "0x100", "40kb", "k", "true", ".inf", "20%", "1.000.000", "41 000"},
			"whole number": {"1.5"},
			"over the":     {"99999999999999999999", "5000M"},
		} {
			for _, text := range texts {
				m := mistake{fmt.Sprintf(layout, text), 1 + strings.Count(layout, "\n")/2, message}
				if budget := m.load(t, "").Budget; budget.Start != Default().Budget.Start || budget.File != 7 {
					t.Errorf("%s gave %+v", text, budget)
				}
			}
		}
	}
}

func TestAnyNumberAsWePrintItReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		want := 1 + random.IntN(maxNumber>>random.IntN(29))
		got, err := Number(display.Number(want))
		if got != want || err != nil {
			t.Fatalf("%d came back as %d, %v", want, got, err)
		}
	}
}

func TestDamagedFilesGiveShortSafeMessagesAndUsableBudgets(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	damage := append(strings.Split("\n\t:,-[]{}*&!?|>#'\"\\\x1b\xff", ""),
		"", "---\n", `"\e[2J"`, strings.Repeat("secret", 100))
	for range 500 {
		text := everything
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text) - 3)
			text = text[:at] + damage[random.IntN(len(damage))] + text[at+random.IntN(3):]
		}
		config, problems := load(checkIDs, write(t, text))
		if b := config.Budget; min(b.Start, b.File, b.Skill, b.Map) < 1 {
			t.Fatalf("%q gave %+v", text, b)
		}
		for _, p := range problems {
			inFile := p.Line >= 1 && p.Line <= 1+strings.Count(text, "\n")
			if !inFile || len(p.Message) > 220 || strings.ContainsFunc(p.Message, unicode.IsControl) {
				t.Fatalf("%q gave %v", text, p)
			}
		}
	}
}
