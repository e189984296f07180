package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf16"
)

// JSON encodes a value on one line that is safe to print: the control and invisible characters that encoding/json
// leaves as they are get escaped too.
func JSON(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	unsafe := func(r rune) bool { return r >= unicode.MaxASCII && unicode.In(r, unicode.Cc, unicode.Cf) }
	if err != nil || !bytes.ContainsFunc(data, unsafe) {
		return data, err
	}
	var out bytes.Buffer
	for _, r := range string(data) {
		if !unsafe(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.Bytes(), nil
}
