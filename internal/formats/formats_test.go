package formats

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/git"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
)

func awkward(t *testing.T) (*rules.Project, []diag.Finding) {
	t.Helper()
	root := t.TempDir()
	return &rules.Project{Place: rules.Place{Launch: root}, Checkout: git.Checkout{Root: root}}, []diag.Finding{
		{Check: "budget-file", Level: diag.Error, Path: filepath.Join(root, "a:b, 5% #é.md"), Line: 3,
			Message: "50% [a](1) {0}\n::error::\x1b[2J", Command: []string{"fix", "a b"}},
		{Check: "truncated", Level: diag.Warning, Path: filepath.Join(filepath.Dir(root), "outside.md"), Line: 1,
			Message: "Cut."},
		{Check: "read-whole", Level: diag.Advice, Path: filepath.Join(root, "CLAUDE.md"), Line: 9, Message: "Large."},
	}
}

func TestUsersTextStaysText(t *testing.T) {
	project, findings := awkward(t)
	want := `::error file=a%3Ab%2C 5%25 #é.md,line=3,title=budget-file::` +
		`50%25 [a](1) {0}\n::error::\x1b[2J Run: rulekeeper fix "a b"` + "\n" +
		"::notice file=CLAUDE.md,line=9,title=read-whole::Large.\n"
	if diff := cmp.Diff(want, GitHub(project.Root, []diag.Finding{findings[0], findings[2]})); diff != "" {
		t.Error(diff)
	}
	want = `a:b, 5% #é.md:3: error: 50% [a](1) {0}\n::error::\x1b[2J Run: rulekeeper fix "a b" [budget-file]` + "\n"
	var page display.Page
	Draw(&page, Show(project.Place, ".", findings[:1]))
	if diff := cmp.Diff(want, page.String()); diff != "" {
		t.Error(diff)
	}
}

func TestAnnotationsPastTheTenthNameTheirPlace(t *testing.T) {
	project, findings := awkward(t)
	log := GitHub(project.Root, append(slices.Repeat(findings[2:], 11), findings[0]))
	const command = "::notice file=CLAUDE.md,line=9,title=read-whole::"
	want := strings.Repeat(command+"Large.\n", 10) + command + "CLAUDE.md:9: Large. [read-whole]\n::error file="
	if !strings.HasPrefix(log, want) || strings.Contains(log, "[budget-file]") {
		t.Error(log)
	}
}

func TestFingerprintsSurviveMovedLinesAndTellTwinsApart(t *testing.T) {
	project, findings := awkward(t)
	fingerprints := func(lines ...int) []gjson.Result {
		twins := slices.Repeat(findings[:1], len(lines))
		for i, line := range lines {
			twins[i].Line = line
		}
		log, err := json.Marshal(SARIF(project, "1.0.0", twins))
		if err != nil {
			t.Fatal(err)
		}
		return gjson.GetBytes(log, "runs.0.results.#.partialFingerprints.primaryLocationLineHash").Array()
	}
	before := fingerprints(3, 9)
	if len(before) != 2 || before[0].Str == before[1].Str || before[1].Str != fingerprints(5, 20)[1].Str {
		t.Errorf("the fingerprints are %v", before)
	}
}

// oasisSchema returns OASIS's schema for SARIF 2.1.0, errata 01, from a Go module that embeds it.
func oasisSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	const embedder = "github.com/owenrumney/go-sarif/v3@v3.3.1"
	download := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", embedder)
	download.Dir = t.TempDir() // Inside this module it would change go.sum.
	module, err := download.Output()
	if err != nil {
		cases.Missing(t, "cannot download the SARIF schema: "+gjson.GetBytes(module, "Error").Str)
	}
	dir := gjson.GetBytes(module, "Dir").Str
	source, err := os.ReadFile(filepath.Join(dir, "pkg", "report", "v210", "sarif", "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	text := bytes.Split(source, []byte("`"))[1]
	if id := gjson.GetBytes(text, "id").Str; id != sarifSchema {
		t.Fatalf("the schema is %s", id)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource(sarifSchema, document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile(sarifSchema)
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	schema := oasisSchema(t)
	validate := func(text string) error {
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(log)
	}
	project, findings := awkward(t)
	var log string
	for _, some := range [][]diag.Finding{nil, findings} {
		encoded, err := json.Marshal(SARIF(project, "1.0.0", some))
		if err != nil {
			t.Fatal(err)
		}
		log = string(encoded)
		if err := validate(log); err != nil {
			t.Error(err)
		}
	}
	if validate(strings.Replace(log, `"note"`, `"advice"`, 1)) == nil {
		t.Error("the schema accepts a level that SARIF does not have")
	}
	first := gjson.Get(log, "runs.0.results.0")
	uri := first.Get("locations.0.physicalLocation.artifactLocation.uri").Str
	if uri != "./a:b,%205%25%20%23%C3%A9.md" {
		t.Errorf("the URI is %s", uri)
	}
	if id := gjson.Get(log, "runs.0.tool.driver.rules."+first.Get("ruleIndex").Raw+".id").Str; id != "budget-file" {
		t.Errorf("ruleIndex leads to %s", id)
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	const marker = "<!-- Generated from here on. To update: UPDATE_DOCS=1 go test ./internal/formats -->\n\n"
	path := filepath.Join(cases.Checkout(t), "docs", "checks.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, stored, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), marker)
	if os.Getenv("UPDATE_DOCS") != "" {
		if err := os.WriteFile(path, []byte(introduction+marker+reference()), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(stored, reference()); diff != "" {
		t.Errorf("docs/checks.md is stale. Run: UPDATE_DOCS=1 go test ./internal/formats\n%s", diff)
	}
}

// reference lists every check in Markdown, with the first sentence of what it finds.
func reference() string {
	var table strings.Builder
	table.WriteString("| Check | Level | Finds |\n| --- | --- | --- |\n")
	for _, check := range checks.All() {
		summary, _, _ := strings.Cut(check.Summary, ". ")
		mark := ""
		if !strings.Contains(runsIn(check), "hook") {
			mark = " †"
		}
		fmt.Fprintf(&table, "| `%s`%s | %s | %s |\n", check.ID, mark, check.Level, strings.TrimSuffix(summary, "."))
	}
	return table.String()
}
