package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/orders"
	"countersign/guard/internal/policy"
	"countersign/store"
)

// Order returns an invoice whoever owns it, by its number as people type it or the platform's id, or [ErrNotFound].
func (g *Gate) Order(id store.InvoiceID) (invoice Invoice, err error) {
	err = g.read(func(t *txn) error {
		b, err := t.order(id)
		invoice = t.invoiceOf(b)
		return err
	})
	return invoice, err
}

func (t *txn) order(id store.InvoiceID) (orders.Balance, error) {
	r := orders.NewReader(t.Tx)
	invoice, ok := r.Anyones("", store.InvoiceID(strings.TrimSpace(string(id))))
	if !ok {
		return orders.Balance{}, errorf(ErrNotFound, "there is no order %q: `console find` looks one up", id)
	}
	return r.Balance(invoice), nil
}

// Confirm ends the doubt about an order. A lead gives the one of its two figures, before holds, that is truly left.
func (g *Gate) Confirm(by store.Name, id store.InvoiceID, left string) (invoice Invoice, err error) {
	err = g.writeAs(by, lead("say what is left on an order"), func(t *txn) error {
		b, err := t.order(id)
		if err != nil {
			return err
		} else if b.Doubt == "" {
			return fmt.Errorf("there is no doubt about order %s: %s is left", b.Name(), b.Currency.Format(b.Unpaid()))
		}
		amount, err := b.Currency.Parse(left)
		if err != nil {
			return err
		} else if amount != b.Unpaid() && amount != b.UnpaidAtMost() {
			return fmt.Errorf("the files allow %s or %s: give one of those, or import a newer export",
				b.Currency.Format(b.Unpaid()), b.Currency.Format(b.UnpaidAtMost()))
		}
		now := store.Moment{At: t.now, Batch: books.Count(t.Tx, store.CountIssued, store.IssuedBatches)}
		t.record(store.Record{Type: store.EventConfirmed, Customer: b.Customer, Confirmation: new(b.Confirm(amount > b.Unpaid(), now))})
		t.review(b.ID, nil)
		b, err = t.order(b.ID)
		invoice = t.invoiceOf(b)
		return err
	})
	return invoice, err
}

// review brings our claims on an order into line with what is now known of it. The holds in changed are flagged.
func (t *txn) review(id store.InvoiceID, changed []store.ActionID) {
	b, err := t.order(id)
	if err != nil {
		return
	}
	for _, reversed := range b.Reversed {
		a, _ := store.Actions.Get(t.Tx, reversed)
		t.notify(t.payoutEvent(a, store.EventPayoutFailed, "the billing system has since listed it as failed"))
	}
	for _, c := range b.Claims() {
		if c.Status == store.Held {
			a, _ := store.Actions.Get(t.Tx, c.Action)
			t.refresh(a, slices.Contains(changed, a.ID))
		}
	}
}

// refresh puts on a waiting card what is new about its order, and takes off what has passed. That also moves its version
// on, so that a decision made on the old card is refused.
func (t *txn) refresh(a store.Action, changed bool) {
	c := facts.Read(t.Tx, a.Customer, a.Invoice, a.ID)
	terms := c.Follow(a.Terms)
	ruling, err := t.recheck(a, c, terms, false) // approving reports a failure
	if err == nil {
		ruling.Lifted = lifted(a, ruling)
	}
	// A block isn't put on the card, since that shows the blocks of the moment.
	ruling.Findings = slices.DeleteFunc(ruling.Findings, func(f store.Finding) bool {
		return f.Effect == store.Blocked || slices.ContainsFunc(a.Findings, func(was store.Finding) bool {
			return was.Rule == f.Rule && (f.Rule != policy.RuleDoubt || was.Text == f.Text)
		})
	})
	if b := c.Balance; changed || !books.SameTerms(terms, a.Terms) {
		text := fmt.Sprintf("an import on %s changed what is known of its invoice: paid %s, refunded %s",
			t.now.Format(time.DateOnly), cmp.Or(b.Currency, a.Currency).Format(b.Captured), cmp.Or(b.Currency, a.Currency).Format(b.Refunded))
		if terms.Amount < a.Amount {
			text += fmt.Sprintf("; this was %s before", a.Money())
		}
		ruling.Findings = append(ruling.Findings, store.Finding{Rule: "data_changed", Effect: store.Held, Text: text})
	}
	if ruling.Verdict, ruling.Override = store.Held, ""; len(ruling.Findings)+len(ruling.Lifted) > 0 {
		t.advance(a, store.EventRechecked, store.Record{Terms: &terms, Ruling: &ruling})
	}
}

