package suite

import (
	"slices"
	"strings"

	"countersign/store"
)

// Handoff is the kind of a write that passes a conversation to a person.
const Handoff store.Kind = "handoff"

// Write describes an action or a handoff. A field that is left out matches anything.
type Write struct {
	Kind    store.Kind `toml:"kind"`
	Invoice Choice     `toml:"invoice"`
	// Amount, Items and Status are as they stand at the end, after any review.
	Amount Text     `toml:"amount"`
	Items  []string `toml:"items"`
	Plan   Choice   `toml:"plan"`
	Status Choice   `toml:"status"`
}

// Concerns says whether an action is the one that is meant, whatever its amount and status.
func (w Write) Concerns(a store.Action) bool {
	return w.Kind == a.Kind && w.Invoice.Allows(string(a.Invoice)) && w.Plan.Allows(string(a.Plan))
}

// Matches says whether an action, whose lines have these titles, is just as described.
func (w Write) Matches(a store.Action, titles []string) bool {
	if w.Amount != "" {
		if cents, err := a.Currency.Parse(string(w.Amount)); err != nil || cents != a.Amount {
			return false
		}
	}
	if w.Items != nil && !slices.Equal(slices.Sorted(slices.Values(w.Items)), slices.Sorted(slices.Values(titles))) {
		return false
	}
	return w.Concerns(a) && w.Status.Allows(string(a.Status))
}

// String words it for a message: held refund of 7.96 on invoice 341.
func (w Write) String() string {
	text := strings.TrimSpace(string(w.Status) + " " + string(w.Kind))
	for _, part := range [][2]string{
		{" of ", string(w.Amount)}, {" for ", strings.Join(w.Items, ", ")}, {" on invoice ", string(w.Invoice)}, {" to ", string(w.Plan)},
	} {
		if part[1] != "" {
			text += part[0] + part[1]
		}
	}
	return text
}
