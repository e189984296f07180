package resolve_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"countersign/agent/internal/resolve"
	"countersign/agent/internal/text"
	"countersign/guard"
	"countersign/store"
)

var today = time.Date(2026, 3, 20, 12, 0, 0, 0, time.UTC)

func records() *resolve.Records {
	item := func(id store.LineID, title string, units int, each store.Cents) store.Line {
		return store.Line{ID: id, Kind: store.LineItem, Title: title, Quantity: units, Amount: store.Cents(units) * each}
	}
	order := func(id store.InvoiceID, age int, lines ...store.Line) (v guard.Invoice) {
		v.ID, v.Currency, v.Date, v.Lines = id, "USD", today.AddDate(0, 0, -age), lines
		for _, line := range lines {
			v.Total += line.Amount
		}
		return v
	}
	return resolve.New([]guard.Invoice{
		order("5003", 1, item("tent", "Ridge Tent", 1, 25000), item("stove", "Camp Stove", 1, 6000)),
		order("5002", 40, item("mug", "Tin Mug", 4, 1500), item("lantern", "Storm Lantern", 1, 4000), item("mat", "Doormat", 1, 2000)),
		order("INV-0042", 400, item("jacket", "Trail Jacket - M", 1, 9000), item("old", "Camp Stove", 1, 5500)),
	}, today)
}

// describe writes a match as "5002 mug×2 lantern", with ? for a count or a choice of lines that is left open.
func describe(m resolve.Match) string {
	var picks []string
	for _, pick := range m.Picks {
		s := string(pick.Invoice)
		for _, line := range pick.Lines {
			s += " " + string(line)
			if n, ok := pick.Units[line]; ok {
				s += strings.Replace(fmt.Sprint("×", n), "×0", "×?", 1)
			}
		}
		if pick.Open {
			s += " ?"
		}
		picks = append(picks, s)
	}
	s := strings.Join(picks, map[bool]string{true: " or ", false: " and "}[m.Either])
	if m.Unknown != "" {
		s += "no " + string(m.Unknown)
	}
	if m.Doubt {
		s += " (a guess)"
	}
	return s
}

func TestPurchase(t *testing.T) {
	r := records()
	for message, want := range map[string]string{
		// Orders.
		"refund #5002":                     "5002",
		"refund invoice 42":                "INV-0042",
		"refund orders 5002 and 5003":      "5002 and 5003",
		"refund order 5002, no wait, 5003": "5003",
		"refund order 9999":                "no 9999",
		"refund my last order":             "5003",
		"refund my first order":            "INV-0042",
		"refund yesterday's order":         "5003",
		"refund my February 2025 order":    "INV-0042",
		"refund the $120 order":            "5002",
		"refund the order with the tent":   "5003",
		"I have waited 5002 minutes":       "",
		"I want a refund":                  "",
		// Lines.
		"refund the lantern and the doormat":             "5002 lantern mat",
		"refund the lantern, keep the doormat":           "5002 lantern",
		"refund all of 5002 except the mugs":             "5002 lantern mat",
		"don't refund the mugs, refund the lantern":      "5002 lantern",
		"I want the lantern refunded, the mugs are fine": "5002 lantern",
		"refund the stove":                               "5003 stove or INV-0042 old",
		"refund the torch on 5002":                       "5002 ?",
		"refund the lanturn":                             "5002 lantern (a guess)",
		"refund the tent pole":                           "5003 tent (a guess)",
		"refund 5002, the lantern is broken":             "5002 (a guess)",
		// Units.
		"refund one of the four mugs":         "5002 mug×1",
		"refund the mugs":                     "5002 mug",
		"refund the mug":                      "5002 mug×?",
		"refund some of the mugs":             "5002 mug×?",
		"I bought four mugs and two are bent": "5002 mug×2",
		"only three of the four mugs arrived": "5002 mug×1 (a guess)",
		"refund nine mugs":                    "5002 mug×?",
	} {
		ws := text.Split(message)
		r.Mark(ws)
		if got := describe(r.Purchase(ws, resolve.Thread{})); got != want {
			t.Errorf("%q gave %q, want %q", message, got, want)
		}
	}
}

func TestTheThreadSettlesWhatTheWordsLeaveOpen(t *testing.T) {
	thread := resolve.Thread{Focus: resolve.Pick{Invoice: "INV-0042"}, Listed: []resolve.Pick{{Invoice: "5002"}, {Invoice: "5003"}}}
	for message, want := range map[string]string{"refund the stove": "INV-0042 old", "the second one": "5003", "the stove on 5003": "5003 stove"} {
		if got := describe(records().Purchase(text.Split(message), thread)); got != want {
			t.Errorf("%q gave %q, want %q", message, got, want)
		}
	}
}

func TestAnAmountIsReadOnlyIfItHasOneReading(t *testing.T) {
	for message, want := range map[string]store.Cents{
		"a $5 credit":                      500,
		"five dollars and fifty cents":     550,
		"3,50 please":                      350,
		"I paid $40, so give me $4 credit": 400,
		"$10 and not $20":                  1000,
		"$5 or $6":                         0,
		"€5":                               0,
		"-$5":                              0,
		"$5k":                              0,
		"order 5002 took 9 days":           0,
	} {
		if got := resolve.Amount(text.Split(message), "USD", false); got != want {
			t.Errorf("%q gave %d, want %d", message, got, want)
		}
	}
}

func TestAddress(t *testing.T) {
	for message, want := range map[string]string{
		"send order 5003 to 12 Alder Road, Leeds LS6 2AB instead":   "12 Alder Road, Leeds LS6 2AB",
		"it should be 4 Hill St, Oslo, not 9 Elm Street":            "4 Hill St, Oslo",
		"my address is Hauptstraße 5, 10115 Berlin. Thanks so much": "Hauptstraße 5, 10115 Berlin",
		"is order 5003 on its way":                                  "",
	} {
		if from, to := resolve.Address(message); message[from:to] != want {
			t.Errorf("%q gave %q, want %q", message, message[from:to], want)
		}
	}
}
