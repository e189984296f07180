package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/policy"
	"countersign/store"
)

// duty is something that only some roles may do.
type duty struct {
	act   string
	roles []store.Role
}

func staff(act string) duty {
	return duty{act, []store.Role{store.RoleTrainee, store.RoleReviewer, store.RoleLead}}
}

func senior(act string) duty { return duty{act, []store.Role{store.RoleReviewer, store.RoleLead}} }

func lead(act string) duty { return duty{act, []store.Role{store.RoleLead}} }

// become makes a person the transaction's actor, if their role covers the duty.
func (t *txn) become(name store.Name, need duty) error {
	person, ok := store.Reviewers.Get(t.Tx, name.Folded())
	switch {
	case !ok:
		return errorf(ErrNotAllowed, "%q is not a reviewer in this store: act --as one that `console reviewer list` shows, "+
			"or have a lead run `console reviewer add`", name)
	case person.Role == store.RoleAuditor:
		return errorf(ErrNotAllowed, "%s is an auditor, who only reads: ask a %s to %s", person.Name, need.roles[len(need.roles)/2], need.act)
	case !slices.Contains(need.roles, person.Role):
		return errorf(ErrNotAllowed, "%s is a %s: ask a %s to %s", person.Name, person.Role, need.roles[0], need.act)
	}
	t.actor, t.role = person.Name, person.Role
	return nil
}

// withinLimit says why a role may not approve an amount, if it may not.
func (t *txn) withinLimit(role store.Role, money store.Money) error {
	limits, ok := t.policy.LimitsFor(money.Currency)
	limit := map[store.Role]store.Cents{store.RoleTrainee: limits.Trainee, store.RoleReviewer: limits.Reviewer}[role]
	switch {
	case role == store.RoleLead || money.Amount <= limit:
		return nil
	case !ok:
		return errorf(ErrNotAllowed, "the policy has no limits for %s, so only a lead can approve it: escalate it", money.Currency.Code())
	}
	return errorf(ErrNotAllowed, "%s is over your %s limit as a %s: lower it, or escalate it", money, money.Currency.Format(limit), role)
}

func includes(names []store.Name, name store.Name) bool {
	return slices.ContainsFunc(names, func(n store.Name) bool { return n.Folded() == name.Folded() })
}

// Reviewers lists the people who are known to the store.
func (g *Gate) Reviewers() (people []store.Reviewer, err error) {
	err = g.store.View(func(tx *store.Tx) error { people = store.Reviewers.List(tx, 0); return nil })
	slices.SortFunc(people, func(a, b store.Reviewer) int {
		return strings.Compare(string(a.Name.Folded()), string(b.Name.Folded()))
	})
	return people, err
}

// SetReviewer adds a person, or changes their role. A person keeps their key unless a new one is given.
func (g *Gate) SetReviewer(by store.Name, person store.Reviewer) (_ store.Reviewer, err error) {
	if person.Name, err = checkName("reviewer's name", person.Name); err != nil {
		return person, err
	}
	roles := []string{"trainee", "reviewer", "lead", "auditor"}
	if person.Role = clean.Lower(person.Role); !slices.Contains(roles, string(person.Role)) {
		return person, errors.New(policy.Unknown("role", Redact(string(person.Role)), roles))
	}
	if Redact(person.PublicKey) != person.PublicKey {
		return person, errors.New("the key has what looks like a card number, which is never stored: give an SSH public key")
	}
	err = g.writeAs(by, lead("change who reviews"), func(t *txn) error {
		if before, _ := store.Reviewers.Get(t.Tx, person.Name.Folded()); person.PublicKey == "" {
			person.PublicKey = before.PublicKey
		}
		for name, other := range store.Reviewers.All(t.Tx) {
			if person.PublicKey != "" && other.PublicKey == person.PublicKey && name != person.Name.Folded() {
				return fmt.Errorf("that key is %s's: each reviewer needs their own", other.Name)
			}
		}
		t.record(store.Record{Type: store.EventReviewerSet, Reviewer: &person})
		return t.keepALead()
	})
	return person, err
}

// RemoveReviewer takes away a person's role. What they decided stays on the trail.
func (g *Gate) RemoveReviewer(by, name store.Name) error {
	return g.writeAs(by, lead("change who reviews"), func(t *txn) error {
		person, ok := store.Reviewers.Get(t.Tx, name.Folded())
		if !ok {
			return fmt.Errorf("there is no reviewer %q: `console reviewer list` shows them", name)
		}
		t.record(store.Record{Type: store.EventReviewerRemoved, Reviewer: &person})
		return t.keepALead()
	})
}

func (t *txn) keepALead() error {
	for _, person := range store.Reviewers.All(t.Tx) {
		if person.Role == store.RoleLead {
			return nil
		}
	}
	return errors.New("that would leave the store without a lead: add another lead first")
}

// hasColleague says whether anyone but the actor could approve an amount.
func (t *txn) hasColleague(money store.Money) bool {
	return slices.ContainsFunc(store.Reviewers.List(t.Tx, 0), func(other store.Reviewer) bool {
		return other.Name.Folded() != t.actor.Folded() && other.Role != store.RoleAuditor && t.withinLimit(other.Role, money) == nil
	})
}
