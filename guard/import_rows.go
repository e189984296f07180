package guard

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"countersign/guard/internal/facts"
	"countersign/guard/internal/trail"
	"countersign/store"
)

func (s *stager) customers() pass {
	rows := s.shop.Customers
	order := inOrder(rows, func(p *store.Persona) store.CustomerID { return trimmed(p.ID) })
	var last store.CustomerID
	return pass{len(rows), func(tx *store.Tx, i int) { nameOf(tx, rows[order[i]].ID) }, func(tx *store.Tx, i int) {
		p := rows[order[i]]
		plan, err := checkID("plan", lower(p.Plan))
		if p.Plan, err = plan, cmp.Or(tidyCustomer(&p.ID), tidyMoney(0, &p.Currency), err); err == nil && p.ID == last {
			err = errTwice
		}
		if s.usable(0, "customer", string(p.ID), err) {
			last = p.ID
			s.Customers++
			s.customer(tx, p)
		}
	}}
}

func (s *stager) customer(tx *store.Tx, p store.Persona) {
	details := &p.Details
	details.Name, details.Email, details.Country = Redact(details.Name), Redact(details.Email), Redact(details.Country)
	details.Story, details.Prompts, p.Rep = Redact(details.Story), slices.Clone(details.Prompts), Redact(p.Rep)
	for i, prompt := range details.Prompts {
		details.Prompts[i] = Redact(prompt)
	}
	stored, known := store.Customers.Get(tx, p.ID)
	was := profile(tx, stored)
	if s.shop.FromOrders {
		details.Email, details.Country = cmp.Or(details.Email, was.Email), cmp.Or(details.Country, was.Country)
		details.Name = cmp.Or(details.Name, was.Name, details.Email, "Customer "+string(p.ID))
		p.Currency, p.Plan, p.Rep = cmp.Or(stored.Currency, p.Currency), stored.Plan, stored.Rep
		if known && !stored.Since.IsZero() && stored.Since.Before(p.Since) {
			p.Since = stored.Since
		}
	}
	switch p.Profile = stored.Profile; {
	case erased(tx, p.ID), known && storedAlike(was, p.Details): // tomorrow's export must not bring an erased name back
	case s.DryRun:
		p.Profile = "new"
	default:
		p.Profile = trail.Seal(tx, p.ID, p.Details)
	}
	put(tx, s, store.Customers, p.ID, p.Customer)
}

func tidyInvoice(invoice *store.Invoice) error {
	return cmp.Or(tidyID(&invoice.ID), tidyCustomer(&invoice.Customer), tidyMoney(invoice.Total, &invoice.Currency))
}

// owners checks each invoice, and stages whose it is.
func (s *stager) owners() pass {
	rows := s.shop.Invoices
	order := inOrder(rows, func(i *store.Invoice) store.InvoiceID { return trimmed(i.ID) })
	var last store.InvoiceID
	return pass{len(rows), func(tx *store.Tx, i int) { store.Owners.Get(tx, rows[order[i]].ID) }, func(tx *store.Tx, i int) {
		invoice := rows[order[i]]
		err := cmp.Or(tidyInvoice(&invoice), checkLines(invoice.Lines))
		owner, known := store.Owners.Get(tx, invoice.ID)
		switch {
		case err != nil:
		case invoice.ID == last:
			err = errTwice
		case known && owner.Customer != invoice.Customer:
			err = errors.New("the store has it under another customer, and an invoice can't change hands")
		}
		if !s.usable(invoice.Row, "invoice", string(invoice.ID), err) {
			s.seen[[2]string{"skipped", string(invoice.Customer) + " " + string(invoice.ID)}] = invoice.ID != last
			return
		}
		if last, s.fit = invoice.ID, append(s.fit, order[i]); !known {
			put(tx, s, store.Owners, invoice.ID, store.Owner{Invoice: invoice.ID, Customer: invoice.Customer})
		}
	}}
}

// checkLines lets a line be negative, as a discount is.
func checkLines(lines []store.Line) error {
	seen := map[store.LineID]bool{}
	for _, line := range lines {
		id, err := checkID("id", line.ID)
		switch {
		case err != nil:
			return err
		case seen[id] && id != "":
			return fmt.Errorf("line %s comes twice", id)
		case line.Amount < -store.MaxCents || line.Amount > store.MaxCents:
			return fmt.Errorf("line %s is too large", id)
		}
		seen[id] = true
	}
	return nil
}

