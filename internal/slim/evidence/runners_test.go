package evidence

import (
	"slices"
	"testing"
)

func TestThrough(t *testing.T) {
	const (
		makefile = "DB := x\r\nwipe: ## not reset\r\n\tnpx prisma migrate reset\r\nfresh: build wipe\r\n" +
			"again:\r\n\t$(MAKE) fresh\r\nbuild: # wipe\r\n\trm -rf out\r\n"
		manifest = `{"scripts": {"db:reset": "npx prisma migrate reset", "setup": "npm run db:reset", "dev": "vite"}}`
	)
	got := Through(Recipes(makefile, manifest), []string{"Bash(npx prisma *)", "Bash(rm *)", "Agent"})
	want := []string{
		"Bash(make wipe *)", "Bash(* run db:reset *)", "Bash(*npm db:reset *)", "Bash(make fresh *)",
		"Bash(* run setup *)", "Bash(*npm setup *)", "Bash(make again *)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAScriptBehindCIMayRunTheTests(t *testing.T) {
	recipes := Recipes("ci-local:\n\t./run.sh\nicons:\n\t./draw.sh\n", "")
	if got := Through(recipes, []string{"Bash(go test *)"}); !slices.Equal(got, []string{"Bash(make ci-local *)"}) {
		t.Errorf("got %q", got)
	}
	if got := Through(recipes, []string{"Bash(npm publish *)"}); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}
