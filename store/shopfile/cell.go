package shopfile

import (
	"encoding/json"
	"fmt"
	"strings"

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
