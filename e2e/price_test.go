package e2e

import (
	"fmt"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
)

// TestThePriceOfHoldsInATask plays a feature of 15 requests, whose prompt names no path, and checks the docs' figure.
func TestThePriceOfHoldsInATask(t *testing.T) {
	files := map[string]string{"api/users.ts": "old", "api/routes.ts": "old", "ui/App.tsx": "old", "docs/a.md": "a"}
	for name, rule := range map[string]struct {
		scope string
		lines int
	}{
		"docs": {"docs/**", 10}, "db": {"db/**", 15}, "api": {"api/**", 40}, "ui": {"ui/**", 60},
		"tests": {"**/*.test.ts", 110}, "styles": {"**/*.css", 160},
	} {
		line := fmt.Sprintf("- %-77s\n", "Whatever belongs to "+name+" is short, plain and tested before it is committed.")
		files[".claude/rules/"+name+".md"] = scopedRule(rule.scope, strings.Repeat(line, rule.lines))
	}
	box := hooked(t, files)
	box.Commit()
	create := func(name string) hosttest.Call { return hosttest.Write(box.Path(name), "x\n") }
	read := func(name string) hosttest.Call { return hosttest.Read(box.Path(name)) }
	page := hosttest.Bash("cat > docs/orders.md <<'E'\nOrders.\nE")
	// A call that stands twice is held the first time. Only the rule for styles is too long to come with its hold.
	result := box.Run(hosttest.Current, hosttest.Script{Turns: each(
		hosttest.Bash("ls -R"),
		read("api/users.ts"),
		create("db/002_orders.sql"), create("db/002_orders.sql"),
		create("api/orders.ts"),
		hosttest.Edit(box.Path("api/routes.ts"), "old", "new"),
		create("test/orders.test.ts"), create("test/orders.test.ts"),
		hosttest.Bash("echo The tests pass."),
		create("ui/Orders.tsx"), create("ui/Orders.tsx"),
		create("ui/orders.css"), read(".claude/rules/styles.md"), create("ui/orders.css"),
		read("ui/App.tsx"),
		hosttest.Edit(box.Path("ui/App.tsx"), "old", "new"),
		page, page,
		hosttest.Bash("git status --short"),
		hosttest.Bash("git add -A && git commit -qm Orders"),
	)})
	wantCount(t, last(result.Main), holdMark, 5)
	wantCount(t, last(result.Main), "read all of it", 1)
	wantCount(t, last(result.Main), noticeMark, 0)
	wantCount(t, box.Output(box.Command("git", "show", "--shortstat")), "8 files changed", 1)
	docs := strings.Join(strings.Fields(fileText(t, cases.Checkout(t), "docs", "hooks.md")), " ")
	wantCount(t, docs, fmt.Sprintf("takes %d requests in place of 15", len(result.Main)), 1)
}
