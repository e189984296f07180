package guard

import (
	"slices"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/store"
)

// repeat answers a request with the earlier action that it repeats. The rules still see what came with it, such as a tag
// or a promise: anything new goes on the waiting card, and a block refuses the repeat.
func (t *txn) repeat(r *request, w weighed, record store.Record) Result {
	a := w.earlier
	if a.Status != store.Held {
		return Result{Action: t.advance(a, store.EventRepeated, record), Repeat: true}
	}
	w.Terms = a.Terms
	w.Facts = facts.Read(t.Tx, a.Customer, a.Invoice, a.ID).Facts(a.Terms, w.Facts, facts.Moment{Now: t.now, Proposed: a.ProposedAt, Reopens: a.Reopens})
	ruling := t.rule(w.Input)
	ruling.Override = "" // a repeat uses up no token
	ruling.Findings = slices.DeleteFunc(ruling.Findings, func(f store.Finding) bool {
		return f.Temporary || slices.ContainsFunc(a.Findings, func(shown store.Finding) bool { return shown.Rule == f.Rule })
	})
	if len(ruling.Findings) > 0 {
		a = t.advance(a, store.EventRechecked, store.Record{Actor: "gate", Role: store.RoleSystem, Terms: &a.Terms, Ruling: flagged(ruling)})
	}
	if !slices.ContainsFunc(ruling.Findings, books.Lasting) {
		return Result{Action: t.advance(a, store.EventRepeated, record), Repeat: true}
	}
	if r.chat {
		w.origin.Key = "" // it must go on finding the waiting card
	}
	record.Terms, record.Origin, record.Ruling = &a.Terms, &w.origin, &ruling
	return Result{Action: t.advance(store.Action{ID: w.Action, Customer: a.Customer}, store.EventProposed, record)}
}

// flagged is a repeat's ruling as the first request's card shows it. That request didn't earn a block, so all are holds.
func flagged(ruling store.Ruling) *store.Ruling {
	ruling.Verdict, ruling.Findings = store.Held, slices.Clone(ruling.Findings)
	for i := range ruling.Findings {
		f := &ruling.Findings[i]
		f.Effect, f.Text = store.Held, "when asked again: "+f.Text
	}
	return &ruling
}
