package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"gopkg.in/yaml.v3"

	"rulekeeper/internal/display"
)

const (
	maxFileSize = 256 << 10
	// maxValues bounds the nodes of a file with its aliases expanded.
	maxValues = 100_000
)

// Load reads the files at paths over the defaults, later ones overriding earlier ones key by key.
// A missing file is fine. Whatever is valid is kept, even when there are problems.
func Load(checkIDs []string, paths ...string) (Config, []Problem) {
	config := Default()
	var problems []Problem
	unreadable := false
	for i, path := range paths {
		// In the home folder, the user's file is the project's too.
		if slices.Contains(paths[i+1:], path) {
			continue
		}
		file := decoder{file: path, checkIDs: checkIDs}
		if root, ok := file.parse(); !ok {
			unreadable = true
		} else if root != nil {
			file.config(root, &config)
		}
		slices.SortStableFunc(file.problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
		problems = append(problems, slices.Compact(file.problems)...)
	}
	// The unreadable file may have turned the gate off, so nothing is held.
	if unreadable && config.Gate != GateOff {
		config.Gate = GateNotify
	}
	return config, problems
}

// Misnamed reports a file beside a missing configuration at path that was surely meant to be it.
func Misnamed(path string) []Problem {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	folder := filepath.Dir(path)
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed shows no misnamed file
	var problems []Problem
	for _, entry := range entries {
		// Windows editors add .txt and hide it.
		name := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(entry.Name()), "."), ".txt")
		if name == FileName || name == "rulekeeper.yml" {
			problems = append(problems, Problem{filepath.Join(folder, entry.Name()), 1, "this file is not read. Rename it to " + FileName + "."})
		}
	}
	return problems
}

// parse returns the file's one document, or nil when it is missing or empty.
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
	for documents := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		err := documents.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, root == nil || d.usable(root)
		case err != nil:
			d.syntaxError(err)
			return nil, false
		case isEmpty(document.Content[0]):
		case root != nil:
			d.report(&document, "a second YAML document starts here. Remove the --- line.")
			return nil, false
		default:
			root = document.Content[0]
		}
	}
}

// read returns nothing for a missing file.
func read(path string) ([]byte, error) {
	// Opening a FIFO would block and opening a device may act on it, so look first.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is over the limit of %d KiB", maxFileSize>>10)
	case info.Size() == 0: // also the files of /proc, some of which never end
		return nil, nil
	}
	return os.ReadFile(path)
}

func (d *decoder) usable(root *yaml.Node) bool {
	if root.Kind != yaml.MappingNode {
		d.report(root, `expected settings such as "gate: hold", with a space after the colon.`)
		return false
	}
	if left := maxValues; !expand(root, &left) {
		d.report(root, "with its aliases expanded, this file is over the limit of %s values.", display.Number(maxValues))
		return false
	}
	return true
}

// expand replaces each alias by what it stands for, and gives up after visiting *left nodes.
func expand(node *yaml.Node, left *int) bool {
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode {
			node.Content[i] = child.Alias
		}
		if *left--; *left < 0 || !expand(node.Content[i], left) {
			return false
		}
	}
	return true
}

func (d *decoder) syntaxError(err error) {
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if place, rest, found := strings.Cut(cause, ": "); found {
		if n, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
			line, cause = n, rest
		}
	}
	d.reportLine(line, "not valid YAML: %s.", cause)
}
