package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/orders"
	"countersign/store"
)

// maxLines is the most lines on one order.
const maxLines = 50_000

// identities is which stored order each of the file's is.
type identities struct {
	// fit has the places of the orders that passed their checks.
	fit []int32
	// stored has an order's row in Owners as it was, where its id or its customer isn't the file's.
	stored map[int32]store.Owner
	// newAliases are to be staged.
	newAliases []alias
}

// identified is one of the file's orders, with its number as it was written.
type identified struct {
	store.Owner
	written store.InvoiceID
	date    time.Time
}

type alias struct {
	name    string
	invoice store.InvoiceID
}

func bare(id store.InvoiceID) store.InvoiceID {
	return store.InvoiceID(strings.TrimPrefix(string(trimmed(id)), "#"))
}

// identify checks each order, finds which one it is, and stages whose it is.
func (s *Stager) identify() pass {
	s.stored = map[int32]store.Owner{}
	order := inOrder(s.orders.Len(), func(i int) store.InvoiceID { return bare(s.orders.Owner(i).Invoice) })
	var group []identified // the orders of this name so far
	var name store.InvoiceID
	reads := func(tx *store.Tx, i int) { _, _ = find(tx, s.orders.Invoice(int(order[i])), nil) }
	return pass{len(order), reads, func(tx *store.Tx, i int) {
		invoice := s.orders.Invoice(int(order[i]))
		if bare(invoice.ID) != name {
			name, group = bare(invoice.ID), group[:0]
		}
		var was store.Owner
		err := tidyInvoice(&invoice)
		if err == nil {
			was, err = find(tx, invoice, group)
		}
		if !s.usable(invoice.Row, "invoice", string(invoice.ID), err) {
			s.skip(invoice, err)
			return
		}
		owner := store.Owner{Invoice: was.Invoice, Customer: invoice.Customer, PlatformID: cmp.Or(was.PlatformID, invoice.PlatformID)}
		if was.Customer != "" && was.Customer != owner.Customer && !s.movesIt(tx, invoice, was) {
			owner.Customer = was.Customer
		}
		if group, s.fit = append(group, identified{owner, invoice.ID, invoice.Date}), append(s.fit, order[i]); owner != was {
			s.Changed++
			stage(tx, s, store.Owners, owner.Invoice, owner)
		}
		if was.Invoice != invoice.ID || was.Customer != "" && was.Customer != invoice.Customer {
			s.stored[order[i]] = was
		}
		if invoice.Date.After(s.file.Newest) && !invoice.Date.After(s.file.At) {
			s.file.Newest = invoice.Date
		}
		if s.file.Newest.After(s.file.After) { // a file is no older than its newest order
			s.file.After = s.file.Newest
		}
	}}
}

// movesIt says whether a row under another customer gives the order to them, which an outdated one doesn't.
func (s *Stager) movesIt(tx *store.Tx, invoice store.Invoice, was store.Owner) bool {
	stored, _ := orders.Get(tx, was.Customer, was.Invoice)
	return !s.outdated(invoice, stored)
}

// outdated says whether the store knows more of an order than this row does: the row is from an older file, has as unpaid
// what has been paid or voided, or is only the payment for it.
func (s *Stager) outdated(invoice, stored store.Invoice) bool {
	onlyPayment := invoice.PaymentID == string(invoice.ID) && stored.PaymentID == invoice.PaymentID && stored.ID != invoice.ID
	return s.file.At.Before(stored.AsOf) || onlyPayment ||
		invoice.Payment == store.PaymentUnpaid && stored.Payment != store.PaymentUnpaid && !s.file.Live
}

// find gives the row in Owners of the order that an invoice is, or for a new order only its id. taken are the file's
// earlier orders of the same name.
func find(tx *store.Tx, invoice store.Invoice, taken []identified) (store.Owner, error) {
	isTaken := func(id store.InvoiceID) bool {
		return slices.ContainsFunc(taken, func(o identified) bool { return o.Invoice == id })
	}
	for _, other := range taken {
		alike := other.Customer == invoice.Customer || other.written == invoice.ID && other.date.Equal(invoice.Date)
		if invoice.PlatformID == "" && alike || invoice.PlatformID != "" && other.PlatformID == invoice.PlatformID {
			return store.Owner{}, errTwice
		}
	}
	if owner, ok := byPlatform(tx, invoice); ok && !isTaken(owner.Invoice) {
		return owner, nil
	}
	named := slices.Concat(orders.Named(tx, invoice.ID), orders.Named(tx, otherSpelling(invoice.ID)))
	candidates := slices.DeleteFunc(slices.Clone(named), func(o store.Owner) bool {
		return isTaken(o.Invoice) || o.PlatformID != "" && invoice.PlatformID != "" && o.PlatformID != invoice.PlatformID
	})
	if i := slices.IndexFunc(candidates, func(o store.Owner) bool { return o.Customer == invoice.Customer }); i >= 0 {
		return candidates[i], nil
	}
	if i := slices.IndexFunc(candidates, func(o store.Owner) bool { return !unrelated(tx, invoice, o) }); i >= 0 {
		return candidates[i], nil
	}
	for n := 1; ; n++ {
		id := orders.Namesake(invoice.ID, n)
		if !isTaken(id) && !slices.ContainsFunc(named, func(o store.Owner) bool { return o.Invoice == id }) {
			return store.Owner{Invoice: id}, nil
		}
	}
}

