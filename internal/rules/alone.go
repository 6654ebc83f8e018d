package rules

// StandsAlone reports whether the file is a rule that decides for no other file whether it loads, short of an
// AGENTS.md with the same text. It loads as it does until it or the settings change, or something else leads to it.
func (f *File) StandsAlone() bool {
	plain := f.Kind == Rule && f.ImportedBy == nil && f.Name == f.Path
	return plain && len(f.Imports) == 0 && !isRuleNamedClaude(f)
}
