package guard

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/orders"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// approve serves the choices Approve and Receive.
func (t *txn) approve(a store.Action, d Decision, record store.Record) (store.Action, error) {
	if err := checkReturn(a, d); err != nil {
		return a, marked{err, ErrConflict}
	}
	c := facts.Read(t.Tx, a.Customer, a.Invoice, a.ID)
	terms, err := edit(a, c, d)
	if err != nil {
		return a, marked{err, ErrInvalid}
	}
	// Anyone may say that goods have come back. To change what was approved for them is to approve anew.
	approved := a.AwaitingReturn && a.Votes != nil && books.SameTerms(a.Terms, terms)
	if err := t.mayApprove(a, terms); err != nil && !approved {
		return a, err
	}
	ruling, err := t.recheck(a, c, terms, false)
	if err != nil {
		return a, err
	}
	record.Terms, record.Ruling = &terms, &ruling
	if stops := stoppers(a, ruling); stops != nil {
		return t.refuse(a, stops, record)
	}
	if err := t.withinDoubt(ruling.Facts, terms); err != nil && (!approved || !t.leadVoted(a)) {
		return a, err
	}
	record.OnReturn = d.OnReturn
	switch {
	case t.needsSecond(a, terms) && (!approved || t.countVotes(a, terms) < 2):
		if includes(a.Votes, t.actor) && books.SameTerms(a.Terms, terms) {
			return a, errVoted(a)
		}
		return t.advance(a, store.EventVoted, record), nil
	case !a.AwaitingReturn && (d.OnReturn || a.OnReturn):
		return t.notifyWith(t.advance(a, store.EventAwaiting, record), d.Message), nil
	}
	return t.notifyWith(t.advance(a, store.EventApproved, record), d.Message), nil
}

func checkReturn(a store.Action, d Decision) error {
	switch {
	case d.Choice == Receive && !a.AwaitingReturn:
		return fmt.Errorf("%s isn't awaiting a return: approve or reject it", a.ID)
	case d.Choice == Approve && a.AwaitingReturn:
		return fmt.Errorf("%s is approved already, and awaits its return: receive it when the goods are back", a.ID)
	case d.OnReturn && a.Kind != store.Refund && !a.Is(store.Replacement):
		return fmt.Errorf("%s is a %s, so nothing comes back: approve it now", a.ID, a.Kind)
	}
	return nil
}

// refuse puts on the card what stopped an approval. The edit that came with it is dropped.
func (t *txn) refuse(a store.Action, stops []store.Finding, record store.Record) (store.Action, error) {
	ruling := record.Ruling
	if !slices.EqualFunc(books.Merge(a.Findings, ruling.Findings), a.Findings, sameFinding) {
		record.Terms = &a.Terms
		a = t.advance(a, store.EventRechecked, record)
	}
	if ruling.Verdict == store.Blocked {
		return a, fmt.Errorf("%w: %s is blocked for now, and stays in the queue: %s", ErrRechecked, a.ID, causes(stops))
	}
	return a, fmt.Errorf("%w: there is a new reason to hold %s: %s. If it is still right, approve it again",
		ErrRechecked, a.ID, causes(stops))
}

func sameFinding(a, b store.Finding) bool {
	return a.Rule == b.Rule && a.Effect == b.Effect && a.Text == b.Text
}

// stoppers are the findings that stop an approval: any block, or else a reason to hold that the card didn't show.
func stoppers(a store.Action, ruling store.Ruling) (stops []store.Finding) {
	for _, f := range ruling.Findings {
		shown := slices.ContainsFunc(a.Findings, func(was store.Finding) bool { return was.Rule == f.Rule && was.Effect == f.Effect })
		if f.Effect == ruling.Verdict && (f.Effect == store.Blocked || !shown) {
			stops = append(stops, f)
		}
	}
	return stops
}

func causes(findings []store.Finding) string {
	texts := make([]string, len(findings))
	for i, f := range findings {
		texts[i] = fmt.Sprintf("%s (%s)", f.Text, f.Rule)
	}
	return strings.Join(texts, "; ")
}

