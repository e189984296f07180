package guard

import (
	"context"
	"slices"

	"countersign/store"
)

// StaffAgent is the name under which reviewers' own proposals are made, and by which their context and budget are set.
const StaffAgent store.Name = "staff"

// Raise proposes in a reviewer's own name. It is always held, and needs a second person if the store has one. The
// customer hears of it in the thread, if one is given.
func (g *Gate) Raise(ctx context.Context, by store.Name, p Proposal, thread store.ThreadID) (Result, error) {
	r := newRequest(StaffAgent, p)
	if err := g.read(func(t *txn) error {
		if _, theirs := store.Threads.Of(r.Customer).Get(t.Tx, numbered("C", thread)); theirs {
			r.origin.Thread = numbered("C", thread)
		}
		err := t.become(by, staff("raise it"))
		r.origin.RaisedBy = t.actor
		return err
	}); err != nil {
		return Result{}, err
	}
	return g.admitOne(ctx, r)
}

func (g *Gate) admitOne(ctx context.Context, r *request) (Result, error) {
	results, err := g.admitRequests(ctx, []*request{r})
	if err != nil {
		return Result{}, err
	}
	return results[0], results[0].Err
}

// follows says whether an agent proposed an action, or was answered with it.
func follows(tx *store.Tx, agent store.Name, a store.Action) bool {
	if a.Agent == agent {
		return true
	}
	_, repeated := store.Followers.Of(a.ID).Get(tx, agent)
	return repeated
}

// hasColleague says whether anyone but the actor could approve an amount.
func (t *txn) hasColleague(money store.Money) bool {
	return slices.ContainsFunc(store.Reviewers.List(t.Tx, 0), func(other store.Reviewer) bool {
		return other.Name.Folded() != t.actor.Folded() && other.Role != store.RoleAuditor && t.withinLimit(other.Role, money) == nil
	})
}
