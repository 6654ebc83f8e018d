package headers

import (
	"path"
	"slices"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/rules/pattern"
)

// maxProbed is how many patterns a scope may have for its negations to be tried out, which takes cubic time.
const maxProbed = 48

// idleNegations tries each negation on paths that it should take out of the scope.
func (l *linter) idleNegations() []diag.Finding {
	if !slices.ContainsFunc(l.scope.Patterns, func(p pattern.Pattern) bool { return !p.Negated }) {
		remedy := `Put a pattern such as "**/*.ts" before it.`
		return []diag.Finding{l.patternFault(l.scope.Written[0], "excludes files, but no pattern includes any", remedy)}
	}
	var findings []diag.Finding
	for i, written := range l.scope.Written {
		if written[0] != '!' || len(written) == 1 || len(l.scope.Patterns) > maxProbed {
			continue
		}
		others := pattern.NewScope(slices.Delete(slices.Clone(l.scope.Written), i, i+1)...)
		excluded := pattern.NewScope(written[1:])
		probes := slices.DeleteFunc(l.probes(excluded), func(probe string) bool {
			return !others.Has(probe) || !excluded.Has(probe)
		})
		if len(probes) > 0 && !slices.ContainsFunc(probes, func(probe string) bool { return !l.scope.Has(probe) }) {
			cause := shorten(written) + " does not exclude a file such as " + shorten(probes[0])
			remedy := "A negation works only after the patterns that it narrows, and if both name files rather than " +
				`folders, as in "src/**/*.ts", "!src/gen/**/*".`
			findings = append(findings, l.noEffect(l.itemOf(written).start, written, cause, remedy)...)
		}
	}
	return findings
}

// probes makes up paths from the folders and names of a negation and of each other pattern.
func (l *linter) probes(excluded pattern.Scope) []string {
	var probes []string
	for _, negation := range excluded.Patterns {
		out := pattern.Sample(negation.Line)
		for _, other := range l.scope.Patterns {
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
