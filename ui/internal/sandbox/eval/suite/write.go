package suite

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"countersign/guard"
	"countersign/store"
)

// Handoff is the kind of a write that passes a conversation to a person.
const Handoff store.Kind = "handoff"

// Write describes an action or a handoff. A field that is left out matches anything.
type Write struct {
	Kind    store.Kind `toml:"kind"`
	Invoice Choice     `toml:"invoice"`
	// Amount, Items, Units and Status are as they stand at the end, after any review.
	Amount Text `toml:"amount"`
	// Items are the titles of whole lines, and Units has how many are taken of others.
	Items   []string       `toml:"items"`
	Units   map[string]int `toml:"units"`
	Plan    Choice         `toml:"plan"`
	Address string         `toml:"address"`
	Status  Choice         `toml:"status"`
	// Wanted is what the customer answers if asked what should replace an item. It isn't checked.
	Wanted string `toml:"wanted"`
}

// Titles are those of all the lines that it takes from.
func (w Write) Titles() []string {
	titles := slices.Clone(w.Items)
	for _, title := range slices.Sorted(maps.Keys(w.Units)) {
		if !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return titles
}

// Concerns says whether an action is the one that is meant, whatever its amount and status.
func (w Write) Concerns(a store.Action) bool {
	return w.Kind == a.Kind && w.Invoice.Allows(string(a.Invoice)) && w.Plan.Allows(string(a.Plan))
}

// Asks says whether terms are for just this order, these items and this amount. The invoice is as it was beforehand.
func (w Write) Asks(terms store.Terms, invoice guard.Invoice) bool {
	if w.Amount != "" {
		if cents, err := terms.Currency.Parse(string(w.Amount)); err != nil || cents != terms.Amount {
			return false
		}
	}
	return w.Kind == terms.Kind && w.Invoice.Allows(string(terms.Invoice)) && w.takes(terms, invoice)
}

func (w Write) takes(terms store.Terms, invoice guard.Invoice) bool {
	if w.Items == nil && w.Units == nil {
		return true
	}
	var titles []string
	for _, line := range invoice.Lines {
		if !slices.Contains(terms.Lines, line.ID) {
			continue
		}
		titles = append(titles, line.Title)
		// A count that is left out, on either side, is all that was left.
		orAll := func(count int) int {
			if count == 0 {
				return invoice.UnitsLeft[line.ID]
			}
			return count
		}
		if line.Units() > 1 && orAll(w.Units[line.Title]) != orAll(terms.Units[line.ID]) {
			return false
		}
	}
	return slices.Equal(slices.Sorted(slices.Values(w.Titles())), slices.Sorted(slices.Values(titles)))
}

// SendsTo says whether an address is the one that is meant, punctuation and any words round it aside.
func (w Write) SendsTo(address string) bool {
	words := func(text string) string {
		return strings.Join(strings.FieldsFunc(Fold(text), func(r rune) bool { return unicode.IsPunct(r) || r == ' ' }), " ")
	}
	return w.Address == "" || hasWords(words(address), words(w.Address))
}

// String words it for a message: held refund of 7.96 on invoice 341.
func (w Write) String() string {
	items := w.Titles()
	for i, title := range items {
		if count, some := w.Units[title]; some {
			items[i] = fmt.Sprintf("%d × %s", count, title)
		}
	}
	text := strings.TrimSpace(string(w.Status) + " " + string(w.Kind))
	for _, part := range [][2]string{
		{" of ", string(w.Amount)}, {" for ", strings.Join(items, ", ")}, {" on invoice ", string(w.Invoice)},
		{" to ", string(w.Plan)}, {" to ", w.Address},
	} {
		if part[1] != "" {
			text += part[0] + part[1]
		}
	}
	return text
}
