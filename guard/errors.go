package guard

import (
	"errors"
	"fmt"

	"countersign/guard/internal/facts"
	"countersign/guard/internal/hooks"
	"countersign/guard/internal/importer"
	"countersign/guard/internal/restore"
	"countersign/guard/internal/tokens"
	"countersign/guard/internal/trail"
)

// The errors that a program can act on. Test for them with [errors.Is]: most come wrapped in a message that names the cause
// and the next step. Those of package store, such as [store.ErrNoStore], come through as they are.
var (
	// ErrNotFound is the one answer for what doesn't exist and for what is someone else's.
	ErrNotFound = errors.New("not found on this account")
	// ErrInvalid marks input that could never be taken.
	ErrInvalid = errors.New("invalid")
	// ErrConflict marks what an action is in no state for, such as a decision on one that has changed or been decided.
	ErrConflict = errors.New("conflict")
	// ErrNotAllowed means that the person isn't a reviewer, or may not do this: it is beyond their role or limit, or needs
	// someone else.
	ErrNotAllowed = errors.New("not allowed")
	// ErrRechecked marks an approval that today's facts stopped. The action stays held, with the reason on its card.
	ErrRechecked = errors.New("not approved")
	// ErrRebuilt means that a decision was made on a store that has since been replaced.
	ErrRebuilt = errors.New("the store was rebuilt or restored since you saw this card: look at the queue again")
	// ErrTooManyHolds means that a proposal would pass a limit on waiting holds. Nothing was recorded.
	ErrTooManyHolds = errors.New("too many requests are waiting for review")
	// ErrNoFee means that the invoice has no fee to waive.
	ErrNoFee = facts.ErrNoFee
	// ErrNothingUsable means that all of an import's rows were skipped.
	ErrNothingUsable = importer.ErrNothingUsable
	// ErrNotDemo means that Create was asked to reset a real store.
	ErrNotDemo = errors.New("this is a real store, and only a DEMO store can be rebuilt: name another folder")
	// ErrNoKey means that the signing key isn't in [Config.KeyDir], or that a database was named without one.
	ErrNoKey = trail.ErrNoKey
	// ErrWouldLose means that a restore may give up records, and so needs [Restoring.AcceptLoss].
	ErrWouldLose = restore.ErrWouldLose
	// ErrMayHaveLeft means that [Gate.Void] was refused, since the money may have moved and nobody has checked.
	ErrMayHaveLeft = errors.New("the money may have moved")
	// ErrForeignRow means that the store returned another customer's row. The read gave nothing, and is on the trail.
	ErrForeignRow = errors.New("a row that isn't this customer's was read, so the turn was stopped: run `console audit verify`")
	// ErrBadToken is the one error for a token that is forged, expired, revoked or another store's.
	ErrBadToken = tokens.ErrBad
	// ErrWrongToken means that a good token doesn't allow the call.
	ErrWrongToken = errors.New("this token is of the wrong kind: a customer's can chat, and an agent's can propose")
	// ErrEndpointGone is for the sender in [Gate.DeliverEvents] to return when an endpoint wants no more. Its webhook is
	// disabled, and keeps its place.
	ErrEndpointGone = hooks.ErrEndpointGone
)

// marked is an error that is also one of the kinds above.
type marked struct{ cause, kind error }

func (m marked) Error() string { return m.cause.Error() }

func (m marked) Unwrap() []error { return []error{m.cause, m.kind} }

// errorf is [fmt.Errorf] for an error that is also of one of those kinds, which its text needn't repeat.
func errorf(kind error, format string, args ...any) error {
	return marked{fmt.Errorf(format, args...), kind}
}

// masked keeps a card number out of an error that quotes its input.
func masked(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{err}
}

type maskedError struct{ error }

func (e maskedError) Error() string { return Redact(e.error.Error()) }

func (e maskedError) Unwrap() error { return e.error }
