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
	"strconv"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/config"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
)

const (
	version     = 1
	maxFileSize = 64 << 20
)

// Path gives the place of a repository's baseline.
func Path(root string) string { return filepath.Join(root, ".claude", "rulekeeper.baseline.json") }

// Load reads a baseline, which errors call name. Without a file it gives nil, and never otherwise.
func Load(path, name string, checkIDs []string) (Baseline, error) {
	text, err := fsys.ReadFile(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the baseline: %w", err)
	}
	text = strings.TrimPrefix(text, "\ufeff")
	accepted, found := parse(text, checkIDs)
	if found != nil {
		return nil, fmt.Errorf("%s:%d: %s", name, 1+strings.Count(text[:found.offset], "\n"), found.message)
	}
	return accepted, nil
}

// Encode gives the file's text: sorted, one entry a line, so that a diff shows what changed and merges are easy.
func (b Baseline) Encode() []byte {
	sorted := slices.SortedFunc(slices.Values(b), func(x, y Entry) int {
		return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Check, y.Check), cmp.Compare(x.Key, y.Key),
			cmp.Compare(x.Size, y.Size), cmp.Compare(x.From, y.From))
	})
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"findings\": [", version)
	for i, entry := range sorted {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n    ")
		_ = encoder.Encode(entry) // strings and numbers always encode
		out.Truncate(out.Len() - len("\n"))
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}

// fault is why a text is no baseline, and where.
type fault struct {
	offset  int
	message string
}

func damaged(offset int, cause string) *fault {
	return &fault{offset, "the baseline is damaged: " + cause + ". Repair it, or restore it from git."}
}

// parse uses no reflection, as the hook cannot afford to set that up.
func parse(text string, checkIDs []string) (Baseline, *fault) {
	if !json.Valid([]byte(text)) {
		return nil, syntaxFault(text)
	}
	top := gjson.Parse(text)
	switch stated := top.Get("version"); {
	case stated.Type == gjson.Number && stated.Num > version:
		return nil, &fault{stated.Index, fmt.Sprintf(
			"this baseline has format version %s, and this rulekeeper reads only version %d. Update rulekeeper.", stated.Raw, version)}
	case stated.Raw != strconv.Itoa(version):
		return nil, damaged(stated.Index, fmt.Sprintf(`it must say "version": %d`, version))
	}
	var findings gjson.Result
	found := eachField(top, []string{"version", "findings"}, func(name string, value gjson.Result) bool {
		if name == "findings" {
			findings = value
		}
		return name == "version" || value.IsArray()
	})
	if found == nil && !findings.Exists() {
		found = damaged(top.Index, `"findings" is missing`)
	}
	if found != nil {
		return nil, found
	}
	accepted := make(Baseline, 0, strings.Count(findings.Raw, "\n"))
	findings.ForEach(func(_, value gjson.Result) bool {
		var entry Entry
		entry, found = parseEntry(value, checkIDs)
		accepted = append(accepted, entry)
		return found == nil
	})
	return accepted, found
}

func parseEntry(object gjson.Result, checkIDs []string) (Entry, *fault) {
	var entry Entry
	if !object.IsObject() {
		return entry, damaged(object.Index, "an entry must be an object")
	}
	found := eachField(object, []string{"check", "path", "key", "size", "from"}, func(name string, value gjson.Result) bool {
		switch name {
		case "size":
			size, err := strconv.ParseUint(value.Raw, 10, 30)
			entry.Size = int(size)
			return err == nil
		case "check":
			entry.Check = value.Str
		case "path":
			entry.Path = value.Str
			return isFromRoot(value.Str)
		case "key":
			entry.Key = value.Str
		case "from":
			entry.From = value.Str
			return value.Type == gjson.String && (value.Str == "" || isFromRoot(value.Str))
		}
		return value.Type == gjson.String
	})
	switch {
	case found != nil:
	case entry.Check == "" || entry.Path == "":
		found = damaged(object.Index, `an entry needs "check" and "path"`)
	case !slices.Contains(checkIDs, entry.Check):
		found = damaged(object.Get("check").Index, fmt.Sprintf("there is no check %q (the nearest is %q)",
			display.Shorten(entry.Check, 40), config.Nearest(entry.Check, checkIDs)))
	}
	return entry, found
}

// isFromRoot reports whether a path is written as ours are. Any other would silently match no finding.
func isFromRoot(name string) bool { return fs.ValidPath(strings.TrimSuffix(name, "/")) }

// eachField gives read the fields of an object, each of which must be known, stand once and please read.
func eachField(object gjson.Result, known []string, read func(name string, value gjson.Result) bool) (found *fault) {
	seen := 0
	object.ForEach(func(name, value gjson.Result) bool {
		switch at := slices.Index(known, name.Str); {
		case at < 0:
			found = damaged(name.Index, fmt.Sprintf("%q is not one of %s", display.Shorten(name.Str, 40), strings.Join(known, ", ")))
		case seen&(1<<at) != 0:
			found = damaged(name.Index, name.Raw+" stands twice")
		case !read(name.Str, value):
			found = damaged(value.Index, name.Raw+" cannot be "+display.Line(display.Shorten(value.Raw, 40)))
		default:
			seen |= 1 << at
		}
		return found == nil
	})
	return found
}

func syntaxFault(text string) *fault {
	if at := strings.Index("\n"+text, "\n<<<<<<<"); at >= 0 {
		return &fault{at, "the baseline holds a merge conflict. Keep the entries of both sides, then run rulekeeper baseline."}
	}
	err := json.Unmarshal([]byte(text), &struct{}{})
	offset := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = max(int(syntax.Offset)-1, 0)
	}
	return damaged(offset, err.Error())
}
