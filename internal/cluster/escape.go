package cluster

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// escapeForYAML escapes the characters that JSON may hold bare but YAML may
// not. The server reads an apply's JSON with a YAML parser, which would refuse
// most of them, and turn U+0085 into a space.
func escapeForYAML(data []byte) []byte {
	var escaped []byte
	for {
		i := bytes.IndexFunc(data, func(r rune) bool { return r >= 0x7F && r <= 0x9F || r == 0xFFFE || r == 0xFFFF })
		if i < 0 {
			return append(escaped, data...)
		}
		r, size := utf8.DecodeRune(data[i:])
		escaped, data = fmt.Appendf(append(escaped, data[:i]...), `\u%04x`, r), data[i+size:]
	}
}
