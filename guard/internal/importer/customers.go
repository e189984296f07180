package importer

import (
	"cmp"
	"strings"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/orders"
	"countersign/guard/internal/trail"
	"countersign/store"
)

func lower[T ~string](word T) T { return T(strings.ToLower(strings.TrimSpace(string(word)))) }

func (s *Stager) customers() pass {
	rows := s.shop.Customers
	order := inOrder(len(rows), func(i int) store.CustomerID { return trimmed(rows[i].ID) })
	var last store.CustomerID
	reads := func(tx *store.Tx, i int) {
		storedCustomer(tx, rows[order[i]].ID)
		erased(tx, rows[order[i]].ID)
	}
	return pass{len(rows), reads, func(tx *store.Tx, i int) {
		p := rows[order[i]]
		plan, err := clean.ID("plan", lower(p.Plan))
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

func storedCustomer(tx *store.Tx, id store.CustomerID) (p store.Persona, known bool) {
	if p.Customer, known = store.Customers.Get(tx, id); known {
		p.Details, _ = trail.Unseal[store.Profile](tx, id, p.Profile)
	}
	return p, known
}

func (s *Stager) customer(tx *store.Tx, p store.Persona) {
	details := &p.Details
	for _, text := range []*string{&details.Name, &details.Email, &details.Country, &details.Story, &p.Rep} {
		*text = clean.Text(*text)
	}
	details.Prompts, p.Currency = maskedAll(details.Prompts), orders.Scale(tx, p.Currency)
	stored, known := storedCustomer(tx, p.ID)
	if was := stored.Details; s.shop.FromOrders {
		details.Email, details.Country = cmp.Or(details.Email, was.Email), cmp.Or(details.Country, was.Country)
		details.Name = cmp.Or(details.Name, was.Name, details.Email, "Customer "+string(p.ID))
		if p.Plan, p.Rep = stored.Plan, stored.Rep; known && stored.Currency != s.recounted[p.ID] {
			p.Currency = stored.Currency
		}
		if known && !stored.Since.IsZero() && stored.Since.Before(p.Since) {
			p.Since = stored.Since
		}
	}
	switch p.Profile = stored.Profile; {
	case erased(tx, p.ID), known && storedAlike(stored.Details, p.Details): // tomorrow's export must not bring an erased name back
	case s.DryRun:
		p.Profile = "new"
	default:
		p.Profile = trail.Seal(tx, p.ID, p.Details)
	}
	put(tx, s, store.Customers, p.ID, p.Customer)
}
