package importer

import (
	"cmp"
	"fmt"
	"slices"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/orders"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// order is one order on its way through an import.
type order struct {
	// was is its stored row, which is empty for a new order, and now is its row after the import.
	was, now store.Invoice
	// seen is what the file has for its figures, or nil if the file only has news of it.
	seen *store.Sighting
	news []*news
}

// invoices stages the file's orders, each with what the file says of its refunds and disputes.
func (s *Stager) invoices() pass {
	customer := func(i int32) store.CustomerID { return s.orders.Owner(int(i)).Customer }
	slices.SortStableFunc(s.fit, func(a, b int32) int { return byKey(customer(a), customer(b)) })
	stored := func(tx *store.Tx, i int, file store.Owner) (store.Invoice, store.InvoiceID) {
		owner := cmp.Or(s.stored[s.fit[i]], file)
		was, _ := orders.Get(tx, owner.Customer, owner.Invoice)
		return was, owner.Invoice
	}
	reads := func(tx *store.Tx, i int) {
		file := s.orders.Owner(int(s.fit[i]))
		was, id := stored(tx, i, file)
		s.reader.Sources(store.Invoice{ID: id, Customer: cmp.Or(was.Customer, file.Customer)})
		text(tx, was)
		erased(tx, file.Customer)
	}
	return pass{len(s.fit), reads, func(tx *store.Tx, i int) {
		invoice := s.orders.Invoice(int(s.fit[i]))
		written := invoice        // news may name it by an id that tidying drops
		_ = tidyInvoice(&invoice) // it passed before
		was, id := stored(tx, i, store.Owner{Invoice: invoice.ID, Customer: invoice.Customer})
		invoice = orders.Rescale(masked(invoice), orders.Scale(tx, invoice.Currency))
		o := order{was: was, news: s.news.take(written, id)}
		if !s.usable(invoice.Row, "invoice", string(invoice.ID), s.checkCurrency(invoice, was)) {
			o.now, o.now.Unreadable = was, true
			s.update(tx, order{was: was, now: o.now})
			return
		}
		s.Invoices, s.Lines, s.Parcels = s.Invoices+1, s.Lines+len(invoice.Lines), s.Parcels || invoice.Fulfilment != ""
		if invoice.Payment == store.PaymentPaid || invoice.Payment == store.PaymentPartial {
			s.Invoiced.Add(invoice.Total, invoice.Currency)
		} else {
			invoice.Uncaptured = invoice.Total
		}
		o.seen, o.now = new(s.sight(invoice)), s.merge(tx, invoice, id, was)
		s.update(tx, o)
	}}
}

func (s *Stager) sight(invoice store.Invoice) store.Sighting {
	seen := orders.Sight(invoice)
	seen.Moment, seen.After, seen.Newest, seen.Live = s.file.Moment, s.file.After, s.file.Newest, s.file.Live
	if s.shop.Totals {
		seen.Refunded = new(store.Cents)
	}
	return seen
}

// masked is an invoice with no card number in any of its text.
func masked(invoice store.Invoice) store.Invoice {
	for i := range invoice.Lines {
		l := &invoice.Lines[i]
		for _, text := range []*string{&l.Title, &l.Artist, &l.Album, &l.Genre, &l.SKU} {
			*text = clean.Text(*text)
		}
		l.ID, l.Track, l.Kind, l.Fulfilment = trimmed(l.ID), clean.Text(l.Track), clean.Text(l.Kind), clean.Text(l.Fulfilment)
		l.PlatformID, _ = optionalID(l.PlatformID)
	}
	t := &invoice.Text
	for _, text := range []*string{&invoice.PaymentMethod, &t.Address, &t.Country, &t.Tracking} {
		*text = clean.Text(*text)
	}
	invoice.Payment, invoice.Fulfilment, invoice.Risk = clean.Text(invoice.Payment), clean.Text(invoice.Fulfilment), clean.Text(invoice.Risk)
	t.Tags, invoice.UnreadColumns = maskedAll(t.Tags), maskedAll(invoice.UnreadColumns)
	return invoice
}

func maskedAll(texts []string) (masked []string) {
	for _, text := range texts {
		masked = append(masked, clean.Text(text))
	}
	return masked
}

// checkCurrency lets a wrong currency be corrected, unless we have paid in it.
func (s *Stager) checkCurrency(invoice, was store.Invoice) error {
	if was.ID == "" || was.Currency.Code() == invoice.Currency.Code() {
		return nil
	}
	paid := func(c store.Claim) bool {
		return c.Status == store.Applied && c.Amount > 0 && c.Currency.Code() == was.Currency.Code()
	}
	if slices.ContainsFunc(s.reader.Claims(was), paid) {
		return fmt.Errorf("the store has refunds on it in %s, so its currency can't change", was.Currency.Code())
	}
	s.recounted[invoice.Customer] = was.Currency
	return nil
}

// merge is an order's row once a file has been read. What the file doesn't say, or may be too old to, stays as it was.
func (s *Stager) merge(tx *store.Tx, invoice store.Invoice, id store.InvoiceID, was store.Invoice) store.Invoice {
	if was.ID != "" && s.outdated(invoice, was) {
		return was
	}
	if invoice.Number = invoice.ID; bare(invoice.ID) == bare(id) {
		invoice.Number = ""
	}
	invoice.ID, invoice.AsOf, invoice.Unreadable, invoice.Moved = id, s.file.At, false, false
	invoice.Removed = numberLines(invoice.Lines, was)
	invoice.PlatformID, invoice.PaymentID = cmp.Or(was.PlatformID, invoice.PlatformID), cmp.Or(invoice.PaymentID, was.PaymentID)
	invoice.PaymentMethod, invoice.Risk = cmp.Or(invoice.PaymentMethod, was.PaymentMethod), cmp.Or(invoice.Risk, was.Risk)
	mayBeOlder := !s.file.After.After(was.AsOf) && !s.file.Live
	if invoice.Fulfilment == "" || mayBeOlder && was.Shipped() && invoice.Fulfilment != store.Fulfilled {
		invoice.Fulfilment = was.Fulfilment
	}
	if invoice.Shipped() {
		invoice.FulfilledAt, invoice.DeliveredAt = cmp.Or(invoice.FulfilledAt, was.FulfilledAt), cmp.Or(invoice.DeliveredAt, was.DeliveredAt)
	}
	invoice.Cancelled = invoice.Cancelled || mayBeOlder && was.Cancelled
	invoice.Sealed = s.seal(tx, invoice, was)
	return invoice
}

func text(tx *store.Tx, invoice store.Invoice) (text store.OrderText) {
	if invoice.Sealed != "" {
		text, _ = trail.Unseal[store.OrderText](tx, invoice.Customer, invoice.Sealed)
	}
	return text
}

// seal stores an order's personal text if it has changed. Tomorrow's export must not bring an erased address back.
func (s *Stager) seal(tx *store.Tx, invoice, was store.Invoice) store.Seal {
	if was.Customer != invoice.Customer {
		was.Sealed = ""
	}
	now, before := invoice.Text, text(tx, was)
	now.Address, now.Country = cmp.Or(now.Address, before.Address), cmp.Or(now.Country, before.Country)
	if now.Tracking = cmp.Or(now.Tracking, before.Tracking); !now.IsZero() && erased(tx, invoice.Customer) {
		return was.Sealed
	}
	switch {
	case now.IsZero():
		return ""
	case storedAlike(now, before):
		return was.Sealed
	case s.DryRun:
		return "new"
	}
	return trail.Seal(tx, invoice.Customer, now)
}

func erased(tx *store.Tx, customer store.CustomerID) bool {
	_, ok := store.Erasures.Get(tx, customer)
	return ok
}

// update stages what has changed about one order: its row, its history, and its disputes.
func (s *Stager) update(tx *store.Tx, o order) {
	before := s.reader.Sources(o.earliest())
	if o.was.ID == "" && o.seen != nil { // what History made up from the row is this very sighting
		before.History.Sightings = before.History.Sightings[1:]
	}
	after := before
	after.Invoice, after.Scale = o.now, orders.Scale(tx, cmp.Or(o.now.Currency, before.History.Currency))
	s.chronicle(tx, &after, o)
	s.contest(tx, &after, o)
	// A list that can't be read flags the order until the next export, whose total then has that refund.
	o.now.Unreadable = o.now.Unreadable || slices.ContainsFunc(o.news, func(n *news) bool { return n.unreadable })
	after.Invoice = o.now

	unchanged := o.now
	unchanged.AsOf = o.was.AsOf
	changed := o.was.ID == "" && o.seen != nil || o.was.ID != "" && !storedAlike(unchanged, o.was)
	if changed {
		s.Changed++
		stage(tx, s, store.Invoices.Of(o.now.Customer), o.now.ID, o.now)
		s.noteAliases(o.now, o.was)
	}
	if moved := o.was.ID != "" && o.was.Customer != o.now.Customer; moved {
		left := store.Invoice{ID: o.was.ID, Customer: o.was.Customer, Currency: o.was.Currency, Moved: true}
		stage(tx, s, store.Invoices.Of(left.Customer), left.ID, left)
		stage(tx, s, store.Histories.Of(left.Customer), left.ID, store.History{Invoice: left.ID, Customer: left.Customer})
		stage(tx, s, store.Histories.Of(o.now.Customer), o.now.ID, after.History)
	} else {
		changed = s.stageHistory(tx, before, after) || changed
	}
	if len(before.Claims) > 0 {
		s.touch(before, after, changed, o.was.ID != "")
	}
}

// earliest is its stored row, or for a new order the file's.
func (o order) earliest() store.Invoice {
	if o.was.ID != "" {
		return o.was
	}
	return o.now
}

// touch notes what an order's news means for our own claims on it.
func (s *Stager) touch(before, after orders.Sources, changed, known bool) {
	was, now := orders.Reconcile(before), orders.Reconcile(after)
	touch := Touch{Invoice: now.ID}
	different := known && (was.Captured != now.Captured || was.Unpaid() != now.Unpaid() || was.Disputed != now.Disputed ||
		was.Currency.Code() != now.Currency.Code() || was.Customer != now.Customer)
	for _, c := range after.Claims {
		asked := store.Terms{Lines: c.Lines, Units: c.Units}
		if c.Status == store.Held && (different || known && was.Worth(asked) != now.Worth(asked)) {
			touch.Holds = append(touch.Holds, c.Action)
		}
		owed := c.Payout.State != "" && c.Payout.State != store.PayoutSettled && !c.Payout.Pending && !c.Lost
		if owed && (slices.Contains(now.Listed, c.Action) || slices.Contains(now.Totalled, c.Action)) {
			s.Returned = append(s.Returned, c.Action)
		}
	}
	if changed || different {
		s.Touched = append(s.Touched, touch)
	}
}
