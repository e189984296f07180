package guard

import (
	"fmt"
	"slices"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/orders"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// reopen puts an action back in the queue. One that reached the ledger keeps its history and its payout key, so its
// unpaid part comes back as a new action.
func (t *txn) reopen(a store.Action, record store.Record) (store.Action, error) {
	if err := t.mayReopen(a); err != nil {
		return a, err
	}
	switch {
	case a.Status == store.Held:
		return a, errorf(ErrConflict, "%s is in the queue already: approve or reject it", a.ID)
	case a.ReopenedAs != "":
		return a, errorf(ErrConflict, "%s was already reopened as %s: look at that one", a.ID, a.ReopenedAs)
	case a.Status == store.Applied && (!a.Edited() || a.Amount == a.Asked.Amount && !a.Is(store.Replacement)):
		return a, errorf(ErrConflict, "%s was applied in full: there is nothing to reopen", a.ID)
	case a.AppliedIn != 0:
		return t.reopenRest(a, record)
	}
	c := facts.Read(t.Tx, a.Customer, a.Invoice, a.ID)
	if twin, ok := t.twin(a, c); ok {
		return a, errorf(ErrConflict, "the customer asked again, as %s: look at that one", twin)
	}
	ruling, err := t.requeue(a, c, a.Asked)
	if err != nil {
		return a, err
	}
	record.Ruling = &ruling
	return t.notify(t.advance(a, store.EventReopened, record)), nil
}

// twin finds a later request for the same thing that is waiting or was paid.
func (t *txn) twin(a store.Action, c facts.Case) (store.ActionID, bool) {
	if id, ok := c.Pending(a.Asked, false); ok {
		return id, true
	}
	if a.Kind.OnInvoice() {
		// A bare amount takes no lines, so nothing else would show that it has been paid.
		for _, id := range store.Requests.Of(a.Customer).After(a.ID).All(t.Tx) {
			later, _ := store.Actions.Get(t.Tx, id)
			if later.Status == store.Applied && later.Invoice == a.Invoice && later.Kind == a.Kind && books.SameTerms(later.Asked, a.Asked) {
				return id, true
			}
		}
	}
	use, _ := store.Keys.Get(t.Tx, a.Key)
	later, _ := store.Actions.Get(t.Tx, use.Action)
	return later.ID, later.ID != a.ID && (later.Status == store.Held || later.Status == store.Applied || later.Parked)
}

func (t *txn) reopenRest(a store.Action, record store.Record) (store.Action, error) {
	rest := a.Asked
	if a.Status == store.Applied {
		rest.Amount -= a.Amount
		if lines, units := unpaidLines(a); lines != nil {
			rest.Lines, rest.Units = lines, units
		}
		if rest.Is(store.Cancellation) { // the order is cancelled, and only money is outstanding
			rest.Kind, rest.OnOrder = store.Refund, false
		}
		if rest.Kind == store.PlanChange { // the plan has changed, and only credit is outstanding
			rest.Kind, rest.Plan = store.Credit, ""
		}
	}
	c := facts.Read(t.Tx, a.Customer, a.Invoice, "")
	if left := c.Balance.LeftAtMost(); rest.Kind == store.Refund && left > 0 && c.Balance.Currency == rest.Currency {
		rest.Amount = min(rest.Amount, left) // the shop may since have refunded a part
	}
	parent := a
	parent.Reopens, parent.Override = a.ID, ""
	ruling, err := t.requeue(parent, c, rest)
	if err != nil {
		return a, err
	}
	if record.Text != "" || record.Reason != "" {
		t.advance(a, store.EventNoted, record)
	}
	if _, ok := trail.Sealed(t.Tx, a.Customer, a.Evidence); !ok { // it was erased, and a new record can't vouch for that
		a.Evidence = trail.Seal(t.Tx, a.Customer, store.Evidence{})
	}
	origin := a.Origin
	origin.Key, origin.Reopens = "", a.ID
	return t.notify(t.advance(store.Action{ID: t.nextAction(), Customer: a.Customer}, store.EventProposed, store.Record{
		Terms: &rest, Ruling: &ruling, Text: a.Evidence, Origin: &origin,
	})), nil
}

// unpaidLines are the lines and units that an edit left out. An edit of the amount alone leaves none.
func unpaidLines(a store.Action) (lines []store.LineID, units map[store.LineID]int) {
	paid := orders.Set(a.Lines)
	for _, id := range a.Asked.Lines {
		rest := a.Asked.Units[id] - a.Units[id]
		if paid[id] && (rest <= 0 || a.Units[id] == 0) {
			continue
		}
		if lines = append(lines, id); rest > 0 {
			if units == nil {
				units = map[store.LineID]int{}
			}
			units[id] = rest
		}
	}
	return lines, units
}

// requeue rules on an action that a person is putting in the queue. It is always held. A closed shift or a spent budget
// doesn't keep it out, since approving checks those again.
func (t *txn) requeue(a store.Action, c facts.Case, terms store.Terms) (store.Ruling, error) {
	ruling, err := t.recheck(a, c, terms, a.Status == store.Blocked && !a.Suspended)
	if err != nil {
		return ruling, err
	}
	if lasting := slices.DeleteFunc(slices.Clone(ruling.Findings), func(f store.Finding) bool { return !books.Lasting(f) }); len(lasting) > 0 {
		return ruling, errorf(ErrConflict, "%s can't go in the queue while it is blocked: %s", a.ID, causes(lasting))
	}
	if slices.ContainsFunc(ruling.Findings, func(f store.Finding) bool { return f.Softened == policy.Overridden }) {
		ruling.Override = ruling.Facts.Override
	}
	ruling.Findings = slices.DeleteFunc(ruling.Findings, func(f store.Finding) bool { return f.Effect == store.Blocked })
	ruling.Findings = append(ruling.Findings, store.Finding{
		Rule: "reopened", Effect: store.Held, Text: fmt.Sprintf("put in the queue by %s", t.actor),
	})
	if a.Suspended {
		ruling.Findings = append(ruling.Findings, books.MaybePaid)
	}
	ruling.Verdict = store.Held
	ruling.DueAt, ruling.ExpiresAt = t.deadlines()
	return ruling, nil
}

// Requeue puts all that a closed shift or a spent budget blocked back in the queue, in one commit. A request that has
// since been repeated, paid or refused is left out, and its Result says why.
func (g *Gate) Requeue(by store.Name) (results []Result, err error) {
	err = g.writeAs(by, lead("put blocked requests back in the queue"), func(t *txn) error {
		for _, id := range store.Parked.List(t.Tx, 0) {
			a, _ := store.Actions.Get(t.Tx, id)
			a, err := t.reopen(a, store.Record{})
			if err != nil {
				a = t.advance(a, store.EventDropped, store.Record{Causes: []string{err.Error()}})
			}
			results = append(results, Result{Action: a, Err: err})
		}
		return nil
	})
	return results, err
}
