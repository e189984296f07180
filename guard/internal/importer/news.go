package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"countersign/guard/internal/orders"
	"countersign/store"
)

// news is a row that is about an order, which may be in the same file or only in the store. One of its parts is set.
type news struct {
	store.Owner
	past            *store.PastRefund
	refund, dispute *store.Listing
	voided          bool
	unreadable      bool
	// placed is set once its order has been found.
	placed bool
}

type newsIndex struct {
	all     []*news
	byOrder map[store.OrderKey][]*news
	// rest has the news of each order that is only in the store.
	rest map[store.Owner][]*news
}

func (s *Stager) indexNews() {
	s.news = newsIndex{byOrder: map[store.OrderKey][]*news{}, rest: map[store.Owner][]*news{}}
	add := func(customer store.CustomerID, invoice store.InvoiceID, n *news) {
		n.Customer, n.Invoice = customer.Stored(), trimmed(invoice)
		s.news.all, s.news.byOrder[n.Invoice.Key()] = append(s.news.all, n), append(s.news.byOrder[n.Invoice.Key()], n)
	}
	for _, past := range s.shop.PastRefunds {
		err := cmp.Or(tidyID(&past.ID), tidyCustomer(&past.Customer), tidyID(&past.Invoice), tidyMoney(past.Amount, &past.Currency))
		past.Lines = slices.Clone(past.Lines)
		for i := range past.Lines {
			err = cmp.Or(err, tidyID(&past.Lines[i]))
		}
		if s.usable(0, "refund", past.ID, err) {
			add(past.Customer, past.Invoice, &news{past: &past})
		} else { // without it, the order would seem to have more left than it has
			add("", past.Invoice, &news{unreadable: true})
		}
	}
	for i, row := range s.shop.Refunds {
		add(row.Customer, row.Invoice, &news{refund: &s.shop.Refunds[i]})
	}
	for i, row := range s.shop.Disputes {
		add(row.Customer, row.Invoice, &news{dispute: &s.shop.Disputes[i]})
	}
	for _, id := range s.shop.Unpaid {
		add("", id, &news{voided: true})
	}
	for _, id := range s.shop.Unreadable {
		add("", id, &news{unreadable: true})
	}
}

// take gives the news of one of the file's orders, under any of its names.
func (x *newsIndex) take(invoice store.Invoice, id store.InvoiceID) (taken []*news) {
	customer := invoice.Customer.Stored()
	keys := []store.OrderKey{trimmed(invoice.ID).Key(), id.Key(), store.InvoiceID(invoice.PlatformID).Key(), store.InvoiceID(invoice.PaymentID).Key()}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		for _, n := range x.byOrder[key] {
			// A file that has the order as paid knows better than its own list of unpaid names.
			if key != "" && !n.placed && (n.Customer == "" || n.Customer == customer) {
				if n.placed = true; !n.voided {
					taken = append(taken, n)
				}
			}
		}
	}
	return taken
}

// skip drops the refunds of an order that can't be used, which have been reported with it, and flags the stored one.
func (s *Stager) skip(invoice store.Invoice, cause error) {
	if !errors.Is(cause, errTwice) {
		s.news.take(invoice, invoice.ID)
		s.news.all = append(s.news.all, &news{Owner: store.Owner{Invoice: invoice.ID}, unreadable: true})
	}
}

// placeNews finds the stored order of each row that isn't about one of the file's.
func (s *Stager) placeNews() pass {
	rows := slices.DeleteFunc(s.news.all, func(n *news) bool { return n.placed })
	return pass{len(rows), func(tx *store.Tx, i int) { _, _ = place(tx, rows[i]) }, func(tx *store.Tx, i int) {
		n := rows[i]
		owner, err := place(tx, n)
		switch {
		case err == nil:
			owner.PlatformID = ""
			s.news.rest[owner] = append(s.news.rest[owner], n)
		case n.refund != nil:
			s.usable(n.refund.Row, "refund", n.refund.ID, err)
		case n.dispute != nil:
			s.usable(n.dispute.Row, "dispute", n.dispute.ID, err)
		}
	}}
}

func place(tx *store.Tx, n *news) (store.Owner, error) {
	owner, ok := orders.Locate(tx, n.Customer, n.Invoice)
	switch {
	case ok: // money that went back on an order counts, whoever the row says that it went to
		return owner, nil
	case n.past != nil:
		return n.Owner, nil
	case n.Invoice != "":
		return owner, fmt.Errorf("the store has no invoice %s: import the orders first", n.Invoice)
	case n.dispute == nil:
		return owner, errors.New("it names no invoice: add one")
	}
	if _, ok := store.Customers.Get(tx, n.Customer); !ok {
		return owner, fmt.Errorf("the store has no customer %s: import the orders first", n.Customer)
	}
	return n.Owner, nil
}

// knownOrders stages that news.
func (s *Stager) knownOrders() pass {
	var owners []store.Owner
	for owner := range s.news.rest {
		owners = append(owners, owner)
	}
	slices.SortFunc(owners, func(a, b store.Owner) int { return cmp.Or(byKey(a.Customer, b.Customer), byKey(a.Invoice, b.Invoice)) })
	read := func(tx *store.Tx, i int) (o order) {
		if o.was, _ = orders.Get(tx, owners[i].Customer, owners[i].Invoice); o.was.ID == "" {
			return order{now: store.Invoice{ID: owners[i].Invoice, Customer: owners[i].Customer}}
		}
		o.now = orders.Rescale(o.was, orders.Scale(tx, o.was.Currency))
		return o
	}
	return pass{len(owners), func(tx *store.Tx, i int) { s.reader.Sources(read(tx, i).now) }, func(tx *store.Tx, i int) {
		o := read(tx, i)
		o.news = s.news.rest[owners[i]]
		if slices.ContainsFunc(o.news, func(n *news) bool { return n.voided }) && !s.file.At.Before(o.was.AsOf) {
			o.now.Payment, o.now.Uncaptured, o.now.AsOf = store.PaymentVoided, o.now.Total, s.file.At
			o.seen = new(s.sight(o.now))
		}
		s.update(tx, o)
	}}
}
