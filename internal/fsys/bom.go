package fsys

// BOM is the byte order mark, which some editors put at the start of a UTF-8 file.
const BOM = "\ufeff"

// TrimBOM returns a file's content without its byte order mark.
func TrimBOM[T string | []byte](content T) T {
	if len(content) >= len(BOM) && string(content[:len(BOM)]) == BOM {
		return content[len(BOM):]
	}
	return content
}
