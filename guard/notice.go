package guard

import (
	"strings"

	"countersign/guard/internal/facts"
	"countersign/guard/internal/notice"
	"countersign/store"
)

// Tell words where an action stands, for its customer. Notices and the agent's replies both come from here, so the
// customer reads the stored amount and status, and never a rule's id or a reviewer's note. It has only the action to go
// by: [Reader.Tell] also names the items and the payment method, in the owner's wording.
func Tell(a store.Action) string { return notice.Notice{Action: a}.String() }

// Tell is [Tell] with what the store knows. If the store can't be read, it is Tell.
func (r *Reader) Tell(a store.Action) string {
	text := Tell(a)
	if a.Customer == r.customer {
		_ = r.gate.read(func(t *txn) error { text = t.notice(a).String(); return nil })
	}
	return text
}

// Tell is what the card's customer would read if its action came to stand so.
func (c Card) Tell(a store.Action) string {
	n := c.Wording.notice(a)
	if c.Bill != nil {
		n.Order = c.Bill.Invoice
	}
	return n.String()
}

func (w Wording) notice(a store.Action) notice.Notice {
	return notice.Notice{Action: a, Page: w.page, Why: w.told(a.Reason)}
}

func (t *txn) notice(a store.Action) notice.Notice {
	n := t.wording().notice(a)
	if a.Invoice != "" {
		n.Order, _ = facts.Invoice(t.Tx, a.Customer, a.Invoice)
	}
	return n
}

// notify tells the customer where an action stands, in the transaction that changed it.
func (t *txn) notify(a store.Action) store.Action { return t.notifyWith(a, "") }

// notifyWith adds a reviewer's own sentence to the notice.
func (t *txn) notifyWith(a store.Action, message string) store.Action {
	text := strings.TrimSpace(t.notice(a).String() + " " + message)
	t.say(t.threadOf(a), store.Message{Role: store.SpeakerNotice, Text: text})
	return a
}

// threadOf is where an action's customer hears of it. An outside agent's action has no thread, so those share one.
func (t *txn) threadOf(a store.Action) store.Thread {
	id := a.Thread
	if id == "" {
		id = store.ThreadID("N-" + a.Customer)
	}
	thread, ok := store.Threads.Of(a.Customer).Get(t.Tx, id)
	if !ok {
		thread = store.Thread{ID: id, Customer: a.Customer, Title: "Updates on your requests"}
	}
	return thread
}

// say adds a message to a thread.
func (t *txn) say(thread store.Thread, message store.Message) {
	thread.Messages++
	thread.Updated, message.N, message.At = t.now, thread.Messages, t.now
	store.Messages.Of(thread.ID).Put(t.Tx, store.Num(message.N), message)
	store.Threads.Of(thread.Customer).Put(t.Tx, thread.ID, thread)
}
