package settings

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// schema lists the keys for which a wrong value makes the host drop the whole file, after what each must be.
// A dot leads into an object, a * stands for every key or item, and a ! marks a key that its object must have.
// Hooks count only for the two events that can refuse a call.
const schema = `
true or false: respectGitignore syncClaudeAiSkills syncClaudeAiPlugins wslInheritsWindowsSettings includeCoAuthoredBy
 includeGitInstructions enforceAvailableModels enableAllProjectMcpServers disableClaudeAiConnectors disableBundledSkills
 disableDirectMcpSkills disableMcpEvents disableAllHooks disableReplyCheck disableAgentView disableRemoteControl
 disableWorkflows disableArtifact enableArtifact enableWorkflows workflowKeywordTriggerEnabled bashEditDiffEnabled
 disableSkillShellExecution disableWindowsBashCommandSplit respondToBashCommands allowManagedHooksOnly verbose fastMode
 allowManagedPermissionRulesOnly allowManagedMcpServersOnly allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp
 disableCommandPluginSources disableSideloadFlags allowNestedModelAccessUnderForceLogin forceRemoteSettingsRefresh
 skipWebFetchPreflight spinnerTipsEnabled syntaxHighlightingDisabled terminalTitleFromRename alwaysThinkingEnabled
 fastModePerSessionOptIn promptSuggestionEnabled emojiCompletionEnabled showClearContextOnPlanAccept channelsEnabled
 prefersReducedMotion autoMemoryEnabled autoDreamEnabled showThinkingSummaries skipDangerousModePermissionPrompt
 autoCompactEnabled precomputeCompactionEnabled idleCompaction switchModelsOnFlag autoContinueAtUsageLimit voiceEnabled
 autoScrollEnabled wheelScrollAccelerationEnabled fileCheckpointingEnabled showTurnDuration showMessageTimestamps
 terminalProgressBarEnabled todoFeatureEnabled remoteControlAtStartup isolatePeerMachines autoUploadSessions
 inputNeededNotifEnabled agentPushNotifEnabled skipAutoPermissionPrompt useAutoModeDuringPlan axScreenReader
 sandbox.enabled sandbox.failIfUnavailable sandbox.autoAllowBashIfSandboxed sandbox.allowUnsandboxedCommands
 sandbox.network.allowLocalBinding voice.enabled HOOK.async HOOK.once;
a string: $schema apiKeyHelper customHeadersHelper proxyAuthHelper awsCredentialExport awsAuthRefresh gcpAuthRefresh
 processWrapper attributionProject model prUrlTemplate otelHeadersHelper outputStyle language advisorModel agent
 minimumVersion requiredMinimumVersion requiredMaximumVersion downloadsMirrorUrl plansDirectory timeZone timeFormat
 autoMemoryDirectory claudeMd pluginTrustMessage attribution.commit attribution.pr modelOverrides.*
 !statusLine.command !fileSuggestion.command GROUP.matcher HOOK.command HOOK.if;
an object: fileSuggestion env permissions modelOverrides skillOverrides worktree statusLine enabledPlugins sandbox
 sandbox.network sandbox.filesystem spinnerVerbs pluginConfigs pluginConfigs.* remote voice autoMode GROUP HOOK;
a list: permissions.allow permissions.deny permissions.ask strictKnownMarketplaces blockedMarketplaces
 allowedChannelPlugins sshConfigs !GROUP.hooks;
a list of matchers: hooks.EVENT;
a list of strings: fallbackModel availableModels enabledMcpjsonServers disabledMcpjsonServers allowedHttpHookUrls
 httpHookAllowedEnvVars pluginSuggestionMarketplaces companyAnnouncements claudeMdExcludes !spinnerVerbs.verbs
 permissions.additionalDirectories worktree.symlinkDirectories worktree.sparsePaths sandbox.excludedCommands
 sandbox.network.allowedDomains sandbox.filesystem.allowWrite sandbox.filesystem.denyRead HOOK.args;
a whole number above 0: cleanupPeriodDays skillListingMaxDescChars;
a number above 0: HOOK.timeout;
a number from 0 to 1: skillListingBudgetFraction feedbackSurveyRate;
true, false or a list: enabledPlugins.*;
beneath hooks: EVENT;
on|name-only|user-invocable-only|off: skillOverrides.*;
acceptEdits|auto|bypassPermissions|default|dontAsk|manual|plan: permissions.defaultMode;
disable: disableAutoMode disableDeepLinkRegistration permissions.disableBypassPermissionsMode;
command: !statusLine.type !fileSuggestion.type;
command|prompt|agent|http|mcp_tool: !HOOK.type;
bash|powershell: defaultShell HOOK.shell;
append|replace: !spinnerVerbs.mode;
latest|stable|rc: autoUpdatesChannel;
default|fullscreen: tui;
chat|transcript: defaultView;
notify|quiet|off: feedbackDrafts;
unrestricted|small|medium|large: workflowSizeGuideline`

