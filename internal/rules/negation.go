package rules

import (
	"path"
	"slices"
	"strings"
)

// maxProbed is how many patterns a scope may have for its negations to be tried out, which takes cubic time.
const maxProbed = 48

// negationTroubles tries each negation on paths that it should take out of the scope.
func (e *exam) negationTroubles() []trouble {
	patterns := e.scope.Patterns
	if !slices.ContainsFunc(patterns, func(p Pattern) bool { return !p.Negated }) {
		return []trouble{e.patternTrouble(Never, e.scope.Written[0], "excludes files, but no pattern includes any", `Put a pattern such as "**/*.ts" before it.`)}
	}
	var troubles []trouble
	for i, written := range e.scope.Written {
		if written[0] != '!' || len(written) == 1 || len(patterns) > maxProbed {
			continue
		}
		others, excluded := NewScope(slices.Delete(slices.Clone(e.scope.Written), i, i+1)...), NewScope(written[1:])
		probes := slices.DeleteFunc(e.probes(excluded), func(probe string) bool { return !others.has(probe) || !excluded.has(probe) })
		if len(probes) > 0 && !slices.ContainsFunc(probes, func(probe string) bool { return !e.scope.has(probe) }) {
			troubles = append(troubles, e.patternTrouble(Idle, written, "does not exclude a file such as "+cite(probes[0]),
				`A negation works only after the patterns that it narrows, and if both name files rather than folders, as in "src/**/*.ts", "!src/gen/**/*".`))
		}
	}
	return troubles
}

func (s Scope) has(path string) bool {
	_, ok := s.Match(path)
	return ok
}

// probes makes up paths from the folders and names of a negation and of each other pattern.
func (e *exam) probes(excluded Scope) []string {
	var probes []string
	for _, negation := range excluded.Patterns {
		out := sample(negation.Line)
		for _, pattern := range e.scope.Patterns {
			if pattern.Negated {
				continue
			}
			in := sample(pattern.Line)
			if !hasExtension(out) {
				probes = append(probes, path.Join(out, path.Base(in)), path.Join(out, in))
			}
			if !hasExtension(in) {
				probes = append(probes, path.Join(in, out), path.Join(in, path.Base(out)))
			}
			probes = append(probes, path.Join(path.Dir(in), out))
		}
		if hasExtension(out) {
			probes = append([]string{out}, probes...)
		}
	}
	return probes
}

func sample(glob string) string {
	return strings.Trim(strings.NewReplacer("**/", "", "**", "x", "*", "x", "?", "x", `\`, "").Replace(glob), "/")
}