func otherSpelling(id store.InvoiceID) store.InvoiceID {
	if bare(id) == id {
		return "#" + id
	}
	return bare(id)
}

// byPlatform finds an order by the platform's ids. An order may also have been stored under the id, before it had a number.
func byPlatform(tx *store.Tx, invoice store.Invoice) (store.Owner, bool) {
	if invoice.PaymentID == string(invoice.ID) {
		return orders.Aliased(tx, invoice.PaymentID)
	} else if invoice.PlatformID == "" {
		return store.Owner{}, false
	}
	if owner, ok := orders.Aliased(tx, invoice.PlatformID); ok && owner.PlatformID == invoice.PlatformID {
		return owner, true
	}
	owner, ok := store.Owners.Get(tx, store.InvoiceID(invoice.PlatformID))
	return owner, ok && (owner.PlatformID == invoice.PlatformID || owner.PlatformID == "" && owner.Customer == invoice.Customer)
}

// unrelated says whether another customer's order of the same name is a different one, with no platform id to tell by. A
// paid row never is, since an order that was taken for two could be refunded twice.
func unrelated(tx *store.Tx, invoice store.Invoice, owner store.Owner) bool {
	stored, _ := orders.Get(tx, owner.Customer, owner.Invoice)
	unpaid := invoice.Payment == store.PaymentUnpaid || invoice.Payment == store.PaymentVoided
	return unpaid && stored.Date.Sub(invoice.Date).Abs() > 24*time.Hour
}

func tidyInvoice(invoice *store.Invoice) error {
	var platform, payment error
	invoice.PlatformID, platform = optionalID(invoice.PlatformID)
	invoice.PaymentID, payment = optionalID(invoice.PaymentID)
	return cmp.Or(tidyID(&invoice.ID), tidyCustomer(&invoice.Customer), platform, payment,
		tidyMoney(invoice.Total, &invoice.Currency), tidyMoney(invoice.Uncaptured, new(store.Currency)), checkLines(invoice.Lines))
}

// optionalID prepares a platform's id. It drops one that may be a card's number, since the row is still good without.
func optionalID(id string) (string, error) {
	switch {
	case clean.Reference(id) != id:
		return "", nil
	case clean.Text(id) != id: // a serial number
		return id, nil
	}
	return clean.ID("platform's id", id)
}

// checkLines lets a line be negative, as a discount is.
func checkLines(lines []store.Line) error {
	if len(lines) > maxLines {
		return fmt.Errorf("it has over %d lines: check that the file's order numbers are in the right column", maxLines)
	}
	var seen map[store.LineID]bool
	for _, line := range lines {
		id, err := clean.ID("id", line.ID)
		switch {
		case err != nil:
			return err
		case seen[id]:
			return fmt.Errorf("line %s comes twice", id)
		case line.Amount < -store.MaxCents || line.Amount > store.MaxCents || line.Quantity > 1e9:
			return fmt.Errorf("line %s is too large", id)
		case id != "" && seen == nil:
			seen = map[store.LineID]bool{id: true}
		case id != "":
			seen[id] = true
		}
	}
	return nil
}

// noteAliases keeps the other names of an order that the stored row didn't have.
func (s *Stager) noteAliases(invoice, was store.Invoice) {
	for _, names := range [][2]string{
		{invoice.PlatformID, was.PlatformID}, {invoice.PaymentID, was.PaymentID}, {string(bare(invoice.Number)), string(bare(was.Number))},
	} {
		if name := names[0]; name != "" && name != names[1] && name != string(bare(invoice.ID)) {
			s.newAliases = append(s.newAliases, alias{name, invoice.ID})
		}
	}
}

// aliases stages them. One that two orders share, as a payment's reference may be, stays with the first.
func (s *Stager) aliases() pass {
	slices.SortStableFunc(s.newAliases, func(a, b alias) int { return byKey(a.name, b.name) })
	s.newAliases = slices.CompactFunc(s.newAliases, func(a, b alias) bool { return a.name == b.name })
	reads := func(tx *store.Tx, i int) { store.Aliases.Get(tx, s.newAliases[i].name) }
	return pass{len(s.newAliases), reads, func(tx *store.Tx, i int) {
		if _, taken := store.Aliases.Get(tx, s.newAliases[i].name); !taken {
			stage(tx, s, store.Aliases, s.newAliases[i].name, s.newAliases[i].invoice)
		}
	}}
}
