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
