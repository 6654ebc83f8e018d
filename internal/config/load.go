package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sort"
	"strings"
	"syscall"

	"gopkg.in/yaml.v3"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
)

// The limits on a file, and on what its aliases expand to.
const (
	maxFileSize     = 128 << 10
	maxDepth        = 20
	maxExpandedSize = 4 * maxFileSize
)

// Fault returns the finding for a fault in a configuration file. line is 1 when it concerns the whole file.
func Fault(path string, line int, message string) diag.Finding {
	return diag.Finding{Check: "configuration", Level: diag.Error, Path: path, Line: line, Message: message}
}

// LoadFrom reads the files at paths over the defaults, later ones overriding earlier ones key by key.
// A missing file is fine. Whatever is valid is kept, even beside a fault.
func LoadFrom(source fsys.Source, checkIDs []string, paths ...string) (Config, []diag.Finding) {
	config := Default()
	var findings []diag.Finding
	unreadable := false
	for _, path := range paths {
		file := decoder{file: path, checkIDs: checkIDs}
		root := file.parse(source)
		unreadable = unreadable || len(file.findings) > 0
		if root != nil {
			_ = file.settings(&config)(root) // The root is a mapping.
		}
		findings = append(findings, file.findings[:min(len(file.findings), maxFindings)]...)
	}
	// The unreadable file may have turned the gate off, so nothing is held.
	if unreadable && config.Gate != GateOff {
		config.Gate = GateNotify
	}
	return config, findings
}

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

// parse returns the file's mapping of settings, or nil when the file is missing, empty or reported as faulty.
func (d *decoder) parse(source fsys.Source) *yaml.Node {
	text, err := source.Read(d.file, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err != nil {
		d.report(1, "cannot read this file: %v.", cmp.Or(errors.Unwrap(err), err))
		return nil
	}
	text = fsys.Decode(text)
	docs, err := documents(text)
	room := maxExpandedSize
	switch {
	case err != nil:
		cause := err.Error()[strings.LastIndex(err.Error(), ": ")+2:]
		hint := "Indent with spaces, and put globs in quotes."
		if strings.Contains(text, "\u00a0") {
			hint = "The file holds a non-breaking space, which YAML does not take for a space."
		}
		d.report(faultyLine(text), "not valid YAML: %s. %s", display.Shorten(cause, 2*maxQuoted), hint)
	case len(docs) == 0: // An empty file sets nothing.
	case len(docs) > 1:
		d.report(docs[1].Line, "a second YAML document starts here. Remove the --- line.")
	case docs[0].Content[0].Kind != yaml.MappingNode:
		d.report(docs[0].Line, `expected settings such as "gate: hold", with a space after the colon.`)
	case !expand(docs[0], maxDepth, &room):
		d.report(docs[0].Line, "with its aliases expanded, this file is over %d KiB or %d levels of nesting.",
			maxExpandedSize>>10, maxDepth)
	default:
		return docs[0].Content[0]
	}
	return nil
}

// documents parses the YAML documents that hold anything.
func documents(text string) ([]*yaml.Node, error) {
	var docs []*yaml.Node
	parser := yaml.NewDecoder(strings.NewReader(text))
	for {
		doc := new(yaml.Node)
		if err := parser.Decode(doc); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return nil, err
		}
		if !isEmpty(doc.Content[0]) {
			docs = append(docs, doc)
		}
	}
}

// expand replaces each alias by what it stands for. It gives up when depth or room runs out.
func expand(node *yaml.Node, depth int, room *int) bool {
	*room -= 1 + len(node.Value)
	if *room < 0 || depth < 0 {
		return false
	}
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode {
			node.Content[i] = child.Alias
		}
		if !expand(node.Content[i], depth-1, room) {
			return false
		}
	}
	return true
}

// faultyLine finds the line at which a syntax error first appears. The library's own number is
// missing for some errors, one too low for others, and often that of the enclosing block.
func faultyLine(text string) int {
	// The library describes an error in the first line differently, so that line is left empty.
	lines := strings.SplitAfter("\n"+text, "\n")
	errorUpTo := func(line int) string {
		_, err := documents(strings.Join(lines[:line+1], ""))
		return fmt.Sprint(err)
	}
	last := len(lines) - 1
	whole := errorUpTo(last)
	return max(1, sort.Search(last, func(line int) bool { return errorUpTo(line) == whole }))
}
