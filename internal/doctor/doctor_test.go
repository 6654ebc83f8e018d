package doctor

import (
	"strings"
	"testing"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
)

// The policy's folder is fixed for each system, so a test through the binary cannot write it.
func TestAnOrganisationsPolicyOverridesTheProject(t *testing.T) {
	for _, key := range []string{"disableAllHooks", "allowManagedHooksOnly"} {
		place := rules.Place{Launch: t.TempDir(), ConfigDir: t.TempDir(), Managed: t.TempDir()}
		cases.WriteFiles(t, place.Launch, map[string]string{".claude/settings.local.json": `{"` + key + `": false}`})
		cases.WriteFiles(t, place.Managed, map[string]string{"managed-settings.json": `{"` + key + `": true}`})
		problems := strings.Join(Examine(place, ".", nil).Problems, "\n")
		if !strings.Contains(problems, "managed-settings.json sets "+key) {
			t.Errorf("%s: got %q", key, problems)
		}
	}
}
