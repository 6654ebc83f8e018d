package formats

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

type object = map[string]any

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// SARIF returns findings as a SARIF 2.1.0 log, in the shape to encode.
func SARIF(project *rules.Project, version string, findings []diag.Finding) any {
	var descriptors []object
	index := map[string]int{}
	all := checks.All()
	for i, check := range all {
		index[check.ID] = i
		descriptors = append(descriptors, object{
			"id":                   check.ID,
			"shortDescription":     object{"text": check.Summary},
			"fullDescription":      object{"text": check.Summary + " " + check.Help},
			"help":                 object{"text": check.Help, "markdown": check.Help},
			"defaultConfiguration": object{"level": sarifLevel(check.Level)},
		})
	}
	// In a message, brackets make a link and braces a placeholder.
	literal := strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	results := make([]object, len(findings))
	occurrences := map[uint64]int{}
	for i, finding := range findings {
		entry := all.Entry(project, finding)
		identity := xxhash.Sum64String(entry.Check + "\x00" + entry.Path + "\x00" + entry.Key)
		occurrences[identity]++
		fingerprint := fmt.Sprintf("%016x:%d", identity, occurrences[identity])
		results[i] = object{
			"ruleId":    finding.Check,
			"ruleIndex": index[finding.Check],
			"level":     sarifLevel(finding.Level),
			"message":   object{"text": literal.Replace(finding.FullMessage())},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": artifact(project.Root, finding.Path),
				"region":           object{"startLine": finding.Line},
			}}},
			// Code scanning follows an alert by the first of these alone.
			"partialFingerprints": object{"primaryLocationLineHash": fingerprint, "rulekeeper/v1": fingerprint},
		}
	}
	return object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":    object{"driver": object{"name": "rulekeeper", "version": version, "rules": descriptors}},
		"results": results,
	}}}
}

func sarifLevel(level diag.Level) string {
	return [...]string{diag.Off: "none", diag.Advice: "note", diag.Warning: "warning", diag.Error: "error"}[level]
}

func artifact(root, path string) object {
	if relative, inside := fsys.Within(root, path); inside {
		return object{"uri": (&url.URL{Path: relative}).String(), "uriBaseId": "%SRCROOT%"}
	}
	absolute := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return object{"uri": absolute.String()}
}
