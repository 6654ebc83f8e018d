package settings

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/jstext"
)

const (
	disableInstructions = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"
	disableAttachments  = "CLAUDE_CODE_DISABLE_ATTACHMENTS"
	disableMemory       = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
	disableBundled      = "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"
	simpleMode          = "CLAUDE_CODE_SIMPLE"
	safeMode            = "CLAUDE_CODE_SAFE_MODE"
	listingBudget       = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
	cacheHome           = "XDG_CACHE_HOME"

	keptVariables = " env." + disableInstructions + " env." + disableAttachments + " env." + disableMemory +
		" env." + disableBundled + " env." + simpleMode + " env." + safeMode + " env." + listingBudget + " env." + cacheHome

	// The host reads AGENTS.md through a plugin of its own, which has two names.
	agentsPlugin        = "cc-plugin-agents-md@builtin"
	oldAgentsPlugin     = "agents-md@builtin"
	instructionFiles    = "pluginConfigs." + agentsPlugin + ".options.instructionFiles"
	oldInstructionFiles = "pluginConfigs." + oldAgentsPlugin + ".options.instructionFiles"
)

// Switches are the settings that turn whole kinds of things on or off.
type Switches struct {
	AllOffBy          string // the variable that turns instructions, skills, plugins and hooks off, if one does
	InstructionsOffBy string // likewise for the instructions

	OnDemandOff bool // nothing loads after the start
	MemoryOff   bool
	SkillsOff   bool
	BundledOff  bool // the host lists none of its own skills
	ManagedOnly bool // of the start files, only the organisation's and the auto-memory load
	AgentsOff   bool // no AGENTS.md loads
	AgentsToo   bool // an AGENTS.md loads beside a CLAUDE.md as well
}

func (s *Settings) readSwitches() Switches {
	var on Switches
	for _, name := range []string{disableInstructions, safeMode, simpleMode} {
		if s.isOn(name, false) {
			on.InstructionsOffBy = name
		}
	}
	if on.InstructionsOffBy != disableInstructions {
		on.AllOffBy = on.InstructionsOffBy
	}
	_, noSlashCommands := s.option("--disable-slash-commands")
	on.SkillsOff = noSlashCommands || s.Denies("Skill", "")
	on.OnDemandOff = s.isOn(disableAttachments, false)
	on.MemoryOff = s.isOn(disableMemory, s.value("autoMemoryEnabled").Type == gjson.False)
	on.BundledOff = s.isOn(disableBundled, false) || s.value("disableBundledSkills").Bool()

	mode := cmp.Or(s.value(instructionFiles).Str, s.value(oldInstructionFiles).Str)
	enabled := cmp.Or(s.value("enabledPlugins", agentsPlugin).Raw, s.value("enabledPlugins", oldAgentsPlugin).Raw)
	on.ManagedOnly = enabled != "false" && mode == "managed-only"
	on.AgentsToo = enabled != "false" && mode == "claude-md-and-agents-md"
	on.AgentsOff = enabled == "false" || mode == "claude-md" || on.ManagedOnly
	return on
}

func (s *Settings) value(key string, beneath ...string) gjson.Result {
	value, _ := s.strongest(key, beneath...)
	return value
}

// variable returns a variable as the host has it, and the file that sets it. Files win over the environment.
func (s *Settings) variable(name string) (string, File) {
	key := "env." + name
	if value, file := s.strongest(key); value.Exists() {
		return value.String(), file
	}
	if value := s.state.values[key]; value.Exists() {
		return value.String(), s.state
	}
	return s.sources.Getenv(name), File{}
}

// CacheHome returns the XDG_CACHE_HOME that the host's hooks get.
func (s *Settings) CacheHome() string {
	dir, _ := s.variable(cacheHome)
	return dir
}

func (s *Settings) isOn(name string, otherwise bool) bool {
	value, _ := s.variable(name)
	switch strings.ToLower(jstext.Trim(value)) {
	case "1", "true", "yes", "on":
		return true
	case "0", "false", "no", "off":
		return false
	}
	return otherwise
}

// MemoryFolder returns the folder that the settings name for the auto-memory, as it is written.
func (s *Settings) MemoryFolder() string { return s.value("autoMemoryDirectory").Str }

// ManagedText returns the instructions that an organisation wrote into its settings.
func (s *Settings) ManagedText() string { return s.value("claudeMd").Str }

// OutputStyle returns the name of the chosen output style, or "".
func (s *Settings) OutputStyle() string { return s.value("outputStyle").Str }

// Language returns the language that the model is told to answer in, or "".
func (s *Settings) Language() string { return s.value("language").Str }

// SkillOverride returns what skillOverrides says of a skill, or "".
func (s *Settings) SkillOverride(name string) string { return s.value("skillOverrides", name).Str }

// MaxDescription returns how many characters the host lists of a skill's description.
func (s *Settings) MaxDescription() int {
	return cmp.Or(int(max(s.value("skillListingMaxDescChars").Int(), 0)), 1536)
}

// ListingBudget returns how many characters the list of skills may have, given those that fit in the window.
func (s *Settings) ListingBudget(windowChars int) int {
	value, _ := s.variable(listingBudget)
	if chars, err := strconv.Atoi(value); err == nil && chars > 0 {
		return chars
	}
	return int(float64(windowChars) * cmp.Or(s.value("skillListingBudgetFraction").Num, 0.01))
}

// HooksOff returns the key or variable that keeps the host from running a hook registered in a scope, or "".
// It also returns the file that sets it, which has no Path if the environment does.
func (s *Settings) HooksOff(scope Scope) (File, string) {
	if s.AllOffBy != "" {
		_, file := s.variable(s.AllOffBy)
		return file, s.AllOffBy
	}
	// Only an organisation can turn its own hooks off.
	if value, file := s.strongest("disableAllHooks"); value.Bool() && (scope != Managed || file.Scope == Managed) {
		return file, "disableAllHooks"
	}
	if value, file := s.strongest("allowManagedHooksOnly"); value.Bool() && scope != Managed {
		return file, "allowManagedHooksOnly"
	}
	return File{}, ""
}

// OutsideApproved reports whether the user has let this project load files from outside the launch folder.
func (s *Settings) OutsideApproved() bool {
	if s.sources.StateFile == "" {
		return false
	}
	return s.extract("approved", s.tree.Resolve(s.sources.StateFile), func(whole gjson.Result) string {
		return member(whole, "projects", filepath.ToSlash(s.sources.Main), "hasClaudeMdExternalIncludesApproved").Raw
	}) == "true"
}
