// Package wording is the owner's page of words for customers: reworded notices, saved replies and extra reasons.
//
// The record chooses which notice is sent, and fills its placeholders. So an owner can change the tone of a notice and
// add to it, but can't leave out or replace what happened, or to how much.
package wording

import (
	"cmp"
	"regexp"
	"strings"
)

// Name names a notice in the page.
type Name string

// The notices that can be reworded.
const (
	Waiting        Name = "waiting"
	AwaitingReturn Name = "awaiting_return"
	Approved       Name = "approved"
	ApprovedChange Name = "approved_change"
	Refunded       Name = "refunded"
	Replaced       Name = "replaced"
	Done           Name = "done"
	Declined       Name = "declined"
	Expired        Name = "expired"
	Voided         Name = "voided"
	PayoutFailed   Name = "payout_failed"
)

// notice is a notice's usual text. A rewording must keep each of its placeholders, apart from {reason}.
type notice struct {
	name       Name
	when, text string
}

var notices = []notice{
	{Waiting, "A request is held.", "Your request for {request} ({id}) is {outcome}."},
	{AwaitingReturn, "It is approved, to be carried out when the goods come back.",
		"We {outcome} {request} ({id}), and will carry it out when your return reaches us."},
	{Approved, "Money is approved, and the payout is still owed.",
		"We {outcome} {request} ({id}). Our billing system has yet to carry it out."},
	{ApprovedChange, "Something without money is approved, and has yet to be carried out.",
		"We {outcome} {request} ({id}), and will tell you when it has been done."},
	{Refunded, "A refund or a cancellation has been carried out. {outcome} has the amount and the order.",
		"We have {outcome} ({id})."},
	{Replaced, "A replacement has been carried out. {outcome} has the items and the order.", "We have {outcome} ({id})."},
	{Done, "Anything else has been carried out. {outcome} says what.", "We have {outcome} ({id})."},
	{Declined, "A reviewer rejects it.", "Your request for {request} ({id}) was {outcome}. {reason}"},
	{Expired, "Nobody decided it in time.", "Your request for {request} ({id}) {outcome}. You're welcome to ask again."},
	{Voided, "A lead voids its payout.", "Your request for {request} ({id}) was {outcome}."},
	{PayoutFailed, "A payout fails after the customer was told that it was made.",
		"We told you that {request} ({id}) had been carried out, but {outcome}. " +
			"You are still owed it, and we will tell you when it has been done."},
}

// Placeholder is a name in braces, which the record fills.
type Placeholder string

// The placeholders.
const (
	Outcome Placeholder = "outcome"
	Request Placeholder = "request"
	ID      Placeholder = "id"
	Why     Placeholder = "reason"
	Order   Placeholder = "order"
	Items   Placeholder = "items"
	Amount  Placeholder = "amount"
	Method  Placeholder = "payment_method"
)

var placeholders = []struct {
	name    Placeholder
	example string
}{
	{Outcome, "declined, and nothing was paid"},
	{Request, "a refund of $15.00 for 1 × Mug on order #1001"},
	{ID, "H-12"},
	{Why, "The purchase is outside our refund window."},
	{Order, "#1001"},
	{Items, "1 × Mug"},
	{Amount, "$15.00"},
	{Method, "PayPal"},
}

var braced = regexp.MustCompile(`\{[^{}]*\}`)

func placeholderIn(braces string) Placeholder {
	return Placeholder(strings.ToLower(strings.Trim(braces, "{} ")))
}

func usual(name Name) string {
	for _, n := range notices {
		if n.name == name {
			return n.text
		}
	}
	return ""
}

// Notice fills a notice in. Values are put in as they are, so braces in an item's title stay text.
func (p Page) Notice(name Name, values map[Placeholder]string) string {
	text := braced.ReplaceAllStringFunc(cmp.Or(p.Notices[name], usual(name)), func(braces string) string {
		return values[placeholderIn(braces)]
	})
	return strings.TrimSpace(text)
}
