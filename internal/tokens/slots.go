package tokens

import "iter"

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

// Slots yields the slots whose weights add up to the tokens in text.
func Slots(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		const golden = 0x9E3779B1
		var last, shape uint32 // the last four bytes, and their kinds
		more := yield(StartSlot)
		for i := 0; more && i < len(text); i++ {
			b := text[i]
			if b == '\r' { // The API drops it before it counts, so CRLF costs the same as LF.
				continue
			}
			before := last
			last = last<<8 | uint32(b)
			shape = shape<<4 | uint32(kinds[b])
			if last == before { // A run costs far less than its n-grams suggest.
				more = yield(RunSlots + int(b))
				continue
			}
			// The low 24 bits of the product depend on the last three bytes alone, so one product serves both hashes.
			hash := last * golden
			more = yield(ByteSlots+int(b)) && yield(ShapeSlots+int(shape&(1<<shapeBits-1))) &&
				yield(TripleSlots+int(hash<<8>>(32-tripleBits))) && yield(QuadSlots+int(hash>>(32-quadBits)))
		}
	}
}
