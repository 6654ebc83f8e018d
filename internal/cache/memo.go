package cache

import (
	"errors"
	"maps"
	"os"
	"strconv"
	"sync"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/fsys"
)

// maxIdle is how many entries that a run did not use are kept, such as those of another branch.
const maxIdle = 2000

// Memo remembers results by key, each for one version of its input. The zero value is ready and lives in memory.
// It is safe for concurrent use.
type Memo struct {
	mu      sync.Mutex
	entries map[uint64]entry // by the key's hash, which keeps the file small
	used    int
	changed bool

	folder  Folder
	path    string
	program fsys.Version
	annexes [ForChanges + 1]*Memo
}

type entry struct {
	version fsys.Version
	data    string
	used    bool
}

// Memo opens the memo stored under key. Another build of the program may compute otherwise, so it starts afresh.
func (f Folder) Memo(key string) *Memo { return f.memo(key, programVersion()) }

func (f Folder) memo(key string, program fsys.Version) *Memo {
	memo := &Memo{folder: f, path: f.Path("memo", key), program: program}
	var stored Memo
	data, ok := f.Read(memo.path)
	if ok && program != fsys.Unsettled && Decode(data, stored.fields) && stored.program == program {
		memo.entries = stored.entries
	}
	return memo
}

// Annex names a further memo, for what only some events need.
type Annex uint8

// The annexes of a Memo.
const (
	ForStarts  Annex = iota // and for the answers of git
	ForChanges              // of instruction files
)

// Annex returns a further memo. It is read at its first use, and saved with m.
func (m *Memo) Annex(which Annex) *Memo {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.annexes[which] == nil {
		m.annexes[which] = m.folder.memo(m.path+strconv.Itoa(int(which)), m.program)
	}
	return m.annexes[which]
}

func programVersion() fsys.Version {
	path, err := os.Executable()
	if err != nil {
		return fsys.Unsettled
	}
	return fsys.VersionAt(path)
}

func (m *Memo) fields(c *Codec) {
	Number(c, &m.program)
	Map(c, &m.entries, Number, func(c *Codec, e *entry) {
		Number(c, &e.version)
		String(c, &e.data)
	})
}

// Len returns the number of entries, which tells roughly how many files a project has.
func (m *Memo) Len() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.entries)
}

// Get returns what was put under key for this version.
func (m *Memo) Get(key string, version fsys.Version) (string, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	hash := xxhash.Sum64String(key)
	found, ok := m.entries[hash]
	if !ok || found.version != version {
		return "", false
	}
	if !found.used {
		found.used = true
		m.entries[hash] = found
		m.used++
	}
	return found.data, true
}

// Put remembers data, unless its input is still fsys.Unsettled.
func (m *Memo) Put(key string, version fsys.Version, data string) {
	if version == fsys.Unsettled {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries == nil {
		m.entries = map[uint64]entry{}
	}
	hash := xxhash.Sum64String(key)
	m.changed = m.changed || m.entries[hash].version != version || m.entries[hash].data != data
	m.entries[hash] = entry{version: version, data: data, used: true}
	m.used++
}

// Remember returns what was put under key for this version, or else computes and puts it.
func (m *Memo) Remember(key string, version fsys.Version, compute func() string) string {
	data, ok := m.Get(key, version)
	if !ok {
		data = compute()
		m.Put(key, version, data)
	}
	return data
}

// Save stores a memo that came from a Folder, if it has changed.
func (m *Memo) Save() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	var err error
	for _, annex := range m.annexes {
		if annex != nil {
			err = errors.Join(err, annex.Save())
		}
	}
	if !m.changed || m.folder == "" || m.program == fsys.Unsettled {
		return err
	}
	if len(m.entries) > m.used+maxIdle {
		maps.DeleteFunc(m.entries, func(_ uint64, e entry) bool { return !e.used })
	}
	return errors.Join(err, m.folder.Write(m.path, encode(m.fields)...))
}
