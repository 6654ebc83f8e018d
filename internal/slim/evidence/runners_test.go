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
