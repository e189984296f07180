package guard

import (
	"errors"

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
