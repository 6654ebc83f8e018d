package install

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/cache"
)

// original is what a settings file no longer shows after install: whether it existed, and which of its containers
// were there but empty. It holds no setting. Without it, uninstall drops such containers and keeps the file.
type original struct {
	Created bool              `json:"created"`
	Empty   map[string]string `json:"empty"` // It maps a keyPath to the text of an empty container.
}

// wholeFile is the key in original.Empty for a file with nothing but white space.
const wholeFile = "file"

// origin describes the settings as they are now.
func (f *File) origin() original {
	origin := original{Created: f.before == nil, Empty: map[string]string{}}
	if f.before != nil && f.blank() {
		origin.Empty[wholeFile] = f.read
	}
	note := func(nesting ...node) {
		if innermost := nesting[len(nesting)-1]; innermost.value.Type == gjson.JSON && len(innermost.children()) == 0 {
			origin.Empty[keyPath(nesting)] = innermost.value.Raw
		}
	}
	root := f.doc.root()
	hooks, _ := root.member("hooks")
	note(root)
	note(root, hooks)
	for _, event := range hooks.children() {
		note(root, hooks, event)
	}
	return origin
}

func keyPath(nesting []node) string {
	var path strings.Builder
	for _, n := range nesting {
		path.WriteString(n.key + "/")
	}
	return path.String()
}

// save is best effort, like all that is in the cache.
func (o original) save(settingsPath string) {
	folder := cache.Default()
	data, _ := json.Marshal(o)
	_ = folder.Write(folder.Path("origin", settingsPath), string(data))
}

func loadOrigin(settingsPath string) original {
	folder := cache.Default()
	data, _ := folder.Read(folder.Path("origin", settingsPath))
	var origin original
	_ = json.Unmarshal([]byte(data), &origin)
	return origin
}
