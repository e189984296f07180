package dialog_test

import (
	"strings"
	"testing"

	"countersign/agent"
	"countersign/agent/ollamatest"
	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
)

func say(t testing.TB, a *agent.Agent, session *guard.Session, thread store.ThreadID, message string) agent.Turn {
	t.Helper()
	turn, err := a.Chat(t.Context(), session, thread, message, nil)
	if err != nil {
		t.Fatal(err)
	}
	return turn
}

func TestTheOwnersPageIsQuotedFromTheNextTurn(t *testing.T) {
	const question, answer = "could my flask be engraved?", "We engrave up to **twelve** letters, for $4."
	gate, session := open(t, parcelShop())
	a := agent.Builtin()
	if reply := say(t, a, session, "", question).Reply; reply.Missed != question || reply.Asks == nil {
		t.Errorf("before the page: %+v", reply)
	}
	if err := gate.ApplyPage(lead, helppage.Name, "## Engraving\n> can you engrave it?\n> is engraving possible?\n"+answer); err != nil {
		t.Fatal(err)
	}
	if reply := say(t, a, session, "", question).Reply; reply.Answer != "Engraving" || !strings.HasPrefix(reply.Text, answer) || reply.Missed != "" {
		t.Errorf("after the page: %+v", reply)
	}
}

func TestAModelsMisreadingRaisesNothingUnconfirmed(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "wrong"})
	a, err := agent.Choose(t.Context(), agent.Options{Host: server.URL, Model: "wrong"})
	if err != nil {
		t.Fatal(err)
	}
	for _, label := range []string{"refund", "exchange", "cancel", "address", "compensation", "human", "login"} {
		server.Reply(label)
		_, session := open(t, parcelShop())
		turn := say(t, a, session, "", "I paid $85 for order 5004")
		if writes := written(t, session); len(writes) > 0 || turn.Reply.Asks == nil {
			t.Errorf("read as %s, it wrote %v: %s", label, writes, turn.Reply.Text)
		}
	}
}

func TestAnAnswerThatMayHaveMissedOffersItsRivals(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "torn"})
	a, err := agent.Choose(t.Context(), agent.Options{Host: server.URL, Model: "torn"})
	if err != nil {
		t.Fatal(err)
	}
	server.Play(ollamatest.Answer{Text: "total", Odds: map[string]float64{"total": 0.75, "tracking": 0.25}})
	_, session := open(t, parcelShop())
	first := say(t, a, session, "", "注文")
	if asks := first.Reply.Asks; !strings.Contains(first.Reply.Text, "You spent") || asks == nil || asks.Choices[0].Intent != "order_status" {
		t.Fatalf("the first reply is %q", first.Reply.Text)
	}
	if second := say(t, a, session, first.Thread, "1"); !strings.Contains(second.Reply.Text, "TRK5003") {
		t.Errorf("the second reply is %q", second.Reply.Text)
	}
}

func TestAnOrderThatIsOnlyAuthorisedIsCancelledAndNoOtherRefunded(t *testing.T) {
	shop := parcelShop()
	shop.Invoices[3].Payment = store.PaymentUnpaid
	conversation{"Cancel my last order", "cancellation 5004 $0.00", "review"}.check(t, shop)
	conversation{"refund my last order", "", "Nothing has been charged | cancel"}.check(t, shop)
}

func TestOrdersWithoutLinesAreListed(t *testing.T) {
	shop := parcelShop()
	for i := range shop.Invoices {
		shop.Invoices[i].Lines = nil
	}
	conversation{"show my orders", "", "4 orders | 5001"}.check(t, shop)
}

// BenchmarkTurn is one of builtin's turns, with the store's writes. The long message is as long as one can be.
func BenchmarkTurn(b *testing.B) {
	for name, message := range map[string]string{
		"short": "where is my tent, and how much have I spent this year?",
		"long":  strings.Repeat("where is the tent and the mug, ", 320),
	} {
		b.Run(name, func(b *testing.B) {
			_, session := open(b, parcelShop())
			a := agent.Builtin()
			say(b, a, session, "", message)
			for b.Loop() {
				say(b, a, session, "", message)
			}
		})
	}
}
