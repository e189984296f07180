// Package shopfile parses a shop's export. It writes nothing.
package shopfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"countersign/store"
)

// MaxSize is the most bytes in a file.
const MaxSize = 512 << 20

// Read parses the Chinook sample store's JSON. A row that can't be used is left out, and skipped says which and why.
func Read(text string) (shop store.Shop, skipped []string, err error) {
	var file chinook
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && strings.HasPrefix(strings.TrimSpace(text), "{") {
			line := strings.Count(text[:syntax.Offset], "\n") + 1
			return shop, nil, fmt.Errorf("the JSON breaks off at line %d (%w): get a fresh copy of the file", line, err)
		}
		return shop, nil, errNotChinook
	}
	if file.Customer == nil {
		return shop, nil, errNotChinook
	}
	shop, skipped = file.shop()
	if len(shop.Customers) == 0 {
		return shop, skipped, errors.New("it has no usable customer: each needs a CustomerId and a name")
	}
	return shop, skipped, nil
}

var errNotChinook = errors.New("it is not in Chinook's shape, a JSON object with Customer, Invoice and InvoiceLine lists: " +
	"use ChinookData.json, or an export like it")
