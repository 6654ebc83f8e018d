package fsys

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte order mark, which some editors put at the start of a UTF-8 file.
const BOM = "\ufeff"

// Decode returns the text of a data file as UTF-8, without its byte order mark. It is not for an instruction file,
// which the host does not decode and whose offsets must stay those on the disk.
func Decode(content string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), content) // It replaces what is not valid.
	return text
}

// EncodeLike returns a text in the encoding of the content that it replaces.
func EncodeLike(content []byte, text string) []byte {
	switch start := string(content[:min(len(content), len(BOM))]); {
	case start == BOM:
		text = BOM + text
	case strings.HasPrefix(start, "\xff\xfe"): // Windows PowerShell writes this.
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text) // Any text can be.
	}
	return []byte(text)
}