// edit applies a reviewer's edit, which can only lower what was proposed.
func edit(a store.Action, c facts.Case, d Decision) (terms store.Terms, err error) {
	terms = a.Terms
	switch {
	case d.Amount != "":
		if terms.Amount, err = a.Currency.Parse(d.Amount); err != nil {
			return terms, err
		}
		if terms.Amount > a.Amount {
			return terms, fmt.Errorf("%s is more than the %s that was proposed: an edit can only lower it", terms.Money(), a.Money())
		}
	case (d.Lines != nil || d.Units != nil) && a.Is(store.Cancellation):
		return terms, fmt.Errorf("%s cancels the whole order: lower its amount, or reject it and raise a refund", a.ID)
	case d.Lines != nil || d.Units != nil:
		if terms, err = c.Keep(terms, d.Lines, d.Units); err != nil {
			return terms, fmt.Errorf("%s has %w", a.ID, err)
		}
	}
	if terms.Amount <= 0 && (a.Amount > 0 || a.Kind.OnInvoice()) {
		return terms, fmt.Errorf("that leaves nothing to pay: reject %s instead", a.ID)
	} else if len(terms.Lines) == 0 && len(a.Lines) > 0 {
		return terms, fmt.Errorf("that leaves nothing to send: reject %s instead", a.ID)
	}
	return terms, nil
}

// recheck evaluates today's policy on today's facts. What the proposer stated, and any model's answers, are as they were.
func (t *txn) recheck(a store.Action, c facts.Case, terms store.Terms, fresh bool) (store.Ruling, error) {
	proposed, _ := trail.Read(t.Tx, a.ProposedIn)
	evidence, ok := trail.Unseal[store.Evidence](t.Tx, a.Customer, a.Evidence)
	if !ok && !facts.Erased(t.Tx, a.Customer) || !asProposed(a, proposed) {
		return store.Ruling{}, fmt.Errorf("%s is not as it was proposed: run `console audit verify`", a.ID)
	}
	if pays := c.Currency(); pays != "" && pays.Code() != a.Currency.Code() {
		return store.Ruling{}, fmt.Errorf("%s is in %s and an import has since said that the customer pays in %s: reject it",
			a.ID, a.Currency.Code(), pays.Code())
	} else if pays != "" && pays != a.Currency {
		return store.Ruling{}, fmt.Errorf("%s is from before %s was converted: ask for it anew", a.ID, pays.Code())
	}
	stated := proposed.Ruling.Facts
	t.findGrants(a.Customer, &stated)
	if a.Override != "" {
		stated.Override = a.Override
	}
	stated.KeyLost = stated.KeyLost && t.role != store.RoleLead && a.Status != store.Held // a lead has looked, and reopens it
	evidence.Order = c.OrderEvidence(terms)
	in := policy.Input{Customer: a.Customer, Action: a.ID, Terms: terms, Evidence: evidence}
	in.Facts = c.Facts(terms, stated, facts.Moment{Now: t.now, Proposed: a.ProposedAt, Fresh: fresh, Reopens: a.Reopens})
	in.Facts.Approving = a.Status == store.Held
	return t.rule(in), nil
}

// asProposed keeps an approval from signing for a hold that was changed beside the trail.
func asProposed(a store.Action, r store.Record) bool {
	if r.Ruling == nil || r.Terms == nil || r.Action != a.ID || r.Customer != a.Customer || r.Text != a.Evidence {
		return false
	}
	unedited, asked := a.Terms, orders.Set(a.Asked.Lines)
	unedited.Amount, unedited.Lines, unedited.Units = a.Asked.Amount, a.Asked.Lines, a.Asked.Units
	raised := func(id store.LineID) bool {
		return !asked[id] || a.Asked.Units[id] > 0 && a.Units[id] > a.Asked.Units[id]
	}
	return reflect.DeepEqual(a.Asked, *r.Terms) && reflect.DeepEqual(unedited, a.Asked) && a.Amount <= a.Asked.Amount &&
		!slices.ContainsFunc(a.Lines, raised)
}
