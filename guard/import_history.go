package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard/internal/facts"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// importedDispute starts the id of a dispute from a file, which keeps it apart from those recorded here.
const importedDispute = "X-"

func (s *stager) pastRefunds() pass {
	rows := s.shop.PastRefunds
	order := inOrder(rows, func(r *store.PastRefund) store.CustomerID { return r.Customer })
	reads := func(tx *store.Tx, i int) {
		store.PastRefunds.Of(rows[order[i]].Customer).Get(tx, rows[order[i]].ID)
		store.Balances.Of(rows[order[i]].Customer).Get(tx, rows[order[i]].Invoice)
	}
	return pass{len(rows), reads, func(tx *store.Tx, i int) {
		refund := rows[order[i]]
		err := cmp.Or(tidyID(&refund.ID), tidyCustomer(&refund.Customer), tidyID(&refund.Invoice), tidyMoney(refund.Amount, &refund.Currency))
		refund.Lines = slices.Clone(refund.Lines)
		for i := range refund.Lines {
			err = cmp.Or(err, tidyID(&refund.Lines[i]))
		}
		// The refund on an order that was skipped has been reported with it.
		if s.seen[[2]string{"skipped", string(refund.Customer) + " " + string(refund.Invoice)}] || !s.once(0, "refund", refund.ID, err) {
			return
		}
		if s.Refunded.Add(refund.Amount, refund.Currency); refund.Running {
			refund = s.outsidePart(tx, refund)
		}
		if s.Refunds++; refund.Amount > 0 || !refund.Running {
			s.putRefund(tx, refund)
		}
	}}
}

func (s *stager) putRefund(tx *store.Tx, refund store.PastRefund) {
	if put(tx, s, store.PastRefunds.Of(refund.Customer), refund.ID, refund) && refund.Ours == "" {
		s.touched = append(s.touched, store.Owner{Invoice: refund.Invoice, Customer: refund.Customer})
	}
}

// ours is the refunds and waivers that the gate has applied to an invoice.
func ours(tx *store.Tx, customer store.CustomerID, invoice store.InvoiceID) (applied []store.Action) {
	claims, _ := store.Balances.Of(customer).Get(tx, invoice)
	for _, claim := range claims {
		if claim.Status == store.Applied {
			a, _ := store.Actions.Get(tx, claim.Action)
			applied = append(applied, a)
		}
	}
	slices.SortFunc(applied, func(a, b store.Action) int { return cmp.Compare(a.AppliedIn, b.AppliedIn) })
	return applied
}

// outsidePart takes out of a running total each of our own refunds that it has room for. What was once known to be the
// shop's own never shrinks, so an older export can't make money refundable again.
func (s *stager) outsidePart(tx *store.Tx, total store.PastRefund) store.PastRefund {
	before, _ := store.PastRefunds.Of(total.Customer).Get(tx, total.ID)
	rest := max(total.Amount-before.Amount, 0)
	for _, a := range ours(tx, total.Customer, total.Invoice) {
		if a.Amount <= rest {
			rest -= a.Amount
			s.returned(a)
		}
	}
	// An export has no date for a refund. One that is new on an order that we knew was made since the last import.
	if _, known := store.Owners.Get(tx, total.Invoice); rest > 0 && known {
		total.At = cmp.Or(s.AsOf, s.now)
	} else if before.Amount > 0 {
		total.At = before.At
	}
	total.Amount = before.Amount + rest
	return total
}

func (s *stager) returned(a store.Action) {
	if !a.Settled() {
		s.Returned = append(s.Returned, a.ID)
	}
}

// about finds the invoice that a listed row names, and so its customer.
func about(tx *store.Tx, row store.Listing) (invoice store.Invoice, err error) {
	customer := row.Customer.Stored()
	for _, spelling := range facts.Spellings(row.Invoice) {
		if owner, ok := store.Owners.Get(tx, spelling); ok && (customer == "" || customer == owner.Customer) {
			invoice, _ = store.Invoices.Of(owner.Customer).Get(tx, spelling)
			return invoice, nil
		} else if ok {
			return invoice, fmt.Errorf("invoice %s is another customer's", spelling)
		}
	}
	if row.Invoice != "" {
		return invoice, fmt.Errorf("the store has no invoice %s: import the orders first", row.Invoice)
	}
	if _, ok := store.Customers.Get(tx, customer); !ok {
		return invoice, fmt.Errorf("the store has no customer %s: import the orders first", customer)
	}
	return store.Invoice{Customer: customer}, nil
}

