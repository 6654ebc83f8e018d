package events

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/jstext"
)

const (
	maxLine    = 8 << 20 // a longer line is read with its texts cut short
	maxText    = 4 << 10 // to this many bytes
	maxNesting = 10_000
)

// Archive reads whole transcripts, one after another, in a fixed amount of memory.
type Archive struct {
	lines *bufio.Reader
	short abridger
}

// NewArchive allocates the memory that all of its reads share.
func NewArchive() *Archive { return &Archive{lines: bufio.NewReaderSize(nil, maxLine)} }

// Read visits the entries of a transcript until visit returns false, and counts the lines that it had to skip.
func (a *Archive) Read(transcript io.Reader, visit func(*Entry) bool) (damaged int, err error) {
	a.lines.Reset(transcript)
	var entry Entry
	fields := line{}
	for err == nil {
		var line []byte
		var abridged bool
		line, abridged, err = a.next()
		line = bytes.TrimFunc(line, jstext.IsSpace)
		switch {
		case len(line) == 0 && !abridged:
		case !isObject(line):
			damaged++
		case entry.parse(string(line), abridged, fields) && !visit(&entry):
			return damaged, nil
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return damaged, err
}

func (a *Archive) next() (line []byte, abridged bool, err error) {
	line, err = a.lines.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, false, err
	}
	a.short = abridger{kept: a.short.kept[:0]}
	for errors.Is(err, bufio.ErrBufferFull) {
		a.short.add(line)
		line, err = a.lines.ReadSlice('\n')
	}
	a.short.add(line)
	if len(a.short.kept) >= maxLine {
		return nil, true, err
	}
	return a.short.kept, true, err
}

func isObject(line []byte) bool {
	if len(line) == 0 || line[0] != '{' {
		return false
	}
	if bytes.Count(line, []byte("["))+bytes.Count(line, []byte("{")) > maxNesting {
		return json.Valid(line) // slower than gjson, but that recurses without a limit
	}
	return gjson.ValidBytes(line)
}

// abridger copies JSON, piece by piece, without the ends of its long strings. It stops at maxLine bytes.
type abridger struct {
	kept     []byte
	inString bool
	length   int  // of the string so far
	escape   int  // how many bytes of an escape are still to come
	cut      bool // the rest of the string is left out
}

func (a *abridger) add(piece []byte) {
	for _, b := range piece {
		switch {
		case !a.inString:
			a.inString = b == '"'
			a.length = 0
		case a.escape == 1 && b == 'u':
			a.escape = 4
		case a.escape > 0:
			a.escape--
		case b == '"':
			a.inString = false
			a.cut = false
		default:
			a.cut = a.length > maxText // never inside an escape
			if b == '\\' {
				a.escape = 1
			}
		}
		if !a.cut && len(a.kept) < maxLine {
			a.kept = append(a.kept, b)
			a.length++
		}
	}
}
