package guard

import (
	"errors"
	"slices"
	"time"

	"countersign/store"
)

// ChatAgent is the name under which our own agent proposes, and by which its context and budget are set.
const ChatAgent store.Name = "support-agent"

// history is how many of a thread's latest messages a turn sees, and a proposal quotes.
const history = 60

// Session is one customer's access to the store: their own rows, and turns of chat.
type Session struct{ *Reader }

// Play records that a reviewer has picked a customer's persona, and returns that customer's session.
func (g *Gate) Play(by store.Name, customer store.CustomerID) (*Session, error) {
	s := &Session{&Reader{gate: g}}
	err := g.aboutCustomer(by, staff("chat as a customer"), customer, "", func(t *txn, record store.Record) error {
		record.Type, s.customer = store.EventPersonaPicked, record.Customer
		s.caller.typedBy = t.actor
		t.record(record)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Begin starts a turn in one of the customer's threads, or in a new one if thread is empty. Nothing is stored until the
// turn acts or finishes, so a turn that fails early leaves the thread as it was.
func (s *Session) Begin(thread store.ThreadID, message string) (*Turn, error) {
	message, err := checkText("message", message)
	if err != nil {
		return nil, err
	} else if message == "" {
		return nil, errors.New("the message is empty: type something")
	}
	if err := s.gate.Sweep(); err != nil {
		return nil, err
	}
	reader := &Reader{gate: s.gate, customer: s.customer, log: new(owners), caller: s.caller}
	return guarded(reader, func(t *txn, seen *owners) (*Turn, error) {
		turn := &Turn{Reader: reader, Message: message, Now: t.now, started: time.Now()}
		if thread == "" {
			return turn, nil
		}
		found, err := s.thread(t, seen, thread)
		if err != nil {
			return nil, err
		}
		turn.Thread, turn.Memory, turn.promises, turn.asking = found.ID, found.Memory, found.Promises, found.Asking
		turn.History = store.Messages.Of(found.ID).Backward().List(t.Tx, history)
		slices.Reverse(turn.History)
		return turn, nil
	})
}

// CallerLimits bind a proposer that is trusted less than the policy's rules allow for.
type CallerLimits struct {
	// Hold keeps everything for a person, even what the policy would apply.
	Hold bool
	// OpenHolds is the most holds that the agent may have waiting, or for a session its customer. Zero is no limit.
	OpenHolds int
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
