package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"countersign/guard/internal/books"
	"countersign/guard/internal/clean"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/index"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/search"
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
		err = errorf(ErrNotFound, "there is no such order: check its number, or look for it by customer")
	}
	return order, err
}

// Found is the orders that a search found, the newest first for each match, and the names of their customers.
type Found struct {
	Orders []Invoice
	Names  map[store.CustomerID]string
}

// FindOrders finds orders by their number, or by their customer's id, email address or name. The start of one is enough.
// If a customer is given, by id or whole email address, it finds only that customer's, and needs no text.
func (b *Bearer) FindOrders(ctx context.Context, customer store.CustomerID, text string) (found Found, err error) {
	if customer == "" && text == "" {
		return found, errorf(ErrInvalid, "there is nothing to look for: give a customer or a query")
	}
	if err := b.takeAgentRead(); err != nil {
		return found, err
	}
	var matches []Match
	err = index.Read(ctx, b.gate.store, func(tx *store.Tx) (err error) {
		matches, err = orderMatches(tx, customer, text)
		return err
	})
	if err != nil {
		return found, err
	}
	found.Names = map[store.CustomerID]string{}
	return found, b.gate.read(func(t *txn) error {
		listed := map[store.InvoiceID]bool{}
		for _, match := range matches {
			found.Names[match.Customer] = facts.NameOf(t.Tx, match.Customer)
			for _, order := range t.invoices(match.Customer) {
				if !listed[order.ID] && (match.Type == MatchCustomer || match.ID == string(order.ID)) {
					found.Orders, listed[order.ID] = append(found.Orders, order), true
				}
			}
		}
		return nil
	})
}

func orderMatches(tx *store.Tx, customer store.CustomerID, text string) ([]Match, error) {
	matches := slices.DeleteFunc(search.Find(tx, text, search.MostFound), func(m Match) bool { return m.Type == MatchAction })
	if customer == "" {
		return matches, nil
	}
	id, ok := search.Customer(tx, customer)
	switch {
	case !ok:
		return nil, errorf(ErrNotFound, "there is no such customer: give their id or their whole email address")
	case text == "":
		return []Match{{Type: MatchCustomer, Customer: id}}, nil
	}
	return slices.DeleteFunc(matches, func(m Match) bool { return m.Customer != id }), nil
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

var actionID = regexp.MustCompile(`^H-\d+$`)

func (q ActionQuery) checked() (ActionQuery, error) {
	q.Status, q.Customer, q.Before = clean.Lower(q.Status), q.Customer.Stored(), clean.Numbered("H", q.Before)
	q.Limit = cmp.Or(q.Limit, usualListed)
	statuses := []string{string(store.Held), string(store.Applied), string(store.Rejected), string(store.Blocked), string(store.Expired)}
	switch {
	case q.Status != "" && !slices.Contains(statuses, string(q.Status)):
		return q, errors.New(policy.Unknown("status", clip(Redact(string(q.Status)), maxID), statuses))
	case q.Limit < 1 || q.Limit > pageSize:
		return q, fmt.Errorf("limit must be from 1 to %d", pageSize)
	case q.Before != "" && !actionID.MatchString(string(q.Before)):
		return q, errors.New("before must be an action's id, such as H-12")
	}
	return q, nil
}

// Actions lists the agent's actions, the newest first. If there may be more, next is where the following page starts.
func (b *Bearer) Actions(q ActionQuery) (page []Followed, next store.ActionID, err error) {
	if b.token.Agent == "" {
		return nil, "", ErrWrongToken
	}
	if q, err = q.checked(); err != nil {
		return nil, "", marked{err, ErrInvalid}
	}
	var actions []store.Action
	scanned := 0
	for seen, err := range b.candidates(q) {
		switch scanned++; {
		case err != nil:
			return nil, "", err
		case scanned > mostScanned || seen.matches && len(actions) == q.Limit:
			return b.follow(actions), next, nil
		case seen.matches:
			actions = append(actions, seen.Action)
		}
		next = seen.ID
	}
	return b.follow(actions), "", nil
}

type candidate struct {
	store.Action
	matches bool
}

// candidates yields, the newest first, the actions in the narrowest index that the query allows.
func (b *Bearer) candidates(q ActionQuery) iter.Seq2[candidate, error] {
	now := b.gate.Now()
	look := func(tx *store.Tx, a store.Action) (candidate, bool) {
		a = books.Current(a, now)
		return candidate{a, (q.Status == "" || q.Status == a.Status) && follows(tx, b.token.Agent, a)}, true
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
