package rules

// The host's limits.
const (
	MaxFileSize = 4 << 20 // a larger file is skipped

	CutAt200k = 40_000  // characters of an on-demand file that are sent with a 200k window
	CutAt1M   = 150_000 // and with a 1M window

	MemoryLines = 200 // of the auto-memory index
	MemoryChars = 25_000

	maxImportHops = 4
)

// The sizes of the model's context window, and what the host takes of it, in tokens.
const (
	Window200k = 200_000
	Window1M   = 1_000_000

	CompactionReserve = 33_000
)

// maxEntries is rulekeeper's own limit on the files, folders and imports that one scan looks at.
const maxEntries = 20_000
