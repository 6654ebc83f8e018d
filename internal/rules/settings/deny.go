package settings

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules/pattern"
)

// denial is a Read rule of permissions.deny. The host loads no instructions of a project that one matches.
type denial struct {
	base  string
	scope pattern.Scope
}

func (s *Settings) readDenials() []denial {
	var denials []denial
	for _, file := range s.Files {
		for _, rule := range file.denied {
			glob, isRead := strings.CutPrefix(rule.Str, "Read(")
			glob, closed := strings.CutSuffix(glob, ")")
			if !isRead || !closed || glob == "" {
				continue
			}
			base := s.sources.Launch
			switch {
			case strings.HasPrefix(glob, "//"):
				base = fsys.Ancestors(base)[0]
				glob = glob[1:]
			case strings.HasPrefix(glob, "~/"):
				base = cmp.Or(s.sources.Home, "~")
				glob = glob[1:]
			case strings.HasPrefix(glob, "/") && file.Scope != Project && file.Scope != Local:
				base = filepath.Dir(file.Path)
			}
			denials = append(denials, denial{base: base, scope: pattern.NewLine(strings.TrimPrefix(glob, "./"))})
		}
	}
	return denials
}

// Denies reports whether permissions.deny forbids a whole tool, or its use for a subject, as in Agent(reviewer).
func (s *Settings) Denies(tool, subject string) bool {
	return slices.ContainsFunc(s.Files, func(file File) bool {
		return slices.ContainsFunc(file.denied, func(rule gjson.Result) bool {
			rest, ok := strings.CutPrefix(rule.Str, tool)
			return ok && (rest == "" || rest == "(*)" || rest == "("+subject+")")
		})
	})
}

// DeniesReading reports whether permissions.deny forbids reading the file at an absolute path.
func (s *Settings) DeniesReading(path string) bool {
	if s.readOff || len(s.denials) == 0 {
		return s.readOff
	}
	folded := pattern.Fold(path)
	return slices.ContainsFunc(s.denials, func(d denial) bool {
		name, inside := fsys.Within(d.base, path)
		return inside && d.scope.MayMatch(folded) && d.scope.Has(name)
	})
}
