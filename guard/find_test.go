package guard_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/guard/internal/index"
	"countersign/store"
)

func (d *desk) finds(text, want string) {
	d.t.Helper()
	var found []string
	for _, match := range must(d.Find(reviewer, text, 0)) {
		found = append(found, fmt.Sprint(match.Type, " ", match.ID))
	}
	equal(d.t, "what "+text+" finds", strings.Join(found, ", "), want)
}

func (d *desk) imports(shop store.Shop) {
	d.t.Helper()
	if got := must(d.Import(context.Background(), lead, shop, guard.Importing{})); got.Skipped != nil {
		d.t.Fatalf("skipped: %v", got.Skipped)
	}
}

// withPeople adds customers whose names are hard to type, and an order with a payment's id.
func withPeople(d *desk) *desk {
	shop := store.Shop{Invoices: []store.Invoice{bill("#A1001", "10", day, 500), bill("#A10012", "11", day, 500)}}
	shop.Invoices[0].PaymentID = "pi_3Nq8x"
	for i, name := range []string{"Zoë Mary O’Brien-Łaska", "Ada Quillon", "佐藤 美咲"} {
		shop.Customers = append(shop.Customers, persona(store.CustomerID(fmt.Sprint(10+i)), name, store.USD))
	}
	shop.Customers[0].Details.Email = "Zoe.OB@example.com"
	d.imports(shop)
	return d
}

func TestFindTakesWhatPeopleHaveToHand(t *testing.T) {
	d := withPeople(newDesk(t))
	d.amend("", `settlement = "ledger"`, `settlement = "external"`)
	paid := d.approve(d.hold(with(refund(bob, "201"), func(p *guard.Proposal) { p.Ticket = "ZD-4411" })))
	must(d.Settle(lead, paid.ID, "re_9Kx2"))
	d.hold(with(credit("new@example.com", "9"), func(p *guard.Proposal) { p.CustomerName = "Nia Newcomer" }))
	for text, want := range map[string]string{
		"ada": "customer 1, customer 11", "QUILL": "customer 1, customer 11", "quillon ada": "customer 11", "a quillo": "customer 11",
		"zoe": "customer 10", "obrien": "customer 10", "O'Brien": "customer 10", "zoe laska": "customer 10", "美咲": "customer 12",
		" zoe.ob@EXAMPLE.com ": "customer 10", "zoe.o": "customer 10", "zoe.ob@example.org": "", "eva hola": "customer 4",
		"a1001": "invoice #A1001", "#A100": "invoice #A1001, invoice #A10012", "pi_3Nq8x": "invoice #A1001", "pi_3N": "invoice #A1001",
		"2": "customer 2, action H-2", "h-1": "action H-1", "zd-4411": "action H-1", "#4411": "action H-1", "re_9Kx2": "action H-1",
		"newcomer": "action H-2", "NEW@example.com": "action H-2", "": "", "%": "", "\x00\xff": "", strings.Repeat("a", 5000): "",
	} {
		d.finds(text, want)
	}
	equal(t, "the match", must(d.Find(auditor, "4411", 1))[0], guard.Match{
		Type: guard.MatchAction, ID: "H-1", Customer: bob, Name: "Bob Marsh", About: "ticket ZD-4411",
	})
	refused(t, errOf(d.Find(bot, "ada", 0)), "only staff")

	d.imports(store.Shop{Customers: []store.Persona{persona(ada, "Ada Byron", store.USD)}})
	d.finds("quill", "customer 11")
	d.restoredAt(place(t)).finds("byron", "customer 1")
}

func TestAnErasedCustomerIsNotFoundAndLeavesNoTerm(t *testing.T) {
	d := withPeople(newDesk(t))
	asked := with(credit("10", "9"), func(p *guard.Proposal) { p.Ticket, p.CustomerName = "larch-77", "Zoë O’Brien" })
	d.hold(asked)
	d.ok(d.Reindex(t.Context(), nil))
	d.finds("larch", "action H-1")
	must(d.Erase(t.Context(), lead, "10"))
	equal(t, "troubles", len(must(d.Troubles())), 0)
	asked.Ticket, asked.Amount = "", "8"
	d.hold(asked) // an agent sends the name again
	for range 2 {
		for _, text := range []string{"zoe", "obrien", "zoe.ob@example.com", "larch", "10"} {
			d.finds(text, "")
		}
		for _, text := range []string{"obrien", "Brien", "zoe.ob", "larch"} {
			equal(t, "the bytes having "+text, d.bytesHave(text), false)
		}
		d.ok(d.Reindex(t.Context(), nil))
	}
	equal(t, "the name on their order", must(d.Find(lead, "A1001", 0))[0].Name, "(erased)")
}

func TestAStoreThatTakesNoWritesIsStillSearched(t *testing.T) {
	d := newDesk(t)
	s := must(store.Open(d.config.Dir))
	defer s.Close()
	d.ok(s.Update(func(tx *store.Tx) error { index.Discard(tx); return nil }))
	d.ok(s.Halt("a test"))
	d.finds("marsh", "customer 2")
	equal(t, "the orders sold", must(d.Report(t.Context(), time.Time{})).Refunding[0].Orders, 8)
}

func TestTheTrailIsSearchedByCustomerOrderAndAction(t *testing.T) {
	d := newDesk(t)
	first := d.hold(refund(ada, "101", "a"))
	d.hold(refund(bob, "201"))
	d.ask("", refund(ada, "fee"))
	d.approve(first)
	about := func(match guard.Match, before int64) (events []string) {
		for _, e := range all(d.About([]guard.Match{match}, before)) {
			events = append(events, strings.TrimSpace(fmt.Sprint(e.Type, " ", e.Action)))
		}
		return events
	}
	adas := guard.Match{Type: guard.MatchCustomer, Customer: ada}
	equal(t, "Ada's", fmt.Sprint(about(adas, 0)), "[approved H-1 proposed H-3 persona_picked proposed H-1]")
	equal(t, "Ada's earlier ones", len(about(adas, d.records())), 3)
	equal(t, "the order's", fmt.Sprint(about(guard.Match{Type: guard.MatchInvoice, ID: "#101"}, 0)), "[approved H-1 proposed H-1]")
	equal(t, "the action's", fmt.Sprint(about(guard.Match{Type: guard.MatchAction, ID: "H-2"}, 0)), "[proposed H-2]")
}
