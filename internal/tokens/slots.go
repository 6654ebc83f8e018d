package tokens

const (
	shapeBits  = 12 // the kinds of three bytes
	tripleBits = 14
	quadBits   = 14
)

// The sections of a Table. The general ones carry text that the particular ones never saw.
const (
	StartSlot   = 0                           // once per text
	RunSlots    = StartSlot + 1               // a byte that repeats the four before it
	ByteSlots   = RunSlots + 256              // any other byte,
	ShapeSlots  = ByteSlots + 256             // its kind and that of the two before it,
	TripleSlots = ShapeSlots + 1<<shapeBits   // a hash of the last three bytes
	QuadSlots   = TripleSlots + 1<<tripleBits // and one of the last four
	TableSize   = QuadSlots + 1<<quadBits
)

// kinds sorts bytes into 16 kinds:
//
//	0 line feed    4 capital      8 leads Latin        12 leads kana
//	1 blank        5 digit        9 leads Greek–Arabic 13 leads Han, Hangul
//	2 vowel        6 other ASCII 10 leads Indic, Thai  14 leads emoji; invalid
//	3 consonant    7 continues   11 leads symbols      15 Markdown's # * - = _ `
var kinds = [256]uint8{
	6, 6, 6, 6, 6, 6, 6, 6, 6, 1, 0, 6, 6, 6, 6, 6, // 0x00
	6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, // 0x10
	1, 6, 6, 15, 6, 6, 6, 6, 6, 6, 15, 6, 6, 15, 6, 6, // 0x20
	5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 6, 6, 6, 15, 6, 6, // 0x30
	6, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, // 0x40
	4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 6, 6, 6, 6, 15, // 0x50
	15, 2, 3, 3, 3, 2, 3, 3, 3, 2, 3, 3, 3, 3, 3, 2, // 0x60
	3, 3, 3, 3, 3, 2, 3, 3, 3, 2, 3, 6, 6, 6, 6, 6, // 0x70
	7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, // 0x80
	7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, // 0x90
	7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, // 0xA0
	7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, // 0xB0
	14, 14, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 9, 9, 9, // 0xC0
	9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, // 0xD0
	10, 10, 11, 12, 13, 13, 13, 13, 13, 13, 13, 13, 13, 13, 13, 11, // 0xE0
	14, 14, 14, 14, 14, 14, 14, 14, 14, 14, 14, 14, 14, 14, 14, 14, // 0xF0
}

// window is the last four bytes of a text and their kinds.
type window struct{ bytes, kinds uint32 }

func (w window) push(b byte) window {
	return window{bytes: w.bytes<<8 | uint32(b), kinds: w.kinds<<4 | uint32(kinds[b])}
}

// continuesRun reports whether the last byte merely lengthens a run, which costs far less than its n-grams suggest.
func (w window) continuesRun(before window) bool { return w.bytes == before.bytes }

func (w window) slots() (single, shape, triple, quad int) {
	const golden = 0x9E3779B1
	hash := w.bytes * golden
	// The low 24 bits of the product depend on the last three bytes alone, so one product serves both.
	return ByteSlots + int(uint8(w.bytes)),
		ShapeSlots + int(w.kinds&(1<<shapeBits-1)),
		TripleSlots + int(hash<<8>>(32-tripleBits)),
		QuadSlots + int(hash>>(32-quadBits))
}

// ignored says that the API drops the byte before it counts, so CRLF costs the same as LF.
func ignored(b byte) bool { return b == '\r' }

// Slots lists the slots whose weights Table.Count adds up for text.
func Slots(text string) []uint16 {
	slots := append(make([]uint16, 0, 1+4*len(text)), StartSlot)
	var w window
	for _, b := range []byte(text) {
		if ignored(b) {
			continue
		}
		before := w
		w = w.push(b)
		if w.continuesRun(before) {
			slots = append(slots, RunSlots+uint16(b))
			continue
		}
		single, shape, triple, quad := w.slots()
		slots = append(slots, uint16(single), uint16(shape), uint16(triple), uint16(quad))
	}
	return slots
}
