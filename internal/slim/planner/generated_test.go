package planner

import "testing"

func TestAGeneratorsTextStays(t *testing.T) {
	between := func(opening, closing string) files {
		return files{"CLAUDE.md": top + opening + "\n\n## Letters (`src/mail/`)\n\nKEY\n" + story(30) + closing}
	}
	all := map[string]placing{}
	for opening, closing := range map[string]string{
		"<!-- BEGIN GENERATED: do not edit -->":          "<!-- END -->",
		"<!-- AUTO-GENERATED: start -->":                 "<!-- END GENERATED -->",
		"<!-- BEGIN_TF_DOCS -->":                         "<!-- END_TF_DOCS -->",
		"<!-- BEGIN front-end (`tool stop` ends it) -->": "<!-- END front-end -->",
		"<!-- quick-start:begin -->":                     "<!-- quick-start:end -->",
		"<!-- BEGIN GENERATED: routes -->":               "<!-- END: routes -->",
		"<!-- BEGIN tool -->":                            "<!-- end managed block -->",
		"<!-- tool:start (up to tool:end) -->":           "<!-- tool:end -->",
		"<!-- 自動生成ここから -->":                              "<!-- 自動生成ここまで -->",
		"<!-- >>> tool >>> -->":                          "<!-- <<< tool <<< -->",
		"<!-- tool:start -->":                            "<!-- tool:stop -->",
		"<!-- tool:begin\n managed by tool\n-->":         "<!-- tool:end -->",
		"[//]: # (tool:start)":                           "[//]: # (tool:end)",
		"<!-- [[[cog x ]]] -->":                          "<!-- [[[end]]] -->",
		"<!-- 自動生成 ここから -->":                             "<!-- 自動生成 ここまで -->",
		"> This file is generated. Do not edit it.":      "",
	} {
		all[opening] = placing{files: between(opening, closing), want: want{stays: staysGenerated}}
	}
	for opening, closing := range map[string]string{
		"<!-- ask Kim about this -->":                                                "<!-- end of the notes -->",
		"<!-- Quick start -->":                                                       "<!-- Front-end -->",
		"<!-- Note: read at the start -->":                                           "<!-- Note: add at the end -->",
		"Do not edit generated files.":                                               "",
		"Generated code lives in `gen/`. Never edit it.":                             "",
		"This file is a guide. `gen/` is generated from the schema; do not edit it.": "",
	} {
		all[opening] = placing{files: between(opening, closing), want: want{to: ".claude/rules/letters.md"}}
	}
	checkPlaces(t, all)
}

func TestAPackagesFileIsNotPlanned(t *testing.T) {
	for name, planned := range map[string]int{"node_modules/x/AGENTS.md": 1, "vendor/x/A.md": 1, "docs/vendor/A.md": 2} {
		editor := open(t, files{"CLAUDE.md": "@" + name + "\n", name: "Text.\n"})
		if got := len(projectSources(editor, nil)); got != planned {
			t.Errorf("%s: %d files are planned, want %d", name, got, planned)
		}
	}
}
