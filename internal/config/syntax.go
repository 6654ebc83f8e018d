package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sort"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"

	"rulekeeper/internal/display"
)

// Limits on a file with its aliases expanded.
const (
	maxDepth        = 20
	maxExpandedSize = 4 * maxFileSize
)

// parse returns the file's mapping of settings, or nil when the file is missing or empty.
func (d *decoder) parse() (root *yaml.Node, ok bool) {
	data, err := read(d.file)
	if err != nil {
		if pathErr, isPathErr := errors.AsType[*fs.PathError](err); isPathErr {
			err = pathErr.Err
		}
		d.reportLine(1, "cannot read this file: %v.", err)
		return nil, false
	}
	if len(data) == 0 {
		return nil, true
	}
	d.data = data
	docs, err := documents(data)
	room := maxExpandedSize
	switch {
	case err != nil:
		d.reportLine(faultyLine(data), "not valid YAML: %s", explain(err))
	case len(docs) == 0:
		return nil, true
	case len(docs) > 1:
		d.report(docs[1], "a second YAML document starts here. Remove the --- line.")
	case docs[0].Content[0].Kind != yaml.MappingNode:
		d.report(docs[0], `expected settings such as "gate: hold", with a space after the colon.`)
	case !expand(docs[0], maxDepth, &room):
		d.report(docs[0], "with its aliases expanded, this file is over the limit of %d KiB or %d levels of nesting.", maxExpandedSize>>10, maxDepth)
	default:
		return docs[0].Content[0], true
	}
	return nil, false
}

// documents parses the YAML documents that hold anything.
func documents(data []byte) ([]*yaml.Node, error) {
	var docs []*yaml.Node
	for parser := yaml.NewDecoder(bytes.NewReader(data)); ; {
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
	if *room -= 1 + len(node.Value); *room < 0 || depth < 0 {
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
func faultyLine(data []byte) int {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // replaces what it cannot decode
	// The library describes an error in the first line differently, so leave that line empty.
	lines := bytes.SplitAfter(append([]byte("\n"), text...), []byte("\n"))
	errorUpTo := func(line int) string {
		if _, err := documents(bytes.Join(lines[:line+1], nil)); err != nil {
			return err.Error()
		}
		return ""
	}
	last := len(lines) - 1
	whole := errorUpTo(last)
	return max(1, sort.Search(last, func(line int) bool { return errorUpTo(line) == whole }))
}

// hardSpaceHint names an invisible cause of trouble up to a line: text pasted from a web page often has it.
func (d *decoder) hardSpaceHint(line int) string {
	before, _, found := bytes.Cut(d.data, []byte("\u00a0"))
	if at := 1 + bytes.Count(before, []byte("\n")); found && at <= line {
		return fmt.Sprintf(" Line %d holds a non-breaking space, which YAML does not take for a space.", at)
	}
	return ""
}

// explain adds the usual cause to the library's wording.
func explain(err error) string {
	message := err.Error()
	cause := message[strings.LastIndex(message, ": ")+1:]
	has := func(words string) bool { return strings.Contains(cause, words) }
	hint := "Check the indentation, and put a value with special characters in quotes."
	switch {
	case has("unknown anchor"), has("alphabetic or numeric"):
		return "a value that starts with * or & needs quotes."
	case has("UTF-"), has("Unicode"), has("control characters"), has("surrogate"):
		hint = "Save the file as UTF-8."
	case has("escape"), has("hexdecimal"):
		hint = `Write / between folders: inside double quotes, \ starts an escape.`
	case has("tab character"), has("cannot start any token"):
		hint = "Indent with spaces, not tabs, remove any ``` line, and quote a value that starts with @, % or `."
	case has("expected ','"), has("node content"):
		hint = "Close each bracket and brace, and put globs in quotes."
	case has("end of stream"):
		hint = "Close the quote."
	}
	return display.Shorten(strings.TrimSpace(cause), 2*maxQuoted) + ". " + hint
}
