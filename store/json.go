package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"unicode"
	"unicode/utf16"

	"github.com/segmentio/encoding/ascii"
	fastjson "github.com/segmentio/encoding/json"
)

// JSON encodes a value on one line that is safe to print: the control and invisible characters that encoding/json
// leaves as they are get escaped too.
func JSON(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	unsafe := func(r rune) bool { return r >= unicode.MaxASCII && unicode.In(r, unicode.Cc, unicode.Cf) }
	if err != nil || ascii.ValidPrint(data) || !bytes.ContainsFunc(data, unsafe) {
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

var modestNumber = regexp.MustCompile(`^-?[\d.]{1,60}([eE][-+]?\d{1,2})?$`)

// Decimal writes a JSON number exactly, in its shortest plain form. Spreadsheets and data frames write the id 6 as 6.0
// and the amount 0.99 as 9.9E-01.
func Decimal(number json.Number) string {
	if !modestNumber.MatchString(string(number)) {
		return string(number)
	}
	exact, ok := new(big.Rat).SetString(string(number))
	if !ok {
		return string(number)
	}
	places, _ := exact.FloatPrec()
	return exact.FloatString(places)
}

// unmarshal reads a row that this package wrote, several times faster than encoding/json. Writing stays with that, since
// its exact bytes are part of the format.
func unmarshal(data []byte, into any) error { return fastjson.Unmarshal(data, into) }

// ParseRecord reads a trail record's bytes.
func ParseRecord(data []byte) (record Record, err error) {
	err = unmarshal(data, &record)
	return record, err
}
