package cache

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"
	"unsafe"
)

// Codec writes or reads a value through one description of its fields, so the two directions cannot drift apart.
// It stands in for encoding/gob and encoding/json, whose first use costs more than the rest of a hook event.
type Codec struct {
	reading bool
	sizing  bool
	damaged bool
	size    int
	in      string
	out     []byte
}

// Encode returns the bytes of the fields that describe visits.
func Encode(describe func(*Codec)) string {
	// Growing a buffer would touch twice the memory, and fresh pages are what costs time.
	c := Codec{sizing: true}
	describe(&c)
	c = Codec{out: make([]byte, 0, c.size)}
	describe(&c)
	return unsafe.String(unsafe.SliceData(c.out), len(c.out))
}

// Decode fills the fields that describe visits, and reports whether data held exactly those.
func Decode(data string, describe func(*Codec)) bool {
	c := Codec{reading: true, in: data}
	describe(&c)
	return !c.damaged && c.in == ""
}

// Number visits an integer of any kind.
func Number[N ~int | ~int64 | ~uint8 | ~uint64](c *Codec, n *N) {
	if c.sizing {
		c.size += (bits.Len64(uint64(*n)|1) + 6) / 7
		return
	}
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
	case c.sizing:
		c.size += size
	default:
		c.out = append(c.out, *s...)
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
	size := c.length(len(*entries))
	var pair, zero struct {
		key   K
		value V
	}
	visit := func() {
		key(c, &pair.key)
		value(c, &pair.value)
	}
	switch {
	case c.reading:
		*entries = make(map[K]V, size)
		for range size {
			pair = zero
			visit()
			(*entries)[pair.key] = pair.value
		}
	case c.sizing:
		for pair.key, pair.value = range *entries {
			visit()
		}
	default:
		keys := slices.AppendSeq(make([]K, 0, size), maps.Keys(*entries))
		slices.Sort(keys)
		for _, pair.key = range keys {
			pair.value = (*entries)[pair.key]
			visit()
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
