package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/order"
)

const version = 2

// Path returns the place of a repository's baseline.
func Path(root string) string { return filepath.Join(root, ".claude", "rulekeeper.baseline.json") }

// Parse reads the text of a baseline, which errors call name.
func Parse(text, name string) (*File, error) {
	text = fsys.Decode(text)
	placeOf := func(offset int) string { return fmt.Sprintf("%s:%d", name, 1+strings.Count(text[:offset], "\n")) }
	if at := strings.Index("\n"+text, "\n<<<<<<<"); at >= 0 {
		return nil, fmt.Errorf("%s: the baseline holds a merge conflict. "+
			"Keep the findings of both sides and the larger start, then run rulekeeper baseline", placeOf(at))
	}
	var stored File
	err := json.Unmarshal([]byte(text), &stored)
	if stored.Version > version {
		return nil, fmt.Errorf("%s: this baseline has format version %d, and this rulekeeper reads versions up to %d. "+
			"Update rulekeeper", name, stored.Version, version)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		name = placeOf(max(int(syntax.Offset)-1, 0))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		name = placeOf(int(mismatch.Offset))
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "the file"), mismatch.Value)
	}
	if err = cmp.Or(err, stored.validate()); err != nil {
		return nil, fmt.Errorf("%s: the baseline is damaged: %w. Repair it, or restore it from git", name, err)
	}
	if entries := gjson.Get(text, "findings").Array(); len(entries) == len(stored.Findings) {
		for i, entry := range entries {
			stored.Findings[i].Unknown = unknownMembers(entry)
		}
	}
	return &stored, nil
}

// unknownMembers returns what an Entry has no field for, in the form of its Unknown.
func unknownMembers(entry gjson.Result) (members string) {
	for name, value := range entry.ForEach {
		if !slices.Contains([]string{"check", "path", "key", "size", "from"}, strings.ToLower(name.Str)) {
			members += "," + name.Raw + ":" + gjson.Get(value.Raw, "@ugly").Raw
		}
	}
	return members
}

// File is what a baseline holds. Version 1 had no Start.
type File struct {
	Version int `json:"version"`
	// Start is the pinned tokens of the start files, by launch folder, which is written as in an Entry.
	Start    map[string]int `json:"start"`
	Findings Baseline       `json:"findings"`
}

func (f File) validate() error {
	if f.Version < 1 || f.Findings == nil {
		return errors.New(`it needs a "version" and "findings"`)
	}
	// A path that is spelt in another way would match nothing, and nobody would be told.
	for folder, tokens := range f.Start {
		if name, ok := strings.CutSuffix(folder, "/"); !ok || tokens < 0 || !fs.ValidPath(name) {
			return fmt.Errorf(`"start" has %q, and needs a folder such as "./" with no negative size`, folder)
		}
	}
	for i, entry := range f.Findings {
		if entry.Check == "" || entry.Size < 0 || !fs.ValidPath(strings.TrimSuffix(entry.Path, "/")) {
			return fmt.Errorf(`entry %d needs a "check", a "path" from the repository's root and no negative "size"`, i+1)
		}
	}
	return nil
}

// Encode returns the file's text: sorted, one entry a line, so that a diff shows what changed and merges are easy.
func (f File) Encode() []byte {
	sorted := order.Sorted(slices.Values(f.Findings), func(x, y Entry) int {
		return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Check, y.Check), cmp.Compare(x.Key, y.Key),
			cmp.Compare(x.Size, y.Size), cmp.Compare(x.From, y.From))
	})
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	start, _ := json.MarshalIndent(f.Start, "  ", "  ")
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"start\": %s,\n  \"findings\": [", version, start)
	for i, entry := range sorted {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n    ")
		_ = encoder.Encode(entry) // Strings and numbers always encode.
		out.Truncate(out.Len() - len("}\n"))
		out.WriteString(entry.Unknown + "}")
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}
