package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/tokens"
)

// TestTheHookPageShowsARealConversation looks for each marked block of the page in what the model or the user saw.
func TestTheHookPageShowsARealConversation(t *testing.T) {
	page := fileText(t, cases.Checkout(t), "docs", "triggers.md") + fileText(t, cases.Checkout(t), "docs", "hooks.md")
	blocks := func(kind string) []string {
		var texts []string
		for _, found := range regexp.MustCompile("(?s)```"+kind+"\n(.*?)\n```").FindAllStringSubmatch(page, -1) {
			texts = append(texts, found[1])
		}
		if len(texts) == 0 {
			t.Fatalf("the page has no block of the kind %q", kind)
		}
		return texts
	}
	box := hosttest.New(t, map[string]string{
		".claude/rules/git.md": blocks("markdown")[0] + "\n",
		".claude/rules/api.md": scopedRule("api/**", "# Handlers\n\nValidate every input."),
		"api/users.py":         "old\n",
	})
	box.Rulekeeper("install")
	commit := hosttest.Bash("git commit -q --allow-empty -m 'Add orders'")
	result := box.Run(hosttest.Current, hosttest.Script{Turns: each(
		commit, commit,
		hosttest.Bash("sed -i s/old/new/ api/users.py"),
		hosttest.Write(box.Path(".claude/rules/ui.md"), unquotedRule),
	)})
	seen := map[string]string{"model": last(result.Main), "user": strings.Join(result.SystemMessages(), "\n")}
	for _, line := range result.Stream {
		seen["user"] += "\n" + line.Get("message.content.#(is_error==true).content").Str
	}
	for reader, text := range seen {
		for _, block := range blocks("text " + reader) {
			if !strings.Contains(text, block) {
				t.Errorf("the %s did not see:\n%s\n\nThe text ends:\n%s", reader, block, text[max(len(text)-2500, 0):])
			}
		}
	}
	if commits := box.Output(box.Command("git", "rev-list", "--count", "HEAD")); commits != "1\n" {
		t.Errorf("two tries made %s commits", commits)
	}
	_, rule, _ := strings.Cut(blocks("markdown")[0], "\n---\n")
	_, hold, _ := strings.Cut(result.Main[1].New, "PreToolUse")
	hold, _, _ = strings.Cut("PreToolUse"+hold, rule)
	if price := fmt.Sprintf("%d tokens besides the rule", tokens.Tokenizer(0).Count(hold)); !strings.Contains(page,
		price) {
		t.Errorf("the page should say %q, for:\n%s", price, hold)
	}
}
