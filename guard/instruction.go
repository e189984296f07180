package guard

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"countersign/guard/internal/books"
	"countersign/guard/internal/orders"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// Instruction is an applied action with all that a billing system needs to carry it out.
type Instruction struct {
	Listed
	// Key is the idempotency key to send it under. It names the store as well as the action, and never changes.
	Key string
	// Order is nil if the action names none, or one that isn't in the store.
	Order *Invoice
	// Address and Wanted are as they were proposed.
	Address, Wanted string
	// Stop says why it can't be sent now, and is empty if it can.
	Stop string
}

// Instruction returns what would be sent for an action, and writes nothing.
func (g *Gate) Instruction(id store.ActionID) (Instruction, error) { return g.instruction(id, false) }

// InstructionFor is [Gate.Instruction] as one payer would get it at the next run, by what the store knows now.
func (g *Gate) InstructionFor(id store.ActionID, payer Payer) (Instruction, error) {
	in, err := g.instruction(id, payer.LooksFirst)
	in.Payout.Uncertain = in.Payout.Uncertain || in.Payout.State == store.PayoutUnknown // as starting an attempt makes it
	return in, err
}

func (g *Gate) instruction(id store.ActionID, looksFirst bool) (in Instruction, err error) {
	err = g.read(func(t *txn) error {
		a, err := t.action(id)
		in = t.instruction(a, looksFirst)
		return err
	})
	return in, err
}

func (t *txn) instruction(a store.Action, looksFirst bool) Instruction {
	evidence, _ := trail.Unseal[store.Evidence](t.Tx, a.Customer, a.Evidence)
	in := Instruction{Listed: list(t.Tx, a), Key: keyPrefix(t.Tx) + string(a.ID), Address: evidence.Address, Wanted: evidence.Wanted}
	if setup, _ := store.Settings.Get(t.Tx, store.SetupKey); a.Payout.BareKey || setup.Format < 2 && books.Upgraded(a).Payout.BareKey {
		in.Key = string(a.ID)
	}
	r := orders.NewReader(t.Tx)
	if invoice, ok := r.Anyones(a.Customer, a.Invoice); ok {
		in.Order = new(t.invoiceOf(r.Balance(invoice)))
	}
	if owed(a) == nil {
		in.Stop = explain(t.stops(a, looksFirst))
	}
	return in
}

// keyPrefix starts each payout key. The first policy's seal is salted, so no two stores share it, and a restore keeps it.
func keyPrefix(tx *store.Tx) string {
	return fmt.Sprintf("cs-%.6x-", sha256.Sum256(fmt.Append(nil, trail.Leaf(tx, trail.Founding))))
}

// stop is one reason why a payout can't leave.
type stop struct{ cause, text string }

// The causes of a stop. Each ends by itself when it no longer holds, but for causePerson. A lead can let a payout go on in
// spite of any but causeFinal.
const (
	causeFinal      = "final"
	causePerson     = "person"
	causeUnread     = "unread"
	causeReversed   = "reversed"
	causeDoubt      = "doubt"
	causeDispute    = "dispute"
	causeUnverified = "unverified"
	causeCaptured   = "captured"
	causeTwin       = "twin"
)

func waitsForPerson(p store.Payout) bool {
	return slices.Contains(strings.Split(p.Causes, ","), causePerson)
}

func causesOf(stops []stop) (causes []string) {
	for _, s := range stops {
		causes = append(causes, s.cause)
	}
	return causes
}

func explain(stops []stop) string {
	texts := make([]string, len(stops))
	for i, s := range stops {
		texts[i] = s.text
	}
	return strings.Join(texts, "; ")
}

// stop records that a payout waits, unless it already does for the same reasons.
func (t *txn) stop(a store.Action, stops []stop) store.Action {
	text := clip(Redact(explain(stops)), MaxMessage)
	if waitsForPerson(a.Payout) || a.Payout.Stopped && text == trail.Note(t.Tx, a.Customer, a.Payout.Result) {
		return a
	}
	return t.advance(a, store.EventPayoutStopped, store.Record{Causes: causesOf(stops), Text: trail.SealNote(t.Tx, a.Customer, text)})
}

// stopForLead keeps a payout from leaving until a lead retries it.
func (t *txn) stopForLead(a store.Action, why string) store.Action {
	return t.stop(a, []stop{{causePerson, why}})
}

// stops checks an owed action against what is known now, which may not be what was known when it was approved.
func (t *txn) stops(a store.Action, looksFirst bool) []stop {
	approval, _ := trail.Read(t.Tx, a.AppliedIn)
	if approval.Ruling == nil {
		return []stop{{causeFinal, "its approval is not on the trail: run `console audit verify`"}}
	}
	stops := append(t.orderStops(a, approval.Ruling.Facts), t.policyStops(a, approval.Ruling.Facts)...)
	if a.Payout.Reversed && !looksFirst {
		stops = append(stops, stop{causeReversed, "it failed after it was carried out, and its key may only bring back the first answer"})
	}
	cleared := strings.Split(a.Payout.Cleared, ",")
	stops = slices.DeleteFunc(stops, func(s stop) bool { return slices.Contains(cleared, s.cause) })
	if waitsForPerson(a.Payout) {
		stops = append(stops, stop{causePerson, cmp.Or(trail.Note(t.Tx, a.Customer, a.Payout.Result), "it waits for a lead")})
	}
	if len(stops) == 0 {
		return nil
	}
	return stops
}

