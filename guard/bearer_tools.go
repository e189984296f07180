package guard

import (
	"slices"
	"time"

	"countersign/store"
)

// ToolTurn is one tool call by a client that brings its own model. The gate sees neither the customer's words nor the
// client's replies, so the turn has no message, and all that it proposes is held.
type ToolTurn struct {
	*Turn
	// Notices are what the gate or a person has told the customer since the client was last told. Finishing the turn
	// marks them as told.
	Notices []string
	// Asked has the customer's holds that wait for the answer to a reviewer's question.
	Asked []Followed
}

// BeginTool starts a tool call for the customer, and counts it as a read. A customer has one thread for all such calls,
// which is made by the first that writes.
func (b *Bearer) BeginTool(writes bool) (ToolTurn, error) {
	session, err := b.Session()
	if err != nil {
		return ToolTurn{}, err
	}
	if err := b.takeRead(); err != nil {
		return ToolTurn{}, err
	}
	reader := session.Limited(CallerLimits{Hold: true, OpenHolds: b.Capped().token.MaxHolds}).Reader
	reader.log = new(owners)
	thread := store.Thread{ID: store.ThreadID("M-" + reader.customer), Customer: reader.customer, Title: "Through an MCP client"}
	if writes {
		if err := b.gate.store.Update(func(tx *store.Tx) error {
			if _, ok := store.Threads.Of(thread.Customer).Get(tx, thread.ID); !ok {
				thread.Updated = b.gate.Now()
				store.Threads.Of(thread.Customer).Put(tx, thread.ID, thread)
			}
			return nil
		}); err != nil {
			return ToolTurn{}, err
		}
	}
	return guarded(reader, func(t *txn, seen *owners) (ToolTurn, error) {
		turn := ToolTurn{Turn: &Turn{Reader: reader, Thread: thread.ID, Now: t.now, started: time.Now(), stored: true}}
		thread, ok := store.Threads.Of(thread.Customer).Get(t.Tx, thread.ID)
		if !ok {
			return turn, nil
		}
		seen.note(thread.Customer)
		turn.Notices = untold(t.Tx, thread.ID)
		for _, id := range thread.Asking {
			if a, err := t.action(id); err == nil && awaitsAnswer(a) {
				seen.note(a.Customer)
				turn.Asked = append(turn.Asked, Followed{Action: a, Question: openQuestion(t.Tx, a)})
			}
		}
		return turn, nil
	})
}

// untold is the messages of a thread since the agent's last.
func untold(tx *store.Tx, thread store.ThreadID) (notices []string) {
	for _, message := range store.Messages.Of(thread).Backward().List(tx, history) {
		if message.Role == store.SpeakerAgent {
			break
		} else if message.Role != store.SpeakerCustomer {
			notices = append(notices, message.Text)
		}
	}
	slices.Reverse(notices)
	return notices
}
