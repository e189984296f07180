package resolve

import (
	"fmt"
	"testing"
	"time"

	"countersign/store"
)

func twoOrders() Context {
	return Context{Now: time.Date(2026, 1, 10, 0, 0, 0, 0, time.UTC), Invoices: []store.Invoice{
		invoice("12", "2025-11-13", song("3", "Give Me Shelter", "Marlowe", "Roofs", "Rock"), song("4", "Nocturne", "Ondine", "Nights", "Jazz")),
		invoice("11", "2024-03-02", song("1", "Juniper", "Marlowe", "Roofs", "Rock")),
	}}
}

func TestSelectCoversAllThatFits(t *testing.T) {
	for text, want := range map[string]string{
		"what have I bought":           "[{12 []} {11 []}]",
		"anything by marlowe":          "[{12 [3]} {11 []}]",
		"rock songs in 2025":           "[{12 [3]}]",
		"orders over $1":               "[{12 []}]",
		"jazz on my last order":        "[{12 [4]}]",
		"in the last 3 months":         "[{12 []}]",
		"what did I buy before 2025":   "[{11 []}]",
		"have I bought any blues":      "[]",
		"have I bought any Stravinsky": "[]",
	} {
		if got := fmt.Sprint(Select(text, twoOrders(), []string{"Rock", "Jazz", "Blues"}).Picks); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestQuotedMarksOnlyTitlesAndArtists(t *testing.T) {
	for text, want := range map[string]string{
		"how much was give me shelter?": `how much was "give me shelter"?`,
		`refund "Juniper" by Marlowe`:   `refund "Juniper" by "Marlowe"`,
		"my jazz tracks":                "my jazz tracks",
	} {
		if got := Quoted(text, twoOrders()); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
