package mentions

import (
	"strings"
	"testing"

	"rulekeeper/internal/markdown"
)

func TestWordingAroundAPath(t *testing.T) {
	for text, want := range map[string]bool{
		"Handlers are registered in `src/api/gone.ts`.":                         false,
		"When you write a new handler, always start from `src/api/gone.ts`.":    false,
		"New endpoints go through `src/api/gone.ts`.":                           false,
		"Never edit `src/api/gone.ts` by hand.":                                 false,
		"For an example, see `src/api/gone.ts`.":                                false,
		"The old client was removed. Use `src/api/gone.ts`.":                    false,
		"- The old client was removed\n- Use `src/api/gone.ts`":                 false,
		"Key files:\n\n- `src/api/gone.ts`":                                     false,
		"Name it after its route, e.g. `src/api/gone.ts`.":                      true,
		"Name it after its route, for example\n`src/api/gone.ts`.":              true,
		"In `src/api/gone.ts`:\n\n```ts\nexport {}\n```":                        true,
		"What needs to be created:\n1. `src/api/gone.ts`":                       true,
		"`src/api/gone.ts` → `new.ts`":                                          true,
		"`src/api/gone.ts` → `parse()`":                                         false,
		"Create `src/api/gone.ts` first.":                                       true,
		"Create a new JSON file in `src/api/gone.ts`.":                          true,
		"Read `src/api/gone.ts` if it exists.":                                  true,
		"`src/api/gone.ts` was removed.":                                        true,
		"Examples:\n\n- one\n- `src/api/gone.ts`":                               true,
		"| Retired | Now |\n| --- | --- |\n| `src/api/gone.ts` | the gateway |": true,
	} {
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			d := markdown.Parse(text, 0)
			found := Paths(d)
			if len(found) != 1 || IsHypothetical(d, found[0].Range) != want {
				t.Errorf("%q: want one path, hypothetical: %v", text, want)
			}
		}
	}
}
