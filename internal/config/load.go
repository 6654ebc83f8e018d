package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
)

// Fault returns the finding for a fault in a configuration file. line is 1 when it concerns the whole file.
func Fault(path string, line int, message string) diag.Finding {
	return diag.Finding{Check: "configuration", Level: diag.Error, Path: path, Line: line, Message: message}
}

// Load reads the files at paths over the defaults, later ones overriding earlier ones key by key.
// A missing file is fine. Whatever is valid is kept, even beside a fault.
func Load(checkIDs []string, paths ...string) (Config, []diag.Finding) {
	config := Default()
	var findings []diag.Finding
	unreadable := false
	for _, path := range paths {
		file := decoder{file: path, checkIDs: checkIDs}
		if root, ok := file.parse(); !ok {
			unreadable = true
		} else if root != nil {
			file.config(root, &config)
		}
		slices.SortStableFunc(file.findings, func(a, b diag.Finding) int { return cmp.Compare(a.Line, b.Line) })
		findings = append(findings, slices.CompactFunc(file.findings, sameFault)...)
	}
	// The unreadable file may have turned the gate off, so nothing is held.
	if unreadable && config.Gate != GateOff {
		config.Gate = GateNotify
	}
	return config, findings
}

// sameFault spots a fault that aliases repeat.
func sameFault(a, b diag.Finding) bool { return a.Line == b.Line && a.Message == b.Message }

// Misnamed reports a file beside a missing configuration at path that was surely meant to be it.
func Misnamed(path string) []diag.Finding {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	folder := filepath.Dir(path)
	entries, _ := os.ReadDir(folder) // A folder that cannot be listed shows no misnamed file.
	var findings []diag.Finding
	for _, entry := range entries {
		// Windows editors add .txt and hide it.
		name := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(entry.Name()), "."), ".txt")
		if name == FileName || name == "rulekeeper.yml" {
			const message = "this file is not read. Rename it to " + FileName + "."
			findings = append(findings, Fault(filepath.Join(folder, entry.Name()), 1, message))
		}
	}
	return findings
}