// listed is a pass over a file of refunds or disputes. A row with no id gets one from what it says, and from how often
// the file has said that before.
func (s *stager) listed(what string, rows []store.Listing, use func(*store.Tx, store.Listing, store.Invoice) error) pass {
	said := map[string]int{}
	return pass{len(rows), func(tx *store.Tx, i int) { _, _ = about(tx, rows[i]) }, func(tx *store.Tx, i int) {
		row := rows[i]
		invoice, err := about(tx, row)
		if row.ID == "" {
			row.ID = fmt.Sprintf("%s/%s", cmp.Or(string(invoice.ID), string(invoice.Customer)), row.At.Format(time.DateOnly))
			said[row.ID]++
			row.ID += fmt.Sprint("/", said[row.ID])
		}
		if s.once(row.Row, what, row.ID, err, tidyID(&row.ID)) {
			s.usable(row.Row, what, row.ID, use(tx, row, invoice))
		}
	}}
}

func (s *stager) refunds() pass {
	return s.listed("refund", s.shop.Refunds, func(tx *store.Tx, row store.Listing, invoice store.Invoice) error {
		amount, err := invoice.Currency.Parse(row.Amount)
		switch {
		case row.Currency != "" && row.Currency != invoice.Currency:
			return fmt.Errorf("it is in %s and invoice %s is in %s", row.Currency, invoice.ID, invoice.Currency)
		case err != nil:
			return err
		case amount == 0 || amount > invoice.Total:
			return fmt.Errorf("it is for %s, and invoice %s was for %s", invoice.Currency.Format(amount), invoice.ID, invoice.Currency.Format(invoice.Total))
		}
		refund := store.PastRefund{ID: row.ID, Customer: invoice.Customer, Invoice: invoice.ID, Amount: amount, Currency: invoice.Currency, At: row.At}
		refund.Ours = s.ourRefund(tx, refund)
		s.Refunds++
		s.Refunded.Add(amount, invoice.Currency)
		s.putRefund(tx, refund)
		return nil
	})
}

// ourRefund finds the action that a listed refund is the shop's record of: by its id or reference, or else by its
// amount, if it was applied by then. A refund that was imported before keeps what it was found to be.
func (s *stager) ourRefund(tx *store.Tx, refund store.PastRefund) store.ActionID {
	before := store.PastRefunds.Of(refund.Customer).List(tx, 0)
	if i := slices.IndexFunc(before, func(r store.PastRefund) bool { return r.ID == refund.ID && r.Amount == refund.Amount }); i >= 0 {
		return before[i].Ours
	}
	free := slices.DeleteFunc(ours(tx, refund.Customer, refund.Invoice), func(a store.Action) bool {
		return a.Amount != refund.Amount || s.matched[a.ID] ||
			slices.ContainsFunc(before, func(r store.PastRefund) bool { return r.Ours == a.ID && r.ID != refund.ID })
	})
	i := slices.IndexFunc(free, func(a store.Action) bool {
		return refund.ID == string(a.ID) || refund.ID == trail.Note(tx, a.Customer, a.Payout.Result)
	})
	if i < 0 { // a date without a time or a zone may be up to two days early
		i = slices.IndexFunc(free, func(a store.Action) bool { return refund.At.After(a.DecidedAt.Add(-48 * time.Hour)) })
	}
	if i < 0 {
		return ""
	}
	s.matched[free[i].ID] = true
	s.returned(free[i])
	return free[i].ID
}

func (s *stager) listedDisputes() pass {
	return s.listed("dispute", s.shop.Disputes, func(tx *store.Tx, row store.Listing, invoice store.Invoice) error {
		dispute := store.Dispute{ID: store.DisputeID(importedDispute + row.ID), Customer: invoice.Customer, Invoice: invoice.ID, OpenedAt: row.At}
		if row.Closed {
			dispute.ClosedAt = s.now
		}
		s.Disputes++
		if dispute, news := disputeNews(tx, dispute); news {
			s.Changed++
			s.disputes = append(s.disputes, dispute)
			s.touched = append(s.touched, store.Owner{Invoice: invoice.ID, Customer: invoice.Customer})
		}
		return nil
	})
}

// disputeNews is a listed dispute as it must be recorded, if it must. One that a reviewer has opened on the same invoice
// is the same dispute, and one that has been closed stays closed.
func disputeNews(tx *store.Tx, listed store.Dispute) (store.Dispute, bool) {
	known, ok := store.Disputes.Get(tx, listed.ID)
	account, _ := store.Accounts.Get(tx, listed.Customer)
	for _, open := range account.Disputes {
		if !ok && open.Invoice == listed.Invoice && open.Invoice != "" && !strings.HasPrefix(string(open.ID), importedDispute) {
			known, ok = open, true
		}
	}
	if !ok {
		return listed, true
	}
	closes := known.ClosedAt.IsZero() && !listed.ClosedAt.IsZero()
	known.ClosedAt = listed.ClosedAt
	return known, closes
}

func (t *txn) importDispute(dispute store.Dispute) {
	event := store.EventDisputeOpened
	if !dispute.ClosedAt.IsZero() {
		event = store.EventDisputeClosed
	}
	t.record(store.Record{Type: event, Customer: dispute.Customer, Dispute: &dispute})
}
