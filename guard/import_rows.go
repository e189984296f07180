package guard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// stages turns a shop into one step for each row.
func stages(shop store.Shop, result *Imported) (steps []func(*store.Tx)) {
	s := &stager{Imported: result, seen: map[[2]string]bool{}}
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
			if s.fit("track", string(track.ID), tidyID(&track.ID), tidyMoney(track.Price, &track.Currency)) {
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
			if s.fit("plan", string(plan.ID), tidyID(&plan.ID), tidyMoney(plan.Monthly, &plan.Currency)) {
				put(tx, s, store.Plans, plan.ID, plan)
			}
		})
	}
	return steps
}

// stager checks, redacts and stages rows.
type stager struct {
	*Imported
	seen map[[2]string]bool // staged rows are unseen by reads, so it takes this to find an id that comes twice
}

func put[K ~string, T any](tx *store.Tx, s *stager, table store.Table[K, T], id K, row T) {
	if stored, ok := table.Get(tx, id); !ok || !storedAlike(stored, row) {
		s.Changed++
		table.Put(tx, id, row)
	}
}

// storedAlike compares rows as they are stored, where a time has no zone name and an empty list is no list.
func storedAlike(a, b any) bool {
	first, err := json.Marshal(a)
	second, _ := json.Marshal(b)
	return err == nil && bytes.Equal(first, second)
}

// fit says whether a row can be staged, and reports it as skipped if not.
func (s *stager) fit(what, id string, faults ...error) bool {
	key, err := [2]string{what, strings.TrimSpace(id)}, cmp.Or(faults...)
	if err == nil && s.seen[key] {
		err = errors.New("its id comes twice, and the first was kept")
	}
	if err != nil {
		s.Skipped = append(s.Skipped, what+" "+clip(Redact(id), maxID)+": "+Redact(err.Error()))
		return false
	}
	s.seen[key] = true
	return true
}

// tidyID puts an id in the spelling that proposals use, and says why it can't go on the trail if it can't.
func tidyID[T ~string](id *T) error {
	clean, err := checkName("id", store.Name(*id))
	if err == nil {
		*id = T(clean)
	}
	return err
}

func tidyMoney(amount store.Cents, currency *store.Currency) (err error) {
	if amount < 0 || amount > store.MaxCents {
		return fmt.Errorf("an amount is negative or over %s", currency.Plain(store.MaxCents))
	}
	if *currency != "" {
		*currency, err = store.ParseCurrency(string(*currency))
	}
	return err
}

func (s *stager) customer(tx *store.Tx, p store.Persona) {
	plan, err := checkID("plan", lower(p.Plan))
	if p.Plan = plan; !s.fit("customer", string(p.ID), tidyID(&p.ID), tidyMoney(0, &p.Currency), err) {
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
	if p.Profile, p.Rep = stored.Profile, Redact(p.Rep); p.Profile == "" || !storedAlike(profile(tx, stored), p.Details) {
		p.Profile = trail.Seal(tx, p.ID, p.Details)
	}
	put(tx, s, store.Customers, p.ID, p.Customer)
}

func (s *stager) invoice(tx *store.Tx, invoice store.Invoice) {
	invoice.Lines = slices.Clone(invoice.Lines)
	err := cmp.Or(tidyID(&invoice.ID), tidyID(&invoice.Customer), tidyMoney(invoice.Total, &invoice.Currency), tidyLines(invoice.Lines))
	if owner, ok := store.Owners.Get(tx, invoice.ID); ok && err == nil && owner.Customer != invoice.Customer {
		err = errors.New("the store has it under another customer, and an invoice can't change hands")
	}
	if !s.fit("invoice", string(invoice.ID), err) {
		return
	}
	s.Invoices, s.Lines = s.Invoices+1, s.Lines+len(invoice.Lines)
	s.Invoiced.Add(invoice.Total, invoice.Currency)
	put(tx, s, store.Owners, invoice.ID, store.Owner{Invoice: invoice.ID, Customer: invoice.Customer})
	put(tx, s, store.Invoices.Of(invoice.Customer), invoice.ID, invoice)
}

// tidyLines lets a line be negative, as a discount is.
func tidyLines(lines []store.Line) error {
	seen := map[store.LineID]bool{}
	for i := range lines {
		line := &lines[i]
		line.Title, line.Artist, line.Album, line.Genre = Redact(line.Title), Redact(line.Artist), Redact(line.Album), Redact(line.Genre)
		line.Track, line.Kind = store.TrackID(Redact(string(line.Track))), store.LineKind(Redact(string(line.Kind)))
		switch err := tidyID(&line.ID); {
		case err != nil:
			return err
		case seen[line.ID]:
			return fmt.Errorf("line %s comes twice", line.ID)
		case line.Amount < -store.MaxCents || line.Amount > store.MaxCents:
			return fmt.Errorf("line %s is too large", line.ID)
		}
		seen[line.ID] = true
	}
	return nil
}

func (s *stager) refund(tx *store.Tx, refund store.PastRefund) {
	err := cmp.Or(tidyID(&refund.ID), tidyID(&refund.Customer), tidyID(&refund.Invoice), tidyMoney(refund.Amount, &refund.Currency))
	refund.Lines = slices.Clone(refund.Lines)
	for i := range refund.Lines {
		err = cmp.Or(err, tidyID(&refund.Lines[i]))
	}
	if s.fit("refund", refund.ID, err) {
		s.Refunded.Add(refund.Amount, refund.Currency)
		put(tx, s, store.PastRefunds.Of(refund.Customer), refund.ID, refund)
	}
}
