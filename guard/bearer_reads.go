package guard

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"countersign/guard/internal/policy"
	"countersign/store"
)

const (
	usualListed = 50
	// mostScanned bounds the work of one listing, since actions aren't indexed by agent.
	mostScanned = 10_000
)

// Order returns any customer's order, to an agent with the right to read them.
func (b *Bearer) Order(id store.InvoiceID) (Invoice, error) {
	if err := b.takeAgentRead(); err != nil {
		return Invoice{}, err
	}
	order, err := b.gate.Order(id)
	if errors.Is(err, ErrNotFound) {
		err = marked{errors.New("there is no such order: check its number, or look for it by customer"), ErrNotFound}
	}
	return order, err
}

// Orders returns the orders of the customer with an id or email address, the newest first.
func (b *Bearer) Orders(customer store.CustomerID) (orders []Invoice, err error) {
	if err := b.takeAgentRead(); err != nil {
		return nil, err
	}
	err = b.gate.read(func(t *txn) error {
		found, err := t.customer(customer)
		if err != nil {
			return marked{errors.New("there is no such customer: give their id or their whole email address"), ErrNotFound}
		}
		orders = t.invoices(found.ID)
		return nil
	})
	return orders, err
}

func (b *Bearer) takeAgentRead() error {
	if b.token.Agent == "" {
		return ErrWrongToken
	}
	return b.takeRead()
}

// ActionQuery chooses some of an agent's actions. Its zero value is the newest 50.
type ActionQuery struct {
	Status   store.Status
	Customer store.CustomerID
	// Before is the next page's start, as the page before gave it.
	Before store.ActionID
	Limit  int
}

func (q ActionQuery) checked() (ActionQuery, error) {
	q.Status, q.Customer, q.Before = lower(q.Status), q.Customer.Stored(), numbered("H", q.Before)
	q.Limit = cmp.Or(q.Limit, usualListed)
	statuses := []string{string(store.Held), string(store.Applied), string(store.Rejected), string(store.Blocked), string(store.Expired)}
	switch {
	case q.Status != "" && !slices.Contains(statuses, string(q.Status)):
		return q, errors.New(policy.Unknown("status", clip(Redact(string(q.Status)), maxID), statuses))
	case q.Limit < 1 || q.Limit > pageSize:
		return q, fmt.Errorf("limit must be from 1 to %d", pageSize)
	case q.Before != "" && !(strings.HasPrefix(string(q.Before), "H-") && typedID.MatchString(string(q.Before))):
		return q, errors.New("before must be an action's id, such as H-12")
	}
	return q, nil
}

// Followed is an action as its agent sees it.
type Followed struct {
	store.Action
	// Question is a reviewer's, while it is unanswered.
	Question string
}

// Actions lists the agent's actions, the newest first. If there may be more, next is where the following page starts.
func (b *Bearer) Actions(q ActionQuery) (page []Followed, next store.ActionID, err error) {
	if b.token.Agent == "" {
		return nil, "", ErrWrongToken
	}
	if q, err = q.checked(); err != nil {
		return nil, "", marked{err, ErrInvalid}
	}
	scanned := 0
	for seen, err := range b.candidates(q) {
		switch scanned++; {
		case err != nil:
			return nil, "", err
		case scanned > mostScanned || seen.matches && len(page) == q.Limit:
			return page, next, nil
		case seen.matches:
			page = append(page, seen.Followed)
		}
		next = seen.ID
	}
	return page, "", nil
}

type candidate struct {
	Followed
	matches bool
}

// candidates yields, the newest first, the actions in the narrowest index that the query allows.
func (b *Bearer) candidates(q ActionQuery) iter.Seq2[candidate, error] {
	now := b.gate.Now()
	look := func(tx *store.Tx, a store.Action) (candidate, bool) {
		c := candidate{Followed: Followed{Action: current(a, now)}}
		if c.matches = (q.Status == "" || q.Status == c.Status) && b.follows(tx, a); c.matches {
			c.Question = openQuestion(tx, c.Action)
		}
		return c, true
	}
	if q.Customer == "" {
		all := store.Actions.Backward().After(q.Before)
		return paged(b.gate, all, func(tx *store.Tx, _ store.ActionID, a store.Action) (candidate, bool) { return look(tx, a) })
	}
	theirs := store.Requests.Of(q.Customer).Backward().After(q.Before)
	return paged(b.gate, theirs, func(tx *store.Tx, _, id store.ActionID) (candidate, bool) {
		a, _ := store.Actions.Get(tx, id)
		return look(tx, a)
	})
}
