package tokens

// Table is a linear model: one signed byte for each slot, in units of 1/Scale token.
// Each byte of a text selects a few slots, and the estimate is the sum of their weights.
type Table string

// Scale is the weight of one token.
const Scale = 64

const (
	shapeBits  = 12
	pairBits   = 13
	tripleBits = 14
	quadBits   = 14
)

// The sections of a Table, from the most general to the most particular.
const (
	StartSlot   = 0
	RunSlots    = StartSlot + 1
	ByteSlots   = RunSlots + 256
	ShapeSlots  = ByteSlots + 256
	PairSlots   = ShapeSlots + 1<<shapeBits
	TripleSlots = PairSlots + 1<<pairBits
	QuadSlots   = TripleSlots + 1<<tripleBits
	TableSize   = QuadSlots + 1<<quadBits
)

const classes = "" +
	"\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x01\x00\x0f\x0f\x0f\x0f\x0f" +
	"\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f" +
	"\x01\x06\x06\x06\x06\x06\x06\x06\x06\x06\x06\x06\x06\x06\x06\x06" +
	"\x05\x05\x05\x05\x05\x05\x05\x05\x05\x05\x06\x06\x06\x06\x06\x06" +
	"\x06\x04\x04\x04\x04\x04\x04\x04\x04\x04\x04\x04\x04\x04\x04\x04" +
	"\x04\x04\x04\x04\x04\x04\x04\x04\x04\x04\x04\x06\x06\x06\x06\x06" +
	"\x06\x02\x03\x03\x03\x02\x03\x03\x03\x02\x03\x03\x03\x03\x03\x02" +
	"\x03\x03\x03\x03\x03\x02\x03\x03\x03\x02\x03\x06\x06\x06\x06\x0f" +
	"\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07" +
	"\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07" +
	"\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07" +
	"\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07\x07" +
	"\x0f\x0f\x08\x08\x08\x08\x08\x08\x08\x08\x08\x08\x08\x09\x09\x09" +
	"\x09\x09\x09\x09\x09\x09\x09\x09\x09\x09\x09\x09\x09\x09\x09\x09" +
	"\x0a\x0a\x0b\x0c\x0d\x0d\x0d\x0d\x0d\x0d\x0d\x0d\x0d\x0d\x0d\x0b" +
	"\x0e\x0e\x0e\x0e\x0e\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f\x0f"

func hash(gram uint32, bits int) uint32 { return gram * 0x9E3779B1 >> (32 - bits) }

// Count estimates the tokens in text.
func (t Table) Count(text string) int {
	if text == "" {
		return 0
	}
	sum := int(int8(t[StartSlot]))
	Slots(text, func(s uint32) { sum += int(int8(t[s])) })
	return max(1, (sum+Scale/2)/Scale)
}

// Slots visits the slots that text selects.
func Slots(text string, visit func(uint32)) {
	var w, shape uint32
	for i := range len(text) {
		b := text[i]
		if b == '\r' {
			continue
		}
		before := w
		w = w<<8 | uint32(b)
		if w == before {
			visit(RunSlots + uint32(b))
			continue
		}
		shape = shape<<4 | uint32(classes[b])
		visit(ByteSlots + uint32(b))
		visit(ShapeSlots + shape&(1<<shapeBits-1))
		visit(PairSlots + hash(w<<16>>16, pairBits))
		visit(TripleSlots + hash(w<<8>>8, tripleBits))
		visit(QuadSlots + hash(w, quadBits))
	}
}
