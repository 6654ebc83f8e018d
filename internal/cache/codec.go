package cache

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
)

// Codec writes or reads a value through one description of its fields, so the two directions cannot drift apart.
// It stands in for encoding/gob and encoding/json, whose first use costs more than the rest of a hook event.
type Codec struct {
	reading bool
	damaged bool
	in      string
	out     []byte // what was written since the last of the parts
	parts   []string
}

// minPart is the length from which a string is not copied as it is written. Nor is one that would make the buffer
// grow: fresh memory is what encoding costs.
const minPart = 128

// Encode returns the bytes of the fields that describe visits.
func Encode(describe func(*Codec)) string { return strings.Join(encode(describe), "") }

func encode(describe func(*Codec)) (parts []string) {
	c := Codec{out: make([]byte, 0, 256)}
	describe(&c)
	return append(c.parts, string(c.out))
}

// Decode fills the fields that describe visits, and reports whether data held exactly those.
func Decode(data string, describe func(*Codec)) bool {
	c := Codec{reading: true, in: data}
	describe(&c)
	return !c.damaged && c.in == ""
}

// Number visits an integer of any kind.
func Number[N ~int | ~int64 | ~uint8 | ~uint64](c *Codec, n *N) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(*n))
		return
	}
	value, size := binary.Uvarint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
	if size <= 0 {
		c.damaged = true
		return
	}
	*n = N(value)
	c.in = c.in[size:]
}

// Bool visits a flag.
func Bool(c *Codec, flag *bool) {
	var n uint8
	if *flag {
		n = 1
	}
	Number(c, &n)
	if c.reading {
		*flag = n == 1
	}
}

// String visits a string. One that is read shares the memory of the data.
func String(c *Codec, s *string) {
	size := c.length(len(*s))
	switch {
	case c.reading:
		*s = c.in[:size]
		c.in = c.in[size:]
	case size < minPart && len(c.out)+size <= cap(c.out):
		c.out = append(c.out, *s...)
	default:
		c.parts = append(c.parts, string(c.out), *s)
		c.out = c.out[:0]
	}
}

// Slice visits each item.
func Slice[T any](c *Codec, items *[]T, item func(*Codec, *T)) {
	size := c.length(len(*items))
	if c.reading {
		*items = slices.Grow([]T(nil), size)[:size]
	}
	for i := range *items {
		item(c, &(*items)[i])
	}
}

// Map visits each key and value, sorted, so that equal maps yield equal bytes.
func Map[K cmp.Ordered, V any](c *Codec, entries *map[K]V, key func(*Codec, *K), value func(*Codec, *V)) {
	keys := slices.AppendSeq(make([]K, 0, len(*entries)), maps.Keys(*entries))
	slices.Sort(keys)
	Slice(c, &keys, key)
	if c.reading {
		*entries = make(map[K]V, len(keys))
	}
	var item V
	for _, k := range keys {
		item = (*entries)[k]
		value(c, &item)
		if c.reading {
			(*entries)[k] = item
		}
	}
}

// length visits a count. Every item takes a byte, so a count past the end of the data is damage.
func (c *Codec) length(size int) int {
	Number(c, &size)
	if c.reading && (c.damaged || size < 0 || size > len(c.in)) {
		c.damaged = true
		return 0
	}
	return size
}
