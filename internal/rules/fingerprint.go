package rules

import (
	"encoding/binary"
	"iter"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/jstext"
)

const (
	minFingerprinted = 20 // bytes; shorter lines say little, and many files have them
	fingerprintSize  = 6  // bytes: two for the line's characters, and four for its hash
)

// Fingerprint stands for a line that the model is sent. Files are compared by these, which the memo keeps, so that
// the hook need not read every rule when one changes.
type Fingerprint uint64

// Chars returns the length of the line, with its ending.
func (f Fingerprint) Chars() int { return int(f & math.MaxUint16) }

// Fingerprints yields one Fingerprint for each sent line that is not short.
func (d *Document) Fingerprints() iter.Seq2[int, Fingerprint] {
	return func(yield func(int, Fingerprint) bool) {
		all := d.fingerprints()
		for i := range len(all) / fingerprintSize {
			one := []byte(all[i*fingerprintSize:][:fingerprintSize])
			if !yield(i, Fingerprint(binary.LittleEndian.Uint16(one))|Fingerprint(binary.LittleEndian.Uint32(one[2:]))<<16) {
				return
			}
		}
	}
}

// FingerprintLine returns the number of the line that a Fingerprint, by its index, was made from.
func (d *Document) FingerprintLine(index int) int {
	for number, line := range d.SentLines() {
		if len(strings.TrimSpace(line)) < minFingerprinted {
			continue
		}
		if index == 0 {
			return number
		}
		index--
	}
	return 1
}

func fingerprint(sent string, lines int) string {
	all := make([]byte, 0, lines*fingerprintSize)
	for line := range strings.Lines(sent) {
		line = strings.TrimSpace(line)
		if len(line) >= minFingerprinted {
			all = binary.LittleEndian.AppendUint16(all, uint16(min(jstext.Chars(line)+1, math.MaxUint16)))
			all = binary.LittleEndian.AppendUint32(all, uint32(xxhash.Sum64String(line)))
		}
	}
	return string(all)
}
