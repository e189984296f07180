package guard

import (
	"fmt"
	"slices"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// mayApprove says why the actor may not approve an action on these terms, if they may not.
func (t *txn) mayApprove(a store.Action, terms store.Terms) error {
	is := func(name store.Name) bool { return name.Folded() == t.actor.Folded() }
	switch {
	case includes(a.EscalatedBy, t.actor):
		return errorf(ErrNotAllowed, "you escalated %s, so someone else must approve it", a.ID)
	case a.Remote && is(a.TypedBy):
		return errorf(ErrNotAllowed, "you typed the request for %s as the customer, so someone else must approve it", a.ID)
	case is(a.RaisedBy) && t.hasColleague(t.requested(a, terms)):
		return errorf(ErrNotAllowed, "you raised %s, so someone else must approve it", a.ID)
	case includes(a.Votes, t.actor) && books.SameTerms(a.Terms, terms) && t.needsSecond(a, terms):
		return errVoted(a)
	case a.Votes != nil && !books.SameTerms(a.Terms, terms) && t.withinLimit(t.role, t.requested(a, a.Terms)) != nil:
		return errorf(ErrNotAllowed, "%s has approved %s at %s, which is over your limit: leave it to a lead", a.Votes[0], a.ID, a.Money())
	}
	err := t.withinLimit(t.role, t.requested(a, terms))
	if paid := t.requested(a, terms).Amount - terms.Amount; err != nil && paid > 0 {
		return fmt.Errorf("%s of this request is paid already, and %w", a.Currency.Format(paid), err)
	}
	return err
}

func errVoted(a store.Action) error {
	return errorf(ErrNotAllowed, "you have already approved %s: it needs a second, different approver", a.ID)
}

// requested is what limits apply to: these terms, and the slices of the same request that were paid before it was reopened.
func (t *txn) requested(a store.Action, terms store.Terms) store.Money {
	money := terms.Money()
	for _, slice := range facts.Lineage(t.Tx, a.Reopens) {
		if slice.Status == store.Applied {
			money.Amount += slice.Amount
		}
	}
	return money
}

// withinDoubt lets only a lead pay beyond the lower of an order's two figures.
func (t *txn) withinDoubt(f store.Facts, terms store.Terms) error {
	if f.Left == nil || f.LeftAtMost == nil || terms.Amount <= *f.Left || t.role == store.RoleLead {
		return nil
	}
	return errorf(ErrNotAllowed, "only %s is certainly left on order %s, and only a lead may pay more: lower it, or escalate it",
		terms.Currency.Format(*f.Left), terms.Invoice)
}

// needsSecond says whether the actor's approval of these terms would not be the last.
func (t *txn) needsSecond(a store.Action, terms store.Terms) bool {
	if t.requested(a, terms).Amount <= t.policy.SecondApproverOver(terms.Currency) {
		return false
	}
	if _, limited := t.policy.LimitsFor(terms.Currency); !limited && t.decidedAlone(a, terms) {
		return false
	}
	a.Votes = slices.DeleteFunc(slices.Clone(a.Votes), func(name store.Name) bool { return name.Folded() == t.actor.Folded() })
	return t.countVotes(a, terms) == 0
}

// decidedAlone keeps working a store of format 1, which had no second approver in a currency without limits: for the holds
// that it had waiting, and for as long as it has nobody who could be the second.
func (t *txn) decidedAlone(a store.Action, terms store.Terms) bool {
	first, _ := trail.Read(t.Tx, 1)
	proposed, _ := trail.Read(t.Tx, a.ProposedIn)
	return proposed.Version == 1 || first.Version == 1 && !t.hasColleague(terms.Money())
}

// countVotes counts an earlier vote only if it was for these terms, by someone who may still approve them.
func (t *txn) countVotes(a store.Action, terms store.Terms) (n int) {
	for _, name := range a.Votes {
		voter, ok := store.Reviewers.Get(t.Tx, name.Folded())
		if ok && books.SameTerms(a.Terms, terms) && !includes(a.EscalatedBy, name) && t.withinLimit(voter.Role, t.requested(a, terms)) == nil {
			n++
		}
	}
	return n
}

func (t *txn) leadVoted(a store.Action) bool {
	return slices.ContainsFunc(a.Votes, func(name store.Name) bool {
		voter, _ := store.Reviewers.Get(t.Tx, name.Folded())
		return voter.Role == store.RoleLead
	})
}

// mayReopen keeps a refusal from being undone by someone below whoever made it, or by someone who passed the request on.
func (t *txn) mayReopen(a store.Action) error {
	need := senior("reopen it")
	if err := t.become(t.actor, need); err != nil && a.Status != store.Blocked {
		return err
	}
	if a.Status == store.Blocked {
		need = lead("reopen what the gate blocked")
	} else if a.Status != store.Expired && t.decidedAs(a) == store.RoleLead {
		need = lead("reopen what a lead decided")
	}
	if err := t.become(t.actor, need); err != nil {
		return err
	} else if includes(a.EscalatedBy, t.actor) && t.role != store.RoleLead {
		return errorf(ErrNotAllowed, "you escalated %s, so someone else must reopen it", a.ID)
	}
	return nil
}

// decidedAs is the role in which an action was last decided.
func (t *txn) decidedAs(a store.Action) store.Role {
	deciding := []store.Event{store.EventApproved, store.EventAwaiting, store.EventRejected, store.EventVoided}
	for _, n := range store.Stories.Of(a.ID).Backward().List(t.Tx, 0) {
		if record, _ := trail.Read(t.Tx, n); slices.Contains(deciding, record.Type) && record.Actor == a.DecidedBy {
			return record.Role
		}
	}
	return ""
}
