package guard

import (
	"maps"
	"reflect"
	"slices"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// stages turns a shop into one step for each row.
func stages(shop store.Shop, result *Imported) (steps []func(*store.Tx)) {
	s := &stager{Imported: result}
	for _, persona := range shop.Customers {
		steps = append(steps, func(tx *store.Tx) { s.customer(tx, persona) })
	}
	for _, invoice := range shop.Invoices {
		steps = append(steps, func(tx *store.Tx) { s.invoice(tx, invoice) })
	}
	for _, refund := range shop.PastRefunds {
		steps = append(steps, func(tx *store.Tx) { s.refund(tx, refund) })
	}
	sold := map[string]int{}
	for _, track := range shop.Tracks {
		track.Title, track.Artist, track.Genre = Redact(track.Title), Redact(track.Artist), clip(Redact(track.Genre), maxID)
		sold[track.Genre] += track.Sold
		steps = append(steps, func(tx *store.Tx) {
			if s.fit("track", string(track.ID)) {
				s.Tracks++
				put(tx, s, store.Tracks.Of(track.Genre), track.ID, track)
			}
		})
	}
	for _, genre := range slices.Sorted(maps.Keys(sold)) {
		steps = append(steps, func(tx *store.Tx) { put(tx, s, store.Genres, genre, store.Genre{Name: genre, Sold: sold[genre]}) })
	}
	for _, plan := range shop.Plans {
		plan.ID, plan.Name = lower(plan.ID), Redact(plan.Name)
		steps = append(steps, func(tx *store.Tx) {
			if s.fit("plan", string(plan.ID)) {
				put(tx, s, store.Plans, plan.ID, plan)
			}
		})
	}
	return steps
}

// stager checks, redacts and stages rows.
type stager struct{ *Imported }

func put[K ~string, T any](tx *store.Tx, s *stager, table store.Table[K, T], id K, row T) {
	if stored, ok := table.Get(tx, id); !ok || !reflect.DeepEqual(stored, row) {
		s.Changed++
		table.Put(tx, id, row)
	}
}

// fit says whether a row's ids can go on the trail. The first is the row's own.
func (s *stager) fit(what string, ids ...string) bool {
	for _, id := range ids {
		if _, err := checkName("id", store.Name(id)); err != nil {
			s.Skipped = append(s.Skipped, what+" "+clip(Redact(ids[0]), maxID)+": "+err.Error())
			return false
		}
	}
	return true
}

func (s *stager) customer(tx *store.Tx, p store.Persona) {
	if !s.fit("customer", string(p.ID)) {
		return
	}
	s.Customers++
	details := &p.Details
	details.Name, details.Email, details.Country = Redact(details.Name), Redact(details.Email), Redact(details.Country)
	details.Story, details.Prompts = Redact(details.Story), slices.Clone(details.Prompts)
	for i, prompt := range details.Prompts {
		details.Prompts[i] = Redact(prompt)
	}
	stored, _ := store.Customers.Get(tx, p.ID)
	if p.Profile, p.Rep = stored.Profile, Redact(p.Rep); p.Profile == "" || !reflect.DeepEqual(profile(tx, stored), p.Details) {
		p.Profile = trail.Seal(tx, p.ID, p.Details)
	}
	put(tx, s, store.Customers, p.ID, p.Customer)
}

func (s *stager) invoice(tx *store.Tx, invoice store.Invoice) {
	ids := []string{string(invoice.ID), string(invoice.Customer)}
	invoice.Lines = slices.Clone(invoice.Lines)
	for i := range invoice.Lines {
		line := &invoice.Lines[i]
		line.Title, line.Artist, line.Album, line.Genre = Redact(line.Title), Redact(line.Artist), Redact(line.Album), Redact(line.Genre)
		line.Track, ids = store.TrackID(Redact(string(line.Track))), append(ids, string(line.ID))
	}
	if !s.fit("invoice", ids...) {
		return
	}
	if owner, ok := store.Owners.Get(tx, invoice.ID); ok && owner.Customer != invoice.Customer {
		s.Skipped = append(s.Skipped, "invoice "+ids[0]+": the store has it under another customer, and an invoice can't change hands")
		return
	}
	s.Invoices, s.Lines = s.Invoices+1, s.Lines+len(invoice.Lines)
	s.Invoiced.Add(invoice.Total, invoice.Currency)
	put(tx, s, store.Owners, invoice.ID, store.Owner{Invoice: invoice.ID, Customer: invoice.Customer})
	put(tx, s, store.Invoices.Of(invoice.Customer), invoice.ID, invoice)
}

func (s *stager) refund(tx *store.Tx, refund store.PastRefund) {
	if s.fit("refund", refund.ID, string(refund.Customer), string(refund.Invoice)) {
		s.Refunded.Add(refund.Amount, refund.Currency)
		put(tx, s, store.PastRefunds.Of(refund.Customer), refund.ID, refund)
	}
}
