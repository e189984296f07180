package guard

import (
	"cmp"
	"slices"
	"strings"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// repeat answers a request with the earlier action that it repeats. The rules still see what came with it, such as a tag
// or a promise: anything new goes on the waiting card, and a block refuses the repeat.
func (t *txn) repeat(r *request, w prepared, record store.Record) Result {
	a := w.earlier
	if a.Status != store.Held {
		return Result{Action: t.advance(a, store.EventRepeated, record), Repeat: true}
	}
	c := facts.Read(t.Tx, a.Customer, a.Invoice, a.ID)
	w.Terms, w.Evidence.Order = a.Terms, c.OrderEvidence(a.Terms)
	w.Facts = c.Facts(a.Terms, w.Facts, facts.Moment{Now: t.now, Proposed: a.ProposedAt, Reopens: a.Reopens})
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

// session is an action's evidence, with the ticket and transcript that repeats of its request have brought since.
func session(tx *store.Tx, a store.Action) store.Evidence {
	e, _ := trail.Unseal[store.Evidence](tx, a.Customer, a.Evidence)
	for _, n := range slices.Backward(store.Stories.Of(a.ID).Backward().List(tx, pageSize)) {
		record, _ := trail.Read(tx, n)
		if record.Type != store.EventRepeated {
			continue
		}
		again, _ := trail.Unseal[store.Evidence](tx, a.Customer, record.Text)
		if !strings.Contains(e.Ticket, again.Ticket) {
			e.Ticket = strings.TrimPrefix(e.Ticket+", "+again.Ticket, ", ")
		}
		e.Reason, e.Reasoning = cmp.Or(e.Reason, again.Reason), cmp.Or(e.Reasoning, again.Reasoning)
		if record.Actor == a.Agent && a.Thread != "" { // our own agent's card stays with the conversation that raised it
			continue
		}
		had := map[store.Utterance]bool{}
		for _, line := range e.Transcript {
			had[line] = true
		}
		e.Transcript = append(e.Transcript, slices.DeleteFunc(again.Transcript, func(line store.Utterance) bool { return had[line] })...)
	}
	return e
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
