package evidence

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/makefile"
	"rulekeeper/internal/phrase"
)

// Recipe is a make target or a package script.
type Recipe struct {
	call     string // as another recipe calls it
	text     string
	triggers []string
}

// Recipes returns those of a Makefile and of a package.json.
func Recipes(rules, manifest string) []Recipe {
	var recipes []Recipe
	for _, rule := range makefile.Parse(rules).Rules {
		text := strings.ReplaceAll(rule.Commands, "$(MAKE)", "make")
		for _, need := range rule.Needs {
			text += "\nmake " + need
		}
		for _, target := range slices.DeleteFunc(rule.Targets, func(name string) bool { return !isPlainWord(name) }) {
			call := "make " + target
			recipes = append(recipes, Recipe{call: call, text: text, triggers: Bash(call)})
		}
	}
	for name, script := range gjson.Get(manifest, "scripts").ForEach {
		if isPlainWord(name.Str) {
			triggers := Bash("* run "+name.Str, "*npm "+name.Str)
			recipes = append(recipes, Recipe{call: "run " + name.Str, text: script.Str, triggers: triggers})
		}
	}
	return recipes
}

// Through returns the triggers for the recipes that make one of some calls, themselves or by way of others.
func Through(recipes []Recipe, triggers []string) []string {
	var calls, found []string
	for _, trigger := range triggers {
		// A program alone, such as rm, is in recipes for all kinds of reasons.
		if call := CommandOf(trigger); strings.Contains(call, " ") {
			calls = append(calls, call)
		}
	}
	for i := 0; i < len(calls); i++ {
		for _, recipe := range recipes {
			if recipe.mayMake(calls[i]) && !slices.Contains(calls, recipe.call) {
				calls = append(calls, recipe.call)
				found = append(found, recipe.triggers...)
			}
		}
	}
	return found
}

// mayMake reports whether a recipe makes a call. A script behind a name such as ci is taken to make all everyday ones.
func (r Recipe) mayMake(call string) bool {
	runsAll := strings.Contains(r.text, ".sh") && phrase.List("ci,check,verify,test*").In(r.call)
	return phrase.Index(r.text, call) >= 0 || runsAll && Command{Line: call}.IsEveryday()
}

// Dependencies returns the areas of the project's manifests, and the triggers for the commands that add to them.
func (r *Repository) Dependencies() (areas []Area, triggers []string) {
	for _, manager := range []string{
		"package.json,npm install,pnpm add,yarn add,bun add", "pyproject.toml,uv add,poetry add,pip install",
		"requirements.txt,pip install", "Cargo.toml,cargo add", "go.mod,go get", "composer.json,composer require",
		"Gemfile,bundle add", "*.csproj,dotnet add", "pom.xml", "build.gradle", "build.gradle.kts", "CMakeLists.txt",
	} {
		fields := strings.Split(manager, ",")
		if len(r.locate(fields[0])) == 0 {
			continue
		}
		areas = append(areas, Area{Folder: ".", Name: fields[0]})
		triggers = append(triggers, Bash(fields[1:]...)...)
	}
	return areas, triggers
}

// Runners returns the triggers for the commands that act on the files of some areas, which nobody need read first.
func Runners(areas []Area) []string {
	if slices.ContainsFunc(areas, func(area Area) bool { return strings.HasPrefix(area.Name, "docker-compose") }) {
		return Bash("docker compose")
	}
	return nil
}
