package cache

import (
	"encoding/binary"
	"maps"
	"slices"
)

// Codec writes or reads a value through one description of its fields, so the two directions cannot drift apart.
// It stands in for encoding/gob and encoding/json, whose first use costs more than the rest of a hook event.
type Codec struct {
	reading bool
	damaged bool
	in      string
	out     []byte
}

// Encode returns the bytes of the fields that describe visits.
func Encode(describe func(*Codec)) string {
	var c Codec
	describe(&c)
	return string(c.out)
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
	*n, c.in = N(value), c.in[size:]
}

// Bool visits a flag.
func Bool(c *Codec, flag *bool) {
	var n uint8
	if *flag {
		n = 1
	}
	Number(c, &n)
	*flag = n == 1
}

// String visits a string. One that is read shares the memory of the data.
func String(c *Codec, s *string) {
	size := c.length(len(*s))
	if c.reading {
		*s, c.in = c.in[:size], c.in[size:]
	} else {
		c.out = append(c.out, *s...)
	}
}

// Slice visits each item.
func Slice[T any](c *Codec, items *[]T, item func(*Codec, *T)) {
	if size := c.length(len(*items)); c.reading && size > 0 {
		*items = make([]T, size)
	}
	for i := range *items {
		item(c, &(*items)[i])
	}
}

// Map visits each key and value, sorted, so that equal maps give equal bytes.
func Map[V any](c *Codec, entries *map[string]V, value func(*Codec, *V)) {
	size := c.length(len(*entries))
	var key string
	var current, zero V
	if !c.reading {
		for _, key = range slices.Sorted(maps.Keys(*entries)) {
			current = (*entries)[key]
			String(c, &key)
			value(c, &current)
		}
		return
	}
	*entries = make(map[string]V, size)
	for range size {
		current = zero
		String(c, &key)
		value(c, &current)
		(*entries)[key] = current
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
