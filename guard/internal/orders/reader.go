package orders

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// Reader reads orders within one transaction.
type Reader struct {
	tx    *store.Tx
	setup store.Setup
	// past has the refunds that format 1 imported, which it filed by customer.
	past map[store.CustomerID]map[store.InvoiceID][]store.PastRefund
}

// NewReader makes one.
func NewReader(tx *store.Tx) *Reader {
	setup, _ := store.Settings.Get(tx, store.SetupKey)
	return &Reader{tx: tx, setup: setup, past: map[store.CustomerID]map[store.InvoiceID][]store.PastRefund{}}
}

// Find finds one of a customer's invoices by its number as people type it.
func (r *Reader) Find(customer store.CustomerID, typed store.InvoiceID) (store.Invoice, bool) {
	if typed == "" {
		return store.Invoice{}, false
	}
	if invoice, ok := Get(r.tx, customer, typed); ok {
		return invoice, true
	}
	if owner, ok := Locate(r.tx, customer, typed); ok && owner.Customer == customer {
		return Get(r.tx, customer, owner.Invoice)
	}
	return store.Invoice{}, false
}

// Anyones is Find for staff: the order may be another customer's.
func (r *Reader) Anyones(prefer store.CustomerID, typed store.InvoiceID) (store.Invoice, bool) {
	if owner, ok := store.Owners.Get(r.tx, typed); ok {
		return Get(r.tx, owner.Customer, typed)
	}
	owner, _ := Locate(r.tx, prefer, typed)
	return Get(r.tx, owner.Customer, owner.Invoice)
}

// Balance reconciles an invoice.
func (r *Reader) Balance(invoice store.Invoice) Balance { return Reconcile(r.Sources(invoice)) }

// Sources reads all that is known of an invoice's money.
func (r *Reader) Sources(invoice store.Invoice) Sources {
	s := Sources{Invoice: invoice, History: r.History(invoice), Claims: r.Claims(invoice), Reference: r.reference}
	s.Confirmation, _ = store.Confirmations.Get(r.tx, invoice.ID)
	s.Disputes, _ = store.Contested.Get(r.tx, invoice.ID.Key())
	s.Disputes = slices.DeleteFunc(s.Disputes, func(d store.Dispute) bool { return r.isAnother(d.Invoice, invoice) })
	s.Scale, s.Blind = Scale(r.tx, invoice.Currency), r.setup.DataAsOf.Before(r.setup.BlindAt)
	return s
}

// reference is what the billing system called a payout that it carried out.
func (r *Reader) reference(c store.Claim) string {
	return trail.Note(r.tx, c.Customer, c.Payout.Result)
}

// isAnother says whether a number with the invoice's key is the very id of a different one, as 1001 can be beside #1001.
func (r *Reader) isAnother(typed store.InvoiceID, invoice store.Invoice) bool {
	if typed == invoice.ID {
		return false
	}
	_, stored := store.Owners.Get(r.tx, typed)
	return stored
}

// Claims reads our own holds, payments and standing refusals on an invoice, which need not be in the store yet.
func (r *Reader) Claims(invoice store.Invoice) []store.Claim {
	if r.setup.Format < 2 {
		return r.claimsOfFormat1(invoice)
	}
	claims, _ := store.Claims.Get(r.tx, invoice.ID.Key())
	return slices.DeleteFunc(claims, func(c store.Claim) bool { return r.isAnother(c.Invoice, invoice) })
}

// claimsOfFormat1 serves reads until the first write upgrades the store.
func (r *Reader) claimsOfFormat1(invoice store.Invoice) (claims []store.Claim) {
	for _, id := range Spellings(invoice.ID) {
		filed, _ := store.Balances.Of(invoice.Customer).Get(r.tx, id)
		for _, c := range filed {
			if a, _ := store.Actions.Get(r.tx, c.Action); !r.isAnother(id, invoice) {
				c, _ = books.ClaimOf(books.Upgraded(a))
				claims = append(claims, c)
			}
		}
	}
	return claims
}

// History reads what files have said of an invoice. An order with no row of its own has only been seen as it is now.
func (r *Reader) History(invoice store.Invoice) store.History {
	if history, ok := store.Histories.Of(invoice.Customer).Get(r.tx, invoice.ID); ok {
		return history
	}
	first := Sight(invoice)
	history := store.History{Invoice: invoice.ID, Customer: invoice.Customer, Currency: invoice.Currency}
	var listed store.Cents
	var running *store.PastRefund
	for _, past := range r.pastOf(invoice.Customer)[invoice.ID] {
		if history.Customer, history.Currency = past.Customer, cmp.Or(history.Currency, past.Currency); past.Running {
			running = &past
			continue
		}
		if past.Ours == "" {
			listed += past.Amount
		}
		if madeUpID.MatchString(past.ID) {
			past.ID = ""
		}
		history.Refunds = append(history.Refunds, store.ListedRefund{
			ID: past.ID, Amount: past.Amount, Moment: store.Moment{At: past.At}, Lines: past.Lines, Ours: past.Ours,
		})
	}
	history.Sightings = []store.Sighting{first}
	if running != nil && running.Amount > listed {
		// Format 1 kept only the part that wasn't ours. Batch 0 is before anything that we sent or that was listed.
		first.Moment, first.Refunded = store.Moment{At: running.At}, new(running.Amount-listed)
		history.Sightings = append(history.Sightings, first)
	}
	return history
}

// madeUpID is what format 1 called a listed refund that had no id.
var madeUpID = regexp.MustCompile(`/\d{4}-\d\d-\d\d/\d+$`)

// Sight is an invoice's own figures as a sighting.
func Sight(invoice store.Invoice) store.Sighting {
	return store.Sighting{
		Moment: store.Moment{At: invoice.AsOf}, Payment: invoice.Payment, Total: invoice.Total, Uncaptured: invoice.Uncaptured,
	}
}

func (r *Reader) pastOf(customer store.CustomerID) map[store.InvoiceID][]store.PastRefund {
	past, ok := r.past[customer]
	if !ok {
		past = map[store.InvoiceID][]store.PastRefund{}
		for _, refund := range store.PastRefunds.Of(customer).All(r.tx) {
			past[refund.Invoice] = append(past[refund.Invoice], refund)
		}
		r.past[customer] = past
	}
	return past
}

// Outside lists the refunds that the shop has paid a customer outside the gate, from a time on. Each names the owner that
// its row does.
func (r *Reader) Outside(customer store.CustomerID, since time.Time) (refunds []store.PastRefund) {
	refunded := map[store.InvoiceID]bool{}
	for id := range r.pastOf(customer) {
		refunded[id] = true
	}
	for id, history := range store.Histories.Of(customer).All(r.tx) {
		if refunded[id] = true; !active(history, since) {
			delete(refunded, id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(refunded)) {
		invoice, known := Get(r.tx, customer, id)
		if !known {
			invoice = store.Invoice{ID: id, Customer: customer}
		}
		for _, refund := range r.Balance(invoice).Outside {
			if !refund.At.Before(since) {
				refunds = append(refunds, refund)
			}
		}
	}
	return refunds
}

// active says whether a history may have a refund from a time on.
func active(h store.History, since time.Time) bool {
	return slices.ContainsFunc(h.Refunds, func(r store.ListedRefund) bool { return !r.At.Before(since) }) ||
		slices.ContainsFunc(h.Sightings, func(s store.Sighting) bool { return s.Refunded != nil && *s.Refunded > 0 && !s.At.Before(since) })
}
