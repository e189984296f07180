package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/clean"
	"countersign/guard/internal/trail"
	"countersign/store"
)

const titleLength = 60

// Turn is one customer message and all that the agent does about it. It is not safe for concurrent use.
type Turn struct {
	*Reader
	// Thread is empty for a new one, until the turn first writes.
	Thread store.ThreadID
	// Message is what the customer said, with card numbers masked.
	Message string
	History []store.Message
	// Memory is the planner's note from the turn before. What it is when the turn finishes is kept for the next.
	Memory json.RawMessage
	Now    time.Time

	started  time.Time
	asking   []store.ActionID
	stored   bool
	calls    []store.Call
	drafts   []string
	promises []string
}

// Wrote tells the gate what a model has written in this turn, shown to the customer or not, so that rules see it. It
// returns whether the text promises terms outside policy that no exception ticket of the customer's covers.
func (t *Turn) Wrote(text string) (offPolicy bool, err error) {
	text = clip(Redact(text), MaxMessage)
	found := promises(text)
	t.drafts, t.promises = append(t.drafts, text), distinct(append(t.promises, found...), Redact)
	if found == nil {
		return false, nil
	}
	var grants store.Facts
	err = t.gate.read(func(tx *txn) error { tx.findGrants(t.customer, &grants); return nil })
	return grants.Exception == "", err
}

// Called notes a finished tool call, and returns it as it will be stored. Earlier calls are a proposal's evidence.
func (t *Turn) Called(call store.Call) store.Call {
	if len(call.Args) == 0 {
		call.Args = json.RawMessage("{}")
	}
	call.Name, call.Args, call.Result = clip(Redact(call.Name), maxID), RedactJSON(call.Args), Redact(call.Result)
	t.calls = append(t.calls, call)
	return call
}

// Propose puts an action for this customer through the gate, with the session as its evidence. Only the proposal's
// terms, reason, confidence and key are used: the rest is the gate's to find.
func (t *Turn) Propose(ctx context.Context, p Proposal) (Result, error) {
	r := newRequest(ChatAgent, Proposal{
		Kind: p.Kind, Customer: t.customer, Invoice: p.Invoice, Lines: p.Lines, Amount: p.Amount, Plan: p.Plan,
		Units: p.Units, Address: p.Address, Wanted: p.Wanted, Reason: p.Reason, Confidence: p.Confidence, Key: p.Key,
	})
	r.inChat(t.caller, t.Thread)
	r.evidence.Transcript, r.evidence.Reads = t.session()
	t.promises = distinct(append(t.promises, promises(r.evidence.Reason)...), Redact)
	r.evidence.Terms = t.promises

	var thread store.Thread
	results, err := t.gate.admit(ctx, []*request{r}, func(tx *txn) {
		thread = t.open(tx)
		r.origin.Thread = thread.ID
	})
	if err != nil {
		return Result{}, err
	}
	t.Thread, t.stored = thread.ID, true
	var seen owners
	for _, a := range []*store.Action{&results[0].Action, results[0].Standing} {
		if a != nil && a.ID != "" {
			seen.note(a.Customer)
		}
	}
	if err := t.check(seen); err != nil {
		return Result{}, err
	}
	return results[0], nil
}

func (t *Turn) session() (transcript []store.Utterance, reads []store.Call) {
	for _, message := range t.History {
		if message.Withheld != "" {
			transcript = append(transcript, store.Utterance{Role: store.SpeakerDraft, Text: message.Withheld})
		}
		transcript = append(transcript, store.Utterance{Role: message.Role, Text: message.Text})
		reads = append(reads, message.Calls...)
	}
	if t.Message != "" { // a client that calls tools itself brings no message
		transcript = append(transcript, store.Utterance{Role: store.SpeakerCustomer, Text: t.Message})
	}
	for _, draft := range t.drafts {
		transcript = append(transcript, store.Utterance{Role: store.SpeakerDraft, Text: draft})
	}
	return transcript, slices.DeleteFunc(append(reads, t.calls...), func(c store.Call) bool { return c.Action != "" })
}

// open stores the thread and the customer's message, unless an earlier write of this turn has.
func (t *Turn) open(tx *txn) store.Thread {
	thread, ok := store.Threads.Of(t.customer).Get(tx.Tx, t.Thread)
	if !ok {
		n, _ := store.ChatCounter.Get(tx.Tx, "threads")
		store.ChatCounter.Put(tx.Tx, "threads", n+1)
		title := clip(strings.Join(strings.Fields(t.Message), " "), titleLength)
		thread = store.Thread{ID: store.ThreadID(fmt.Sprint("C-", n+1)), Customer: t.customer, Title: title}
	}
	thread.Promises = distinct(append(thread.Promises, t.promises...), Redact)
	if t.stored && ok {
		store.Threads.Of(t.customer).Put(tx.Tx, thread.ID, thread)
		return thread
	}
	tx.say(thread, store.Message{Role: store.SpeakerCustomer, Text: t.Message})
	thread.Messages++
	return thread
}

