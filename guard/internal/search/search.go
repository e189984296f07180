// Package search finds customers, orders and actions by what people have to hand, and the records about them. Its
// transactions come from [index.Read].
package search

import (
	"cmp"
	"slices"
	"strings"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/index"
	"countersign/guard/internal/orders"
	"countersign/store"
)

// MostFound is how many customers and orders one search by an agent can match.
const MostFound = 10

// MatchType is what a search found: a customer, an invoice or an action.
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

// Find lists what a text could mean, with exact matches first.
func Find(tx *store.Tx, text string, limit int) (matches []Match) {
	if text = strings.TrimSpace(text); text == "" || len(text) > clean.MaxID {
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
	match := Match{MatchType(hit.Type), hit.ID, hit.Customer, facts.NameOf(tx, hit.Customer), hit.About}
	if strings.HasPrefix(match.About, "name ") {
		match.About = ""
	}
	if hit.Type == index.CustomerHit { // it tells two of one name apart
		customer, _ := store.Customers.Get(tx, hit.Customer)
		match.About = facts.Profile(tx, customer).Email
	}
	if match.Name == "" && hit.Type == index.ActionHit {
		a, _ := store.Actions.Get(tx, store.ActionID(hit.ID))
		match.Name = facts.NameOn(tx, a)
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
	if _, known := store.Customers.Get(tx, customer); known && !facts.Erased(tx, customer) {
		hits = append(hits, index.Hit{Type: index.CustomerHit, ID: string(customer), Customer: customer})
	} else if !facts.Erased(tx, customer) {
		actions = append(actions, store.Requests.Of(customer).Backward().List(tx, limit)...)
	}
	if !strings.HasPrefix(text, "#") { // that is how shops write an order
		actions = append([]store.ActionID{clean.Numbered("H", store.ActionID(text))}, actions...)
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

// Customer finds a customer by id or whole email address. It also knows the addresses of those who have ids of
// the shop's own.
func Customer(tx *store.Tx, idOrEmail store.CustomerID) (store.CustomerID, bool) {
	if customer, ok := store.Customers.Get(tx, idOrEmail.Stored()); ok {
		return customer.ID, true
	}
	for _, match := range Find(tx, string(idOrEmail), MostFound) {
		if customer, _ := store.Customers.Get(tx, match.Customer); strings.EqualFold(facts.Profile(tx, customer).Email, string(idOrEmail)) {
			return customer.ID, true
		}
	}
	return "", false
}

// Records lists the numbers of the trail's records about some matches, the newest first.
func Records(tx *store.Tx, matches []Match) (records []int64) {
	var actions []store.ActionID
	for _, match := range matches {
		switch match.Type {
		case MatchAction:
			actions = append(actions, store.ActionID(match.ID))
		case MatchCustomer:
			actions = append(actions, store.Requests.Of(match.Customer).List(tx, 0)...)
			records = append(records, index.Mentions(tx, match.Customer)...)
		case MatchInvoice:
			invoice, _ := orders.NewReader(tx).Anyones(match.Customer, store.InvoiceID(match.ID))
			id := cmp.Or(invoice.ID, store.InvoiceID(match.ID)) // it may not have been imported
			actions, records = append(actions, index.ActionsOn(tx, id)...), append(records, index.MentionsOfOrder(tx, id)...)
		}
	}
	for _, id := range actions {
		records = append(records, store.Stories.Of(id).List(tx, 0)...)
	}
	slices.Sort(records)
	slices.Reverse(records)
	return slices.Compact(records)
}
