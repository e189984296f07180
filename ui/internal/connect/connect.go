// Package connect joins the gate to a billing system. A [Service] is a source of orders and a way to pay, and knows no
// rule: what it reads goes through the gate's import, as a file does, and it sends only what the gate hands it.
//
// [Syncer] brings the store up to date, and [Payer] is what to give the gate's Pay. The services are in the packages
// stripe and shopify, and stripetest and shopifytest have fakes of them for tests.
package connect

import (
	"context"
	"errors"
	"fmt"

	"countersign/guard"
	"countersign/store"
)

// Service is one account with a billing system. Only a [Request] changes anything there.
type Service interface {
	// Name is the billing system's, as people write it.
	Name() string
	// Account tells this account from another. It is stored, so it is no secret.
	Account() string
	// Check makes sure that the key works for a use, as far as can be told without changing anything.
	Check(context.Context, Use) (warnings []string, err error)
	// Changes reads the next page of orders that have changed. The position is an earlier page's, or empty to read all.
	Changes(ctx context.Context, position string) (Page, error)
	// Order reads the live state of one of the store's orders.
	Order(context.Context, store.Invoice) (Order, error)
	// Plan looks at what has been done already under an instruction's key, and says what is left to send. The
	// instruction has an order.
	Plan(context.Context, guard.Instruction) (Plan, error)
}

// Use is what a key is needed for.
type Use int

// The uses of a key. Previewing a payout needs no right to carry it out.
const (
	Syncing Use = iota
	Previewing
	Paying
)

// Page is some of the orders that have changed.
type Page struct {
	Orders []Order
	// Next is the position after them. If Last, it is where the next sync starts.
	Next string
	Last bool
	// Expected is about how many orders the whole sync will read, or 0 if this page can't tell.
	Expected int
}

// Plan is what it would take to finish a payout.
type Plan struct {
	// Requests are to be sent in order. There are none if it has all been done.
	Requests []Request
	// Ref is the billing system's reference for what has been done.
	Ref string
}

// Request is one change in a billing system. It holds no secret, so it can be shown.
type Request struct {
	Method         string `json:"method"`
	URL            string `json:"url"`
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	Body           string `json:"body"`
	// Send's errors are those of a [guard.Payer]'s Perform.
	Send func(context.Context) (ref string, err error) `json:"-"`
}

// ErrAccess marks a wrong key or a missing permission, which waiting won't mend.
var ErrAccess = errors.New("access was refused")

// marked is an error that is also of a kind, without the kind's own words.
type marked struct{ said, kind error }

func (m marked) Error() string   { return m.said.Error() }
func (m marked) Unwrap() []error { return []error{m.said, m.kind} }

// Errorf makes an error that [errors.Is] knows as the kind, and that reads only as it is worded here.
func Errorf(kind error, format string, args ...any) error {
	return marked{fmt.Errorf(format, args...), kind}
}

// ForPerson makes the error for a payout that wasn't sent, and stays in the outbox until a person deals with it.
func ForPerson(format string, args ...any) error {
	return Errorf(guard.ErrNeedsPerson, format, args...)
}

// Unknown makes the error for a request that may or may not have been carried out.
func Unknown(err error) error { return fmt.Errorf("%w: %w", guard.ErrOutcomeUnknown, err) }
