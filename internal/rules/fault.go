package rules

import "rulekeeper/internal/cache"

// Fault is a place where a header does not do what its author meant.
type Fault struct {
	Line int
}

func (f *Fault) fields(c *cache.Codec) { cache.Number(c, &f.Line) }

func diagnose(string, header, Scope) []Fault { return nil }