// faultIn returns why the host drops a settings file with this content, or "". It quotes no value.
func faultIn(whole gjson.Result) string {
	if !whole.IsObject() {
		return "it is not a JSON object"
	}
	present := whole.Map()
	expanded := strings.NewReplacer("HOOK", "hooks.EVENT.*.hooks.*", "GROUP", "hooks.EVENT.*").Replace(schema)
	for entry := range strings.SplitSeq(expanded, ";") {
		shape, keys, _ := strings.Cut(strings.TrimSpace(entry), ":")
		for key := range strings.FieldsSeq(keys) {
			key, required := strings.CutPrefix(key, "!")
			if top, _, _ := strings.Cut(key, "."); !present[top].Exists() && top != "EVENT" {
				continue
			}
			if at := firstMisfit(whole, strings.Split(key, "."), shape, required); at != "" {
				return at[1:] + " must be " + strings.ReplaceAll(shape, "|", " or ")
			}
		}
	}
	return ""
}

// firstMisfit returns the path, with a leading dot, of the first value at keys that lacks its shape.
func firstMisfit(parent gjson.Result, keys []string, shape string, required bool) (at string) {
	visit := func(name string, value gjson.Result) bool {
		if len(keys) > 1 && value.Type == gjson.JSON {
			if rest := firstMisfit(value, keys[1:], shape, required); rest != "" {
				at = cmp.Or(at, "."+name+rest)
			}
		} else if len(keys) == 1 && (required || value.Exists()) && !fits(value, shape) {
			at = cmp.Or(at, "."+name)
		}
		return at == ""
	}
	switch keys[0] {
	case "*":
		parent.ForEach(func(key, value gjson.Result) bool { return visit(key.String(), value) })
	case "EVENT":
		visit("PreToolUse", member(parent, "PreToolUse"))
		visit("PermissionRequest", member(parent, "PermissionRequest"))
	default:
		visit(keys[0], member(parent, keys[0]))
	}
	return at
}

func fits(value gjson.Result, shape string) bool {
	isNumber := value.Type == gjson.Number
	switch shape {
	case "true or false":
		return value.IsBool()
	case "true, false or a list":
		return value.IsBool() || value.IsArray()
	case "a string":
		return value.Type == gjson.String
	case "an object":
		return value.IsObject()
	case "a list":
		return value.IsArray()
	case "a list of matchers":
		return value.IsArray() || value.Type == gjson.Null
	case "a list of strings":
		return value.IsArray() && firstMisfit(value, []string{"*"}, "a string", false) == ""
	case "a whole number above 0":
		return isNumber && value.Num > 0 && value.Num == math.Trunc(value.Num)
	case "a number above 0":
		return isNumber && value.Num > 0
	case "a number from 0 to 1":
		return isNumber && value.Num >= 0 && value.Num <= 1
	case "beneath hooks":
		return !value.IsArray() || len(value.Array()) == 0
	}
	return slices.Contains(strings.Split(shape, "|"), value.Str)
}
