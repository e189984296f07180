package guard

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

func (t *txn) approve(a store.Action, d Decision, record store.Record) (store.Action, error) {
	c := facts.Read(t.Tx, a.Customer, a.Invoice, a.ID)
	terms, err := edit(a, c, d)
	if err != nil {
		return a, err
	}
	if err := t.mayApprove(a, terms); err != nil {
		return a, err
	}
	ruling, err := t.recheck(a, c, terms, false)
	if err != nil {
		return a, err
	}
	record.Terms, record.Ruling = &terms, &ruling
	if stops := stoppers(a, ruling); stops != nil {
		if !slices.EqualFunc(books.Merge(a.Findings, ruling.Findings), a.Findings, sameFinding) {
			a = t.advance(a, store.EventRechecked, record)
		}
		if ruling.Verdict == store.Blocked {
			return a, fmt.Errorf("%w: %s is blocked for now, and stays in the queue: %s", ErrRechecked, a.ID, causes(stops))
		}
		return a, fmt.Errorf("%w: there is a new reason to hold %s: %s. If it is still right, approve it again",
			ErrRechecked, a.ID, causes(stops))
	}
	if t.needsSecond(a, terms) {
		return t.advance(a, store.EventVoted, record), nil
	}
	return t.notify(t.advance(a, store.EventApproved, record)), nil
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
	case d.Lines != nil:
		proposed, _ := facts.Pick(c.Balance.Lines, a.Lines)
		if len(proposed) == 0 {
			return terms, fmt.Errorf("%s has no priced lines to choose from: lower its amount instead", a.ID)
		}
		kept, err := facts.Pick(proposed, d.Lines)
		if err != nil {
			return terms, fmt.Errorf("%s has %w", a.ID, err)
		}
		terms.Lines, terms.Amount = facts.Sum(kept)
		terms.Amount = min(terms.Amount, a.Amount)
	}
	if terms.Amount <= 0 && (a.Amount > 0 || a.Kind.OnInvoice()) {
		return terms, fmt.Errorf("that leaves nothing to pay: reject %s instead", a.ID)
	}
	return terms, nil
}

func (t *txn) mayApprove(a store.Action, terms store.Terms) error {
	switch {
	case includes(a.EscalatedBy, t.actor):
		return fmt.Errorf("you escalated %s, so someone else must approve it", a.ID)
	case includes(a.Votes, t.actor) && books.SameTerms(a.Terms, terms) && t.needsSecond(a, terms):
		return fmt.Errorf("you have already approved %s: it needs a second, different approver", a.ID)
	}
	return t.withinLimit(t.role, terms.Money())
}

// needsSecond counts an earlier vote only if it was for these terms, by someone else who may still approve them.
func (t *txn) needsSecond(a store.Action, terms store.Terms) bool {
	if limits, ok := t.policy.Limits[terms.Currency]; !ok || terms.Amount <= limits.SecondApproverOver {
		return false
	}
	return !books.SameTerms(a.Terms, terms) || !slices.ContainsFunc(a.Votes, func(name store.Name) bool {
		voter, ok := store.Reviewers.Get(t.Tx, name.Folded())
		return ok && name.Folded() != t.actor.Folded() && !includes(a.EscalatedBy, name) &&
			t.withinLimit(voter.Role, terms.Money()) == nil
	})
}

// recheck evaluates today's policy on today's facts. What the proposer stated, and any model's answers, are as they were.
func (t *txn) recheck(a store.Action, c facts.Case, terms store.Terms, fresh bool) (store.Ruling, error) {
	proposed, _ := trail.Read(t.Tx, a.ProposedIn)
	evidence, ok := trail.Unseal[store.Evidence](t.Tx, a.Customer, a.Evidence)
	if !ok && !erased(t.Tx, a.Customer) || !asProposed(a, proposed) {
		return store.Ruling{}, fmt.Errorf("%s is not as it was proposed: run `console audit verify`", a.ID)
	}
	if pays := c.Currency(); pays != "" && pays != a.Currency {
		return store.Ruling{}, fmt.Errorf("%s is in %s and an import has since said that the customer pays in %s: reject it",
			a.ID, a.Currency, pays)
	}
	stated := proposed.Ruling.Facts
	t.findGrants(a.Customer, &stated)
	if a.Override != "" {
		stated.Override = a.Override
	}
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
	unedited := a.Terms
	unedited.Amount, unedited.Lines = a.Asked.Amount, a.Asked.Lines
	return reflect.DeepEqual(a.Asked, *r.Terms) && reflect.DeepEqual(unedited, a.Asked) && a.Amount <= a.Asked.Amount &&
		!slices.ContainsFunc(a.Lines, func(id store.LineID) bool { return !slices.Contains(a.Asked.Lines, id) })
}
