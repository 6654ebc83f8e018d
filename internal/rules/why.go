package rules

import "path/filepath"

// Why says in a few words why a file loads at start.
func (p *Project) Why(file *File) string {
	switch {
	case file.ImportedBy != nil:
		return "@ in " + filepath.Base(file.ImportedBy.Name)
	case filepath.Base(file.Name) != filepath.Base(file.Path):
		return "linked as " + filepath.Base(file.Name)
	case file.Kind == Memory:
		return "auto memory"
	case file.Owner == Managed:
		return "managed policy"
	case file.Kind == Rule && file.Owner == User:
		return "your rule, no paths:"
	case file.Kind == Rule:
		return "rule without paths:"
	case file.Owner == User:
		return "yours, everywhere"
	case file.Kind == LocalMD:
		return "yours, this project"
	case file.Base != p.Launch:
		return "in a parent folder"
	case file.Kind == AgentsMD:
		return "no CLAUDE.md here"
	}
	return "project instructions"
}
