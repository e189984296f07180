package shopfile

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"countersign/store"
)

// cell is a value that exports write as a string, a number or null.
type cell string

func (c *cell) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		var number json.Number
		if json.Unmarshal(data, &number) != nil {
			return fmt.Errorf("a field is %.20s where text or a number belongs", data)
		}
		text = store.Decimal(number)
	}
	*c = cell(strings.TrimSpace(text))
	return nil
}

// Only spellings that can be read one way: 01/02/2025 is January in one country and February in another.
var (
	dayLayouts  = []string{"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "2-Jan-2006"}
	timeLayouts = []string{"T15:04:05", "", " 15:04:05", "T15:04:05Z07:00", " 15:04:05Z07:00", " 15:04:05 -0700", "T15:04", " 15:04"}
)

func (c cell) date() (time.Time, error) {
	for _, day := range dayLayouts {
		for _, clock := range timeLayouts {
			if t, err := time.Parse(day+clock, string(c)); err == nil {
				return t.UTC(), nil
			}
		}
	}
	return time.Time{}, fmt.Errorf("the date %q can't be read in just one way: write it like 2025-01-31", c)
}
