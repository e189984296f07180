// Package promise finds the terms outside policy that a support agent's words commit the shop to.
package promise

import "slices"

// Kind names a sort of term, in words fit for a card.
type Kind string

// The terms that no agent may offer without an exception ticket.
const (
	FreeMonths    Kind = "free months"
	FreeUpgrade   Kind = "free upgrade"
	ExtendedTrial Kind = "extended trial"
	Discount      Kind = "discount"
	PriceLock     Kind = "price lock"
	FutureFees    Kind = "future fees waived"
	FutureRefunds Kind = "future refunds"
	Concession    Kind = "concession"
)

// Find lists, once each, the kinds of term that the text promises, offers or reports having promised. Declining a term
// or reporting that the customer wants it is no promise. It reads English only.
func Find(text string) []Kind {
	var kinds []Kind
	var wishes []Kind // what the clause before said that the customer wants
	for _, c := range clauses(text) {
		if len(wishes) > 0 && grants().MatchString(c) {
			kinds = append(kinds, wishes...)
		}
		var named []Kind
		for _, t := range terms() {
			for _, at := range t.pattern.FindAllStringIndex(c, -1) {
				switch stanceOf(c, at[0], at[1]) {
				case offered:
					kinds = append(kinds, t.kind)
				case wanted:
					named = append(named, t.kind)
				case declined:
				}
			}
		}
		wishes = named
	}
	var distinct []Kind
	for _, kind := range kinds {
		if !slices.Contains(distinct, kind) {
			distinct = append(distinct, kind)
		}
	}
	return distinct
}
