package rules

import (
	"path/filepath"
	"strings"

	"rulekeeper/internal/fsys"
)

const (
	claudeFolder = fsys.Separator + ".claude" + fsys.Separator
	rulesFolder  = claudeFolder + "rules" + fsys.Separator
)

// MainNames are the files that the host looks for in any folder.
var MainNames = []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"}

// File is an instruction file and the way it loads.
type File struct {
	*Document
	Path string // with links resolved; this identifies the file
	Name string // as the host came upon it
	origin
	ImportedBy *File

	AtStart bool
	// Scoped is set when the host heeds the file's patterns. A file that is neither scoped nor loaded at start is
	// nested: it loads for every file beneath Base.
	Scoped bool
}

// origin is what a file hands on to the files it imports.
type origin struct {
	Kind  Kind // of the file itself or, for an import, of the first file in its chain
	Owner Owner
	Base  string // the folder that the patterns are relative to
}

func (k Kind) of(owner Owner, base string) origin { return origin{Kind: k, Owner: owner, Base: base} }

// Kind says why the host looks for a file.
type Kind uint8

// The kinds of File.
const (
	ClaudeMD Kind = iota
	LocalMD
	AgentsMD
	Rule
	Memory
)

// Owner says whose file it is.
type Owner uint8

// The owners of a File. Team covers the launch folder, its ancestors and the folders beneath it.
const (
	Team Owner = iota
	User
	Managed
)

// Skip is a file that the host does not load.
type Skip struct {
	Path   string // as the host came upon it
	Reason Reason
	By     string // the setting by which it is Excluded
	Kind   Kind
	// From and Import are set when the file was named by an import.
	From   *File
	Import Import
}

// Reason says why a file is skipped.
type Reason uint8

// The reasons for a Skip. NotFound is a broken link, or an import of something that is not a file.
const (
	NotFound Reason = iota
	WrongExtension
	Outside
	TooLarge
	TooDeep
	Unreadable
	Excluded
)

// IsRule reports whether the host found the file in a rule folder or heeds its patterns.
func (f *File) IsRule() bool {
	return f.Kind == Rule && (f.ImportedBy == nil || f.Scoped || strings.Contains(f.Name, rulesFolder))
}

// MayTurnAgentsOff reports whether the file is of a kind that keeps an AGENTS.md from loading. AgentsOffBy tells if so.
func (f *File) MayTurnAgentsOff() bool { return f.Owner == Team && f.isNamedClaude() }

func (f *File) isNamedClaude() bool {
	_, name := fsys.Split(f.Name)
	return name == "CLAUDE.md" || name == "CLAUDE.local.md"
}

// LoadsOnlyForRead reports whether the host looks for the file after the Read tool alone, as for a nested AGENTS.md.
func (f *File) LoadsOnlyForRead() bool { return f.Kind == AgentsMD }

// StandsAlone reports whether the file is a rule that decides for no other file whether it loads, short of an
// AGENTS.md with the same text. It loads as it does until it or the settings change, or something else leads to it.
func (f *File) StandsAlone() bool {
	plain := f.Kind == Rule && f.ImportedBy == nil && f.Name == f.Path
	return plain && len(f.Imports) == 0 && !isRuleNamedClaude(f)
}

// Why says in a few words why a file loads at start.
func (p *Project) Why(file *File) string {
	switch {
	case file.ImportedBy != nil:
		return "@ in " + filepath.Base(file.ImportedBy.Name)
	case !strings.EqualFold(filepath.Base(file.Name), filepath.Base(file.Path)):
		return "linked as " + filepath.Base(file.Name)
	case file.Kind == Memory:
		return "auto memory"
	case file.Owner == Managed:
		return "managed policy"
	case file.Kind == Rule && len(file.Written) > 0:
		return "its paths: match all"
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
	case file.Kind == AgentsMD && p.claude == nil:
		return "no CLAUDE.md here"
	}
	return "project instructions"
}