func (t *Turn) write(fn func(*txn, store.Thread)) error {
	var thread store.Thread
	err := t.gate.write(func(tx *txn) error {
		tx.actor, tx.role, thread = ChatAgent, store.RoleAgent, t.open(tx)
		fn(tx, thread)
		return nil
	})
	if err == nil {
		t.Thread, t.stored = thread.ID, true
	}
	return err
}

// HandOff passes the conversation to a person. The same summary twice in one thread is one handoff. An urgency
// that is neither low nor high is normal.
func (t *Turn) HandOff(summary string, urgency store.Urgency) (handoff store.Handoff, err error) {
	summary = clip(Redact(summary), MaxMessage)
	if urgency = clean.Lower(urgency); urgency != store.UrgencyLow && urgency != store.UrgencyHigh {
		urgency = store.UrgencyNormal
	}
	err = t.write(func(tx *txn, thread store.Thread) {
		for _, handoff = range store.Handoffs.Of(t.customer).Backward().List(tx.Tx, pageSize) {
			// A limited caller has one open handoff in a thread, whatever its summary.
			same := t.caller.limits.Hold || trail.Note(tx.Tx, t.customer, handoff.Summary) == summary
			if handoff.Thread == thread.ID && handoff.ClosedAt.IsZero() && same {
				return
			}
		}
		id := store.HandoffID(fmt.Sprint("T-", books.Next(tx.Tx, books.Handoffs)))
		handoff = store.Handoff{ID: id, Customer: t.customer, Thread: thread.ID, Urgency: urgency, At: tx.now}
		tx.record(store.Record{
			Type: store.EventHandedOff, Customer: t.customer, Thread: thread.ID, Handoff: &handoff,
			Text: trail.SealNote(tx.Tx, t.customer, summary),
		})
	})
	return handoff, err
}

// Owners is the data layer's log: the owner of each row that the turn has read, once for each owner.
func (t *Turn) Owners() []store.CustomerID { return *t.log }

// Acted says whether the turn has written anything yet.
func (t *Turn) Acted() bool { return t.stored }

// Reply is how a turn ends.
type Reply struct {
	Text  string
	Model string
	Trace store.Trace
	store.Reading
	// Withheld is what the model wrote if the reply check kept it back, and Causes says why.
	Withheld string
	Causes   []string
}

// Finish stores the reply with the turn's calls, and returns it as stored.
func (t *Turn) Finish(reply Reply) (store.Message, error) {
	message := store.Message{
		Role: store.SpeakerAgent, Text: Redact(reply.Text), Calls: t.calls, Withheld: clip(Redact(reply.Withheld), MaxMessage),
		Model: Redact(reply.Model), Millis: time.Since(t.started).Milliseconds(), Trace: reply.Trace,
	}
	message.Trace.Prompt, message.Trace.Plan = Redact(reply.Trace.Prompt), Redact(reply.Trace.Plan)
	message.Reading = redactReading(reply.Reading)
	t.promises = distinct(append(t.promises, promises(message.Withheld)...), Redact)
	var causes []string
	for _, cause := range reply.Causes {
		causes = append(causes, Redact(cause))
	}
	var memory json.RawMessage
	if len(t.Memory) > 0 {
		memory = RedactJSON(t.Memory)
	}
	err := t.write(func(tx *txn, thread store.Thread) {
		thread.Memory = memory
		message.N, message.At = thread.Messages+1, tx.now
		tx.say(thread, message)
		if message.Withheld != "" {
			tx.record(store.Record{
				Type: store.EventReplyWithheld, Customer: t.customer, Thread: thread.ID, Causes: causes,
				Text: trail.SealNote(tx.Tx, t.customer, message.Withheld),
			})
		}
	})
	return message, err
}

func redactReading(r store.Reading) store.Reading {
	r.Answer, r.Missed = Redact(r.Answer), clip(Redact(r.Missed), MaxMessage)
	if r.Asks != nil {
		asks := *r.Asks
		asks.Choices = slices.Clone(asks.Choices)
		for i, choice := range asks.Choices {
			asks.Choices[i].Text, asks.Choices[i].Answer = Redact(choice.Text), Redact(choice.Answer)
		}
		r.Asks = &asks
	}
	return r
}
