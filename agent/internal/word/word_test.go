package word

import (
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

func TestRequestsSaysHowAHandoffStands(t *testing.T) {
	day := time.Date(2026, 3, 20, 0, 0, 0, 0, time.UTC)
	for want, handoff := range map[string]store.Handoff{
		"is with our support team":             {},
		"has been answered, and is still open": {AnsweredBy: "lead"},
		"was closed on 20 Mar 2026":            {ClosedAt: day},
		"answered by a colleague, and closed":  {AnsweredBy: "lead", ClosedAt: day},
	} {
		if got := (Shop{Noun: "invoice", Tell: guard.Tell}).Requests(guard.Requests{Handoffs: []store.Handoff{handoff}}, guard.Account{}); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
