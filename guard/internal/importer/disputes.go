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

// importedDispute starts the id of a dispute from a file, which keeps it apart from those recorded here.
const importedDispute = "X-"

// contest notes the disputes that must be recorded.
func (s *Stager) contest(tx *store.Tx, sources *orders.Sources, o order) {
	record := func(d store.Dispute) {
		s.Changed++
		s.NewDisputes = append(s.NewDisputes, d)
		sources.Disputes = slices.DeleteFunc(slices.Clone(sources.Disputes), func(was store.Dispute) bool { return was.ID == d.ID })
		sources.Disputes = append(sources.Disputes, d)
	}
	for _, d := range slices.Clone(sources.Disputes) {
		if d.ClosedAt.IsZero() && o.was.ID != "" && o.was.Customer != o.now.Customer {
			d.Customer = o.now.Customer
			record(d)
		}
	}
	said := map[string]int{}
	for _, n := range o.news {
		if n.dispute == nil {
			continue
		}
		row := *n.dispute
		if row.ID == "" || clean.Reference(row.ID) != row.ID { // it gets one from what it says, and from how often the file has said that before
			row.ID = fmt.Sprintf("%s/%s", cmp.Or(string(o.now.ID), string(o.now.Customer)), row.At.Format(time.DateOnly))
			said[row.ID]++
			row.ID += fmt.Sprint("/", said[row.ID])
		}
		d, err := s.dispute(row, o.now)
		if !s.usable(row.Row, "dispute", row.ID, err) {
			n.unreadable = true
			continue
		}
		if d, fresh := s.disputeNews(tx, d, sources.Disputes); s.once("dispute", row.ID) {
			if s.Disputes++; fresh {
				record(d)
			}
		}
	}
}

func (s *Stager) dispute(row store.Listing, invoice store.Invoice) (d store.Dispute, err error) {
	if row.ID, err = optionalID(row.ID); err != nil {
		return d, err
	}
	d = store.Dispute{ID: store.DisputeID(importedDispute + row.ID), Customer: invoice.Customer, Invoice: invoice.ID, OpenedAt: row.At, Lost: row.Lost}
	if row.Closed || row.Lost {
		d.ClosedAt = s.file.At
	}
	// An amount that can't be read, as in the currency that the shop is paid out in, counts as the whole payment.
	if amount, unread := listedAmount(row, invoice); row.Lost && unread == nil {
		d.Amount, d.Currency = amount, invoice.Currency
	}
	return d, nil
}

// disputeNews is a listed dispute as it must be recorded, if it must. One that a reviewer has opened on the same order is
// the same dispute. A file from before it was closed doesn't reopen it, and only a certainly later one undoes a loss.
func (s *Stager) disputeNews(tx *store.Tx, listed store.Dispute, onOrder []store.Dispute) (store.Dispute, bool) {
	known, ok := store.Disputes.Get(tx, listed.ID)
	if i := slices.IndexFunc(onOrder, func(d store.Dispute) bool { return !strings.HasPrefix(string(d.ID), importedDispute) }); !ok && i >= 0 {
		known, ok = onOrder[i], true
	}
	if !ok {
		return listed, true
	}
	listed.ID, listed.OpenedAt = known.ID, known.OpenedAt
	same := known.ClosedAt.IsZero() == listed.ClosedAt.IsZero() && known.Lost == listed.Lost && known.Amount == listed.Amount
	switch {
	case same:
		return listed, false
	case listed.Lost:
		return listed, true
	case known.Lost:
		return listed, s.file.After.After(known.ClosedAt)
	}
	return listed, !s.file.At.Before(known.ClosedAt)
}
