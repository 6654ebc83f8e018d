package settings

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/jstext"
)

const (
	disableInstructions = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"
	disableAttachments  = "CLAUDE_CODE_DISABLE_ATTACHMENTS"
	disableMemory       = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
)

// Env returns a variable as the host has it: the env key of the settings wins over its environment.
func (s *Settings) Env(name string) string {
	if value, _ := s.strongest("env." + name); value.Exists() {
		return value.String()
	}
	if s.sources.Getenv == nil {
		return ""
	}
	return s.sources.Getenv(name)
}

func (s *Settings) isOn(name string, otherwise bool) bool {
	switch strings.ToLower(jstext.Trim(s.Env(name))) {
	case "1", "true", "yes", "on":
		return true
	case "0", "false", "no", "off":
		return false
	}
	return otherwise
}

// InstructionsOff reports whether the host loads no instruction file at all.
func (s *Settings) InstructionsOff() bool { return s.isOn(disableInstructions, false) }

// OnDemandOff reports whether the host loads nothing after the start.
func (s *Settings) OnDemandOff() bool { return s.isOn(disableAttachments, false) }

// MemoryOff reports whether the auto-memory is turned off.
func (s *Settings) MemoryOff() bool {
	enabled, _ := s.strongest("autoMemoryEnabled")
	return s.isOn(disableMemory, enabled.Type == gjson.False)
}

// MemoryFolder returns the folder that the settings name for the auto-memory, as it is written.
func (s *Settings) MemoryFolder() string {
	folder, _ := s.strongest("autoMemoryDirectory")
	return folder.Str
}

// HooksOff returns the key that keeps the host from running a hook registered in a scope, and the file that sets it.
// The key is empty if none does.
func (s *Settings) HooksOff(scope Scope) (File, string) {
	if value, file := s.strongest("disableAllHooks"); value.Type == gjson.True {
		return file, "disableAllHooks"
	}
	value, file := s.strongest("allowManagedHooksOnly")
	if value.Type == gjson.True && file.Scope == Managed && scope != Managed {
		return file, "allowManagedHooksOnly"
	}
	return File{}, ""
}

// OutsideApproved reports whether the user has let this project load files from outside the launch folder.
func (s *Settings) OutsideApproved() bool {
	if s.sources.StateFile == "" {
		return false
	}
	return s.extract("approved:", s.tree.Resolve(s.sources.StateFile), func(whole gjson.Result) string {
		return member(whole, "projects", filepath.ToSlash(s.sources.Main), "hasClaudeMdExternalIncludesApproved").Raw
	}).Bool()
}
