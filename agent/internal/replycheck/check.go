// Package replycheck holds text that a model wrote against what the customer's records back. A reply that fails is
// only replaced by wording from the records, so doubt fails. Claims are read in English.
package replycheck

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"countersign/store"
)

// Problem is why a reply may not be shown. It quotes nothing, so it can go on the trail.
type Problem string

// The problems that a reply can have.
const (
	Blank           Problem = "blank"
	Markup          Problem = "markup" // JSON, a tag or a tool's name
	UnbackedAmount  Problem = "unbacked_amount"
	UnbackedInvoice Problem = "unbacked_invoice"
	UnbackedID      Problem = "unbacked_id" // of a request or a handoff
	UnbackedAction  Problem = "unbacked_action"
	UnbackedRequest Problem = "unbacked_request" // that one was raised, or where it stands
	UnbackedHandoff Problem = "unbacked_handoff"
)

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("[{}]|```|" + `<[/|]?[a-zA-Z_][^<>]*(?:>|$)|"\w+"\s*:\s*["\[\d]|^\s*\[\s*["\d\]]|\b[a-zA-Z]+_[a-zA-Z_]+\b(?:[^@.]|\.\s|\.?$)`)
})

// Check lists the reply's problems, once each. It returns nil if the reply may be shown.
func Check(reply string, books Books) []Problem {
	if !strings.ContainsFunc(reply, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return []Problem{Blank}
	}
	var problems []Problem
	note := func(p Problem, found bool) {
		if found && !slices.Contains(problems, p) {
			problems = append(problems, p)
		}
	}
	note(Markup, markup().MatchString(reply))
	for _, s := range sentences(reply, books) {
		note(UnbackedAmount, s.unreadable || slices.ContainsFunc(s.amounts, func(a store.Cents) bool { return !books.hasAmount(a) }))
		note(UnbackedInvoice, slices.ContainsFunc(s.invoices, func(id store.InvoiceID) bool { return !books.hasInvoice(id) }))
		note(UnbackedID, slices.ContainsFunc(s.ids, func(id string) bool { return !books.hasID(id) }))
		for _, c := range s.claims(books) {
			note(c.problem(), !books.backs(c))
		}
	}
	return problems
}
