package store

import (
	"encoding/binary"
	"strconv"
)

// Number is a key made of a number that is not negative.
type Number string

// Num makes a key of n.
func Num(n int64) Number { return Number(strconv.FormatInt(n, 10)) }

// Int is the number that the key stands for.
func (n Number) Int() int64 {
	value, _ := strconv.ParseInt(string(n), 10, 64)
	return value
}

// A key is a series of parts, each led by its length. So no id can pass for the prefix of another, and ids sort as
// people count them: H-9 before H-10.
func appendPart(key []byte, part string) []byte {
	longer := append(make([]byte, 0, len(key)+2+len(part)), key...)
	longer = binary.BigEndian.AppendUint16(longer, uint16(min(len(part), 0xfeff))) //nolint:gosec // min bounds it
	return append(longer, part...)
}

func splitKey(key []byte) []string {
	var parts []string
	for len(key) >= 2 {
		end := min(2+int(binary.BigEndian.Uint16(key)), len(key))
		parts, key = append(parts, string(key[2:end])), key[end:]
	}
	return parts
}

// beyond is greater than every key that starts with prefix, and less than all later keys.
func beyond(prefix []byte) []byte { return append(prefix[:len(prefix):len(prefix)], 0xff) }