func (s *stager) invoices() pass {
	rows := s.shop.Invoices
	slices.SortStableFunc(s.fit, func(a, b int32) int { return byKey(rows[a].Customer, rows[b].Customer) })
	reads := func(tx *store.Tx, i int) { store.Invoices.Of(rows[s.fit[i]].Customer).Get(tx, rows[s.fit[i]].ID) }
	return pass{len(s.fit), reads, func(tx *store.Tx, i int) {
		invoice := rows[s.fit[i]]
		_ = tidyInvoice(&invoice) // it passed before
		invoice.Lines = slices.Clone(invoice.Lines)
		for i := range invoice.Lines {
			line := &invoice.Lines[i]
			line.Title, line.Artist, line.Album, line.Genre = Redact(line.Title), Redact(line.Artist), Redact(line.Album), Redact(line.Genre)
			line.ID, line.Track, line.Kind = trimmed(line.ID), store.TrackID(Redact(string(line.Track))), store.LineKind(Redact(string(line.Kind)))
		}
		stored, known := store.Invoices.Of(invoice.Customer).Get(tx, invoice.ID)
		if known && stored.Currency != invoice.Currency && !s.usable(invoice.Row, "invoice", string(invoice.ID), claimed(tx, stored)) {
			return
		}
		numberLines(invoice.Lines, stored.Lines)
		s.Invoices, s.Lines = s.Invoices+1, s.Lines+len(invoice.Lines)
		s.Invoiced.Add(invoice.Total, invoice.Currency)
		s.putInvoice(tx, invoice)
	}}
}

// claimed keeps an invoice's currency from changing under amounts that are counted against it.
func claimed(tx *store.Tx, invoice store.Invoice) error {
	if b := facts.ReadBalance(tx, invoice, facts.Past(tx, invoice.Customer), ""); b.Refunded > 0 {
		return fmt.Errorf("the store has refunds on it in %s, so its currency can't change", invoice.Currency)
	}
	return nil
}

func (s *stager) putInvoice(tx *store.Tx, invoice store.Invoice) {
	if put(tx, s, store.Invoices.Of(invoice.Customer), invoice.ID, invoice) {
		s.touched = append(s.touched, store.Owner{Invoice: invoice.ID, Customer: invoice.Customer})
	}
}

// numberLines gives ids to lines that have none. An item keeps the id that it had, wherever it now stands in the file,
// so that a line that was refunded stays refunded.
func numberLines(lines, stored []store.Line) {
	if !slices.ContainsFunc(lines, func(l store.Line) bool { return l.ID == "" }) {
		return
	}
	var next int64
	for _, line := range slices.Concat(lines, stored) {
		next = max(next, store.Number(line.ID).Int())
	}
	free := map[string][]store.Line{}
	for _, line := range stored {
		free[line.Title] = append(free[line.Title], line)
	}
	for _, exact := range []bool{true, false} {
		for i, line := range lines {
			at := slices.IndexFunc(free[line.Title], func(was store.Line) bool { return !exact || was.Amount == line.Amount })
			if line.ID == "" && at >= 0 {
				lines[i].ID = free[line.Title][at].ID
				free[line.Title] = slices.Delete(free[line.Title], at, at+1)
			} else if line.ID == "" && !exact {
				next++
				lines[i].ID = store.LineID(store.Num(next))
			}
		}
	}
	slices.SortStableFunc(lines, func(a, b store.Line) int { return byKey(a.ID, b.ID) })
}

// unpaid empties an order that the store has as paid, as when a payment has since been voided.
func (s *stager) unpaid() pass {
	find := func(tx *store.Tx, i int) (store.Invoice, bool) {
		owner, _ := store.Owners.Get(tx, s.shop.Unpaid[i])
		return store.Invoices.Of(owner.Customer).Get(tx, owner.Invoice)
	}
	return pass{len(s.shop.Unpaid), func(tx *store.Tx, i int) { find(tx, i) }, func(tx *store.Tx, i int) {
		if invoice, ok := find(tx, i); ok {
			invoice.Total = 0
			s.putInvoice(tx, invoice)
		}
	}}
}

func (s *stager) catalogue() pass {
	var steps []func(*store.Tx)
	sold := map[string]int{}
	for _, track := range s.shop.Tracks {
		track.Title, track.Artist, track.Genre = Redact(track.Title), Redact(track.Artist), clip(Redact(track.Genre), maxID)
		sold[track.Genre] += track.Sold
		steps = append(steps, func(tx *store.Tx) {
			if s.once(0, "track", string(track.ID), tidyID(&track.ID), tidyMoney(track.Price, &track.Currency)) {
				s.Tracks++
				put(tx, s, store.Tracks.Of(track.Genre), track.ID, track)
			}
		})
	}
	for _, genre := range slices.Sorted(maps.Keys(sold)) {
		steps = append(steps, func(tx *store.Tx) { put(tx, s, store.Genres, genre, store.Genre{Name: genre, Sold: sold[genre]}) })
	}
	for _, plan := range s.shop.Plans {
		plan.ID, plan.Name = lower(plan.ID), Redact(plan.Name)
		steps = append(steps, func(tx *store.Tx) {
			if s.once(0, "plan", string(plan.ID), tidyID(&plan.ID), tidyMoney(plan.Monthly, &plan.Currency)) {
				put(tx, s, store.Plans, plan.ID, plan)
			}
		})
	}
	return pass{n: len(steps), step: func(tx *store.Tx, i int) { steps[i](tx) }}
}
