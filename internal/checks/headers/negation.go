package headers

import (
	"path"
	"slices"

	"rulekeeper/internal/rules/pattern"
)

// maxProbed is how many patterns a scope may have for its negations to be tried out, which takes cubic time.
const maxProbed = 48

// negationTroubles tries each negation on paths that it should take out of the scope.
func (e *exam) negationTroubles() []trouble {
	patterns := e.scope.Patterns
	if !slices.ContainsFunc(patterns, func(p pattern.Pattern) bool { return !p.Negated }) {
		return []trouble{e.patternTrouble(Never, e.scope.Written[0], "excludes files, but no pattern includes any", `Put a pattern such as "**/*.ts" before it.`)}
	}
	var troubles []trouble
	for i, written := range e.scope.Written {
		if written[0] != '!' || len(written) == 1 || len(patterns) > maxProbed {
			continue
		}
		others, excluded := pattern.NewScope(slices.Delete(slices.Clone(e.scope.Written), i, i+1)...), pattern.NewScope(written[1:])
		probes := slices.DeleteFunc(e.probes(excluded), func(probe string) bool { return !others.Has(probe) || !excluded.Has(probe) })
		if len(probes) > 0 && !slices.ContainsFunc(probes, func(probe string) bool { return !e.scope.Has(probe) }) {
			troubles = append(troubles, e.patternTrouble(Idle, written, "does not exclude a file such as "+cite(probes[0]),
				`A negation works only after the patterns that it narrows, and if both name files rather than folders, as in "src/**/*.ts", "!src/gen/**/*".`))
		}
	}
	return troubles
}

// probes makes up paths from the folders and names of a negation and of each other pattern.
func (e *exam) probes(excluded pattern.Scope) []string {
	var probes []string
	for _, negation := range excluded.Patterns {
		out := pattern.Sample(negation.Line)
		for _, other := range e.scope.Patterns {
			if other.Negated {
				continue
			}
			in := pattern.Sample(other.Line)
			if !pattern.HasExtension(out) {
				probes = append(probes, path.Join(out, path.Base(in)), path.Join(out, in))
			}
			if !pattern.HasExtension(in) {
				probes = append(probes, path.Join(in, out), path.Join(in, path.Base(out)))
			}
			probes = append(probes, path.Join(path.Dir(in), out))
		}
		if pattern.HasExtension(out) {
			probes = append([]string{out}, probes...)
		}
	}
	return probes
}