// policyStops are the blocks of the moment, such as a closed shift. Its own approval has used up the budget for it.
func (t *txn) policyStops(a store.Action, f store.Facts) (stops []stop) {
	f.Time, f.PaidToday, f.AgentPaidToday = t.now, -a.Amount, -a.Amount
	f.Context, _ = store.Contexts.Get(t.Tx, "")
	f.AgentContext, _ = store.Contexts.Get(t.Tx, a.Agent)
	evidence, _ := trail.Unseal[store.Evidence](t.Tx, a.Customer, a.Evidence)
	for _, found := range t.policy.Evaluate(policy.Input{Customer: a.Customer, Action: a.ID, Terms: a.Terms, Facts: f, Evidence: evidence}).Findings {
		if found.Temporary {
			stops = append(stops, stop{"rule " + string(found.Rule), found.Text})
		}
	}
	return stops
}

// orderStops compare a payout with its order. What the approver was shown, and approved in spite of, doesn't stop it.
func (t *txn) orderStops(a store.Action, shown store.Facts) (stops []stop) {
	r := orders.NewReader(t.Tx)
	invoice, known := r.Anyones(a.Customer, a.Invoice)
	if !known || !a.Draws() {
		return nil
	}
	sources := r.Sources(invoice)
	whole := orders.Reconcile(sources)
	if slices.Contains(whole.Listed, a.ID) && a.Payout.MayHaveLeft() {
		return nil // the billing system has it, so asking again under its key moves nothing
	}
	b, add := orders.Reconcile(sources.Without(a.ID)), func(cause, format string, args ...any) {
		stops = append(stops, stop{cause, fmt.Sprintf(format, args...)})
	}
	switch takenOnTrust := shown.Left != nil && a.Amount > *shown.Left; {
	case a.Amount == 0:
	case a.Currency.Code() != b.Currency.Code():
		add(causeFinal, "it is in %s, and order %s is in %s", a.Currency.Code(), b.Name(), b.Currency.Code())
	case a.Amount > b.UnpaidAtMost():
		add(causeFinal, "order %s has only %s left: %s was collected, and %s has gone back or is owed besides",
			b.Name(), b.Currency.Format(b.UnpaidAtMost()), b.Currency.Format(b.Captured), b.Currency.Format(b.Refunded))
	case a.Amount > b.Unpaid() && !takenOnTrust:
		add(causeDoubt, "order %s may have only %s left: %s", b.Name(), b.Currency.Format(b.Unpaid()), b.Doubt)
	case !a.Payout.MayHaveLeft() && whole.Twinned(a.ID):
		add(causeTwin, "%s was refunded outside on order %s since this was approved: if that was this one, settle it", a.Money(), b.Name())
	}
	if priced := len(a.Lines) > 0 && !b.Unpriced && a.Kind.OnInvoice(); priced && a.Amount > b.Worth(a.Terms) && a.Amount <= b.UnpaidAtMost() {
		add(causeDoubt, "its lines now cost %s", b.Currency.Format(max(b.Worth(a.Terms), 0)))
	}
	if b.Disputed && !shown.InvoiceDisputed && !a.Is(store.AddressChange) {
		add(causeDispute, "order %s has an open dispute, so the bank may pay it too", b.Name())
	}
	if b.Unverified != "" && b.Unverified != shown.Unverified && a.Amount > 0 {
		add(causeUnverified, "the figures of order %s may be wrong: %s", b.Name(), b.Unverified)
	}
	return append(stops, changeStops(a, b, shown)...)
}

// changeStops are for the kinds that change an order.
func changeStops(a store.Action, b orders.Balance, shown store.Facts) []stop {
	switch {
	case !a.OnOrder:
	case b.Shipped() && !a.Is(store.Replacement):
		return []stop{{causeFinal, fmt.Sprintf("order %s has shipped", b.Name())}}
	case b.Cancelled && !a.Is(store.Cancellation):
		return []stop{{causeFinal, fmt.Sprintf("order %s has been cancelled", b.Name())}}
	case a.Is(store.Replacement) && b.Captured > 0 && b.UnpaidAtMost() == 0:
		return []stop{{causeFinal, fmt.Sprintf("order %s has been refunded in full", b.Name())}}
	case a.Is(store.Cancellation) && a.Amount == 0 && b.Left() > 0 && shown.Left != nil && *shown.Left == 0:
		return []stop{{causeCaptured, fmt.Sprintf("%s has since been collected on order %s, which this doesn't refund",
			b.Currency.Format(b.Left()), b.Name())}}
	}
	return nil
}
