package guard

import (
	"errors"
	"fmt"
	"iter"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// Handoff is a conversation that is waiting for a person.
type Handoff struct {
	store.Handoff
	Name, Rep, Text string
}

// Handoffs lists the open handoffs, the oldest first.
func (g *Gate) Handoffs() iter.Seq2[Handoff, error] {
	return paged(g, store.OpenHandoffs, func(tx *store.Tx, id store.HandoffID, of store.CustomerID) (Handoff, bool) {
		handoff, ok := store.Handoffs.Of(of).Get(tx, id)
		customer, _ := store.Customers.Get(tx, of)
		return Handoff{handoff, facts.NameOf(tx, of), customer.Rep, trail.Note(tx, of, handoff.Summary)}, ok
	})
}

// AnswerHandoff writes a person's reply into a handoff's thread, closes the handoff, or both.
func (g *Gate) AnswerHandoff(by store.Name, id store.HandoffID, reply string, closing bool) (handoff store.Handoff, err error) {
	if reply, err = checkText("reply", reply); err != nil {
		return handoff, err
	} else if reply == "" && !closing {
		return handoff, errors.New("the reply is empty: write something, or close the handoff")
	}
	err = g.writeAs(by, staff("answer it"), func(t *txn) error {
		id := clean.Numbered("T", id)
		customer, open := store.OpenHandoffs.Get(t.Tx, id)
		if !open {
			return fmt.Errorf("there is no open handoff %q: `console handoffs` lists them", id)
		}
		handoff, _ = store.Handoffs.Of(customer).Get(t.Tx, id)
		record := store.Record{Customer: customer, Thread: handoff.Thread, Handoff: &handoff}
		if reply != "" {
			answer := record
			handoff.AnsweredBy, answer.Type, answer.Text = t.actor, store.EventHandoffAnswered, trail.SealNote(t.Tx, customer, reply)
			t.record(answer)
			thread, _ := store.Threads.Of(customer).Get(t.Tx, handoff.Thread)
			t.say(thread, store.Message{Role: store.SpeakerPerson, Text: reply})
		}
		if closing {
			handoff.ClosedAt, record.Type = t.now, store.EventHandoffClosed
			t.record(record)
		}
		return nil
	})
	return handoff, err
}