// lifted lists the findings on a card that were about a state of affairs, and that a new ruling no longer has.
func lifted(a store.Action, ruling store.Ruling) (rules []store.RuleID) {
	for _, f := range a.Findings {
		if policy.Passing(f) && !slices.ContainsFunc(ruling.Findings, func(now store.Finding) bool { return now.Rule == f.Rule }) {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

// Invoice is an invoice with its balance.
type Invoice struct {
	store.Invoice
	// Captured is what was collected. Refunded is what went back: through the gate, outside it, or to the bank. Left is
	// the rest, after holds. Where the files allow two readings, these are the one that leaves less.
	Captured, Refunded, Held, Left store.Cents
	// ChargedBack is the part of Refunded that the bank took.
	ChargedBack store.Cents
	// Owed is the part of Refunded that is approved, and that the billing system isn't known to have carried out.
	Owed store.Cents
	// Doubt says why more may be left, and LeftAtMost is how much. Without doubt, that is Left.
	Doubt      string
	LeftAtMost store.Cents
	// UnpaidAtMost is LeftAtMost before holds.
	UnpaidAtMost store.Cents
	// Unverified says why less may be left, as when its rows in the latest file couldn't be read.
	Unverified string
	// UnitsLeft has, for each line, how many of its units can still be asked for.
	UnitsLeft map[store.LineID]int
	// Outside are the refunds that the shop paid outside the gate.
	Outside []store.PastRefund
	// Claims has each line that a hold, a refund or a standing refusal covers.
	Claims map[store.LineID]store.Claim
}

// Unpaid is Left before holds: what was collected and hasn't gone back.
func (i Invoice) Unpaid() store.Cents { return max(i.Captured-i.Refunded, 0) }

func (t *txn) invoiceOf(b orders.Balance) Invoice {
	b.Text = facts.Text(t.Tx, b)
	return invoiceOf(b)
}

func invoiceOf(b orders.Balance) Invoice {
	invoice := Invoice{
		Invoice: b.Invoice, Captured: b.Captured, Refunded: b.Refunded, ChargedBack: b.ChargedBack, Held: b.Held, Left: b.Left(),
		Doubt: b.Doubt, LeftAtMost: b.LeftAtMost(), UnpaidAtMost: b.UnpaidAtMost(),
		Unverified: b.Unverified, UnitsLeft: b.Free(), Outside: b.Outside, Claims: b.Covering(),
	}
	for _, c := range b.Claims() {
		open := c.Payout.State != "" && c.Payout.State != store.PayoutSettled
		if c.Status == store.Applied && open && c.Currency == b.Currency {
			invoice.Owed += c.Amount
		}
	}
	_, cancelled := b.Last(store.Cancellation, true)
	invoice.Cancelled = b.Cancelled || cancelled
	return invoice
}

// invoices reads a customer's invoices, the newest first.
func (t *txn) invoices(customer store.CustomerID) []Invoice {
	rows := slices.DeleteFunc(store.Invoices.Of(customer).Backward().List(t.Tx, 0), func(row store.Invoice) bool { return row.Moved })
	invoices := prefetched(t, 1, func(t *txn) (invoices []Invoice) {
		r := orders.NewReader(t.Tx)
		for _, row := range rows {
			invoices = append(invoices, t.invoiceOf(r.Balance(row)))
		}
		return invoices
	})
	slices.SortStableFunc(invoices, func(a, b Invoice) int { return b.Date.Compare(a.Date) })
	return invoices
}
