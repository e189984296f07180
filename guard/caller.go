package guard

import (
	"errors"
	"fmt"

	"countersign/guard/internal/books"
	"countersign/store"
)

// CallerLimits bind a proposer that is trusted less than the policy's rules allow for.
type CallerLimits struct {
	// Hold keeps everything for a person, even what the policy would apply.
	Hold bool
	// OpenHolds is the most holds that the agent may have waiting, or for a session its customer. Zero is no limit.
	OpenHolds int
}

// ErrTooManyHolds is the error for a proposal that would pass a limit on waiting holds. Nothing was recorded.
var ErrTooManyHolds = errors.New("too many requests are waiting for review")

// maxOnOrder is the most holds that may wait on one order. Deciding any of them reads them all.
const maxOnOrder = 100

// roomFor says why a request can't become one more hold, if it can't.
func (t *txn) roomFor(r *request, w weighed) error {
	if w.holdsOnOrder >= maxOnOrder {
		return fmt.Errorf("%w: invoice %s has %d, which is the limit: have some decided first", ErrTooManyHolds, w.Terms.Invoice, maxOnOrder)
	}
	most := r.limits.OpenHolds
	if most == 0 || books.Count(t.Tx, store.CountOpen, books.Holds) < int64(most) {
		return nil
	}
	open := books.Count(t.Tx, store.CountOpen, books.HoldsOf(r.origin.Agent))
	if r.chat {
		open = 0
		for _, id := range store.Requests.Of(r.Customer).Backward().List(t.Tx, 0) {
			if a, _ := store.Actions.Get(t.Tx, id); a.Status == store.Held {
				open++
			}
		}
	}
	if open >= int64(most) {
		return fmt.Errorf("%w: the limit is %d: wait for some to be decided", ErrTooManyHolds, most)
	}
	return nil
}

// caller is who is behind a session.
type caller struct {
	typedBy store.Name
	remote  bool
	limits  CallerLimits
}

// Limited is the same session under limits, for a client whose replies the gate can't check. Nobody types as the customer.
func (s *Session) Limited(limits CallerLimits) *Session { return s.with(caller{limits: limits}) }

// Remote is the same session for a reviewer whose key has proved who they are. They can't approve what they ask for in it.
func (s *Session) Remote() *Session {
	remote := s.caller
	remote.remote = true
	return s.with(remote)
}

func (s *Session) with(c caller) *Session {
	reader := *s.Reader
	reader.caller = c
	return &Session{&reader}
}

func (r *request) inChat(c caller, thread store.ThreadID) {
	r.chat, r.limits = true, c.limits
	r.origin.Thread, r.origin.TypedBy, r.origin.Remote = thread, c.typedBy, c.remote
}
