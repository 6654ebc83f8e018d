package diag

// Level is how much a finding matters.
type Level uint8

// The levels, in rising order.
const (
	Off Level = iota
	Advice
	Warning
	Error
)

// LevelNames are the levels as users write them.
var LevelNames = []string{"off", "advice", "warning", "error"}

func (l Level) String() string { return LevelNames[l] }
