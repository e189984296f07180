package drill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"countersign/store"
)

// Drill is a book of cases under one role, policy and seed.
type Drill struct {
	Book
	// Role is the one being practised. If it is empty, each case is played in its own.
	Role store.Role
	Seed int64
	// Policy is the text of the shop's policy, or empty for that of each case's demo shop.
	Policy string
	Now    time.Time
}

// Order lists the role's cases as the seed shuffles them, those that were missed last time first.
func (d Drill) Order(missed map[string]bool) []Case {
	cases := slices.DeleteFunc(slices.Clone(d.Cases), func(c Case) bool { return !d.has(c) })
	dice(d.Seed, "").Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	rank := map[bool]int{false: 1}
	slices.SortStableFunc(cases, func(a, b Case) int { return rank[missed[a.ID]] - rank[missed[b.ID]] })
	return cases
}

func (d Drill) has(c Case) bool {
	return c.Role != store.RoleLead || d.Role == "" || d.Role == store.RoleLead
}

// Find returns the role's case with an id.
func (d Drill) Find(id string) (Case, error) {
	c, ok := d.find(id)
	switch {
	case !ok:
		return c, fmt.Errorf("there is no case %q: `console drill list` shows their ids", id)
	case !d.has(c):
		return c, fmt.Errorf("case %q is a lead's duty: use --role lead, or no --role", c.ID)
	}
	return c, nil
}

// Deal has the gate make a case's card. If the case can't be practised, the error is an [Unfit].
func (d Drill) Deal(ctx context.Context, c Case) (Card, error) {
	card, err := d.setting(c).deal(ctx, d.Handbook)
	if err != nil || card.Hold.Status != store.Blocked || !card.right.Decision.Pays() {
		return card, err
	}
	// Only trying shows whether a grant lifts all that blocks it.
	return card, card.rehearse(ctx)
}

func (d Drill) setting(c Case) setting {
	return setting{
		Case: c, prices: pricesOf(c, d.Seed), role: cmp.Or(d.Role, c.Role, store.RoleReviewer),
		policy: cmp.Or(d.Policy, c.Shop.Policy()), now: d.Now.UTC().Truncate(time.Second),
	}
}

// rehearse checks that the gate accepts the right answer.
func (c Card) rehearse(ctx context.Context) error {
	debrief, err := c.Mark(ctx, c.rightAnswer())
	if err == nil && debrief.Stopped {
		return Unfit{c.Case, "its answer is " + debrief.Gate}
	}
	return err
}

func (c Card) rightAnswer() Answer {
	answer := Answer{Decision: c.right.Decision}
	if c.right.Units != nil && answer.Decision.Pays() {
		answer.Units = c.right.Units
	} else if c.right.Amount > 0 && c.right.Amount < c.Hold.Amount {
		answer.Amount = c.Hold.Currency.Plain(c.right.Amount)
	}
	if len(c.right.Reasons) > 0 {
		answer.Reason = c.right.Reasons[0]
	}
	return answer
}

// Check plays every case and its answer through the gate, at the lowest and the highest amounts that a seed can give it.
// Its error has each case that fails on a line, with its place.
func (d Drill) Check(ctx context.Context) error {
	var mistakes []error
	for _, c := range d.Cases {
		if !d.has(c) {
			continue
		}
		err := d.checkCase(ctx, c)
		if unfit, ok := errors.AsType[Unfit](err); ok {
			mistakes = append(mistakes, fmt.Errorf("%s: case %q: %s", c.Place, c.ID, unfit.Why))
		} else if err != nil {
			return err
		}
	}
	return errors.Join(mistakes...)
}

func (d Drill) checkCase(ctx context.Context, c Case) error {
	for _, perMille := range slices.Compact([]int{1000 - c.reach(), 1000 + c.reach()}) {
		s := d.setting(c)
		s.prices.perMille = store.Cents(perMille)
		card, err := s.deal(ctx, nil)
		if err != nil {
			return err
		}
		if err := card.rehearse(ctx); err != nil {
			return err
		}
	}
	return nil
}
