package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"countersign/guard/internal/index"
	"countersign/guard/internal/orders"
	"countersign/store"
)

// MatchType is the sort of thing that a search found.
type MatchType string

// The sorts of match.
const (
	MatchCustomer MatchType = "customer"
	MatchInvoice  MatchType = "invoice"
	MatchAction   MatchType = "action"
)

// Match is a customer, an invoice or an action that a search found.
type Match struct {
	Type     MatchType        `json:"type"`
	ID       string           `json:"id"`
	Customer store.CustomerID `json:"customer"`
	// Name is the customer's.
	Name string `json:"name"`
	// About is the text that matched, such as "ticket ZD-4411". For a customer it is their email.
	About string `json:"about,omitempty"`
}

// mostMatches is the limit of a search that names none.
const mostMatches = 50

// Find looks for customers, invoices and actions by id, name, email, order number, ticket or payment reference. The start
// of one is enough, and letter case and accents make no difference. Exact matches come first. Only someone with a role
// may search, and an erased customer is never found.
func (g *Gate) Find(by store.Name, text string, limit int) (matches []Match, err error) {
	if limit <= 0 {
		limit = mostMatches
	}
	err = index.Read(context.Background(), g.store, func(tx *store.Tx) error {
		if _, known := store.Reviewers.Get(tx, by.Folded()); !known {
			return fmt.Errorf("%q is not a reviewer in this store, and only staff can search it: "+
				"act --as one that `console reviewer list` shows", by)
		}
		tx.Prefetch(4, func(tx *store.Tx) { find(tx, text, limit) }) // a term, its customer, their name, or an action's
		matches = find(tx, text, limit)
		return nil
	})
	return matches, masked(err)
}

func find(tx *store.Tx, text string, limit int) (matches []Match) {
	if text = strings.TrimSpace(text); text == "" || len(text) > maxID {
		return nil
	}
	hits := slices.Concat(byID(tx, text, limit), index.Search(tx, text, limit))
	if !slices.ContainsFunc(hits, func(h index.Hit) bool { return h.Type == index.InvoiceHit }) {
		hits = append(hits, ordersStarting(tx, store.InvoiceID(text), limit-len(hits))...)
	}
	seen := map[[2]string]bool{}
	for _, hit := range hits {
		if id := [2]string{string(hit.Type), hit.ID}; !seen[id] && len(matches) < limit {
			matches, seen[id] = append(matches, matchOf(tx, hit)), true
		}
	}
	return matches
}

func matchOf(tx *store.Tx, hit index.Hit) Match {
	match := Match{MatchType(hit.Type), hit.ID, hit.Customer, nameOf(tx, hit.Customer), hit.About}
	if strings.HasPrefix(match.About, "name ") {
		match.About = ""
	}
	if hit.Type == index.CustomerHit { // it tells two of one name apart
		customer, _ := store.Customers.Get(tx, hit.Customer)
		match.About = profile(tx, customer).Email
	}
	if match.Name == "" && hit.Type == index.ActionHit {
		a, _ := store.Actions.Get(tx, store.ActionID(hit.ID))
		match.Name = list(tx, a).Name
	}
	return match
}

// byID finds what has exactly this id. For a customer whom only an agent has named, that is their actions.
func byID(tx *store.Tx, text string, limit int) (hits []index.Hit) {
	for _, spelling := range orders.Spellings(store.InvoiceID(text)) {
		for _, owner := range orders.Named(tx, spelling) {
			hits = append(hits, orderHit(owner, ""))
		}
	}
	if owner, ok := orders.Aliased(tx, text); ok {
		hits = append(hits, orderHit(owner, text))
	}
	var actions []store.ActionID
	if hits == nil { // an order that is newer than the last import
		actions = index.ActionsOn(tx, store.InvoiceID(text))
	}
	customer := store.CustomerID(text).Stored()
	if _, known := store.Customers.Get(tx, customer); known && !erased(tx, customer) {
		hits = append(hits, index.Hit{Type: index.CustomerHit, ID: string(customer), Customer: customer})
	} else if !erased(tx, customer) {
		actions = append(actions, store.Requests.Of(customer).Backward().List(tx, limit)...)
	}
	if !strings.HasPrefix(text, "#") { // that is how shops write an order
		actions = append([]store.ActionID{numbered("H", store.ActionID(text))}, actions...)
	}
	for _, id := range actions[:min(len(actions), limit)] {
		if a, ok := store.Actions.Get(tx, id); ok {
			hits = append(hits, index.Hit{Type: index.ActionHit, ID: string(a.ID), Customer: a.Customer})
		}
	}
	return hits
}

// orderHit is an order that was found by its own number, or by another name for it or its payment.
func orderHit(owner store.Owner, alias string) index.Hit {
	hit := index.Hit{Type: index.InvoiceHit, ID: string(owner.Invoice), Customer: owner.Customer}
	if alias != "" {
		hit.About = "reference " + alias
	}
	return hit
}

// ordersStarting finds the orders whose numbers, or other names, go on from what has been typed.
func ordersStarting(tx *store.Tx, start store.InvoiceID, limit int) (hits []index.Hit) {
	const leastTyped = 3
	if len(start) < leastTyped {
		return nil
	}
	for _, spelling := range orders.Spellings(start) {
		for _, owner := range store.Owners.Starting(tx, spelling, limit-len(hits)) {
			hits = append(hits, orderHit(owner, ""))
		}
	}
	for alias, id := range store.Aliases.Starting(tx, strings.TrimPrefix(string(start), "#"), limit-len(hits)) {
		owner, _ := store.Owners.Get(tx, id)
		hits = append(hits, orderHit(owner, alias))
	}
	return hits
}
