package index

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"countersign/guard/internal/orders"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// record is the part of a trail record that the index reads.
type record struct {
	N        int64            `json:"n"`
	Type     store.Event      `json:"type"`
	Customer store.CustomerID `json:"customer"`
	Action   store.ActionID   `json:"action"`
	Thread   store.ThreadID   `json:"thread"`
	Text     store.Seal       `json:"text"`
	Origin   store.Origin     `json:"origin"`
	Ruling   struct {
		Verdict store.Status `json:"verdict"`
	} `json:"ruling"`
	Dispute      onOrder `json:"dispute"`
	Confirmation onOrder `json:"confirmation"`
}

type onOrder struct {
	Invoice store.InvoiceID `json:"invoice"`
}

// mentions has the records that are about a customer or an order, and no action. The books list each action's.
var mentions = store.NewDerived[int64]("index_mentions")

// Mentions lists the records that are about a customer and no action, the oldest first.
func Mentions(tx *store.Tx, customer store.CustomerID) []int64 {
	return mentionsUnder(tx, keyOf(string(CustomerHit), string(customer)))
}

// MentionsOfOrder is [Mentions] for an order.
func MentionsOfOrder(tx *store.Tx, id store.InvoiceID) []int64 {
	return mentionsUnder(tx, keyOf(string(InvoiceHit), string(id.Key())))
}

func mentionsUnder(tx *store.Tx, prefix string) (records []int64) {
	for _, n := range mentions.Forward(tx, prefix, "") {
		records = append(records, n)
	}
	return records
}

// follow takes in the next stride of records, threads, and orders that an import changed.
func follow(tx *store.Tx) {
	c, end := cursorOf(tx), head(tx)
	last, lastThread := min(c.Records+stride, end.Records), min(c.Threads+stride, end.Threads)
	var records []record
	for _, data := range store.Trail.After(store.Num(c.Records)).Through(store.Num(last)).Raw(tx) {
		var r record
		if json.Unmarshal(data, &r) == nil { // verifying reports one that can't be read
			records = append(records, r)
		}
	}
	run := func(tx *store.Tx) {
		f := follower{tx, orders.NewReader(tx), delta{}, map[store.ActionID]bool{}, map[store.InvoiceID][]store.ActionID{}}
		for _, r := range records {
			f.record(r)
		}
		for n := c.Threads + 1; n <= lastThread; n++ {
			f.thread(store.ThreadID(fmt.Sprint("C-", n)), false)
		}
		f.finish()
	}
	tx.Prefetch(6, run) // an action, its order's owner, the order, its claims, their actions, and the totals
	run(tx)
	c.Records, c.Threads = last, lastThread
	c.save(tx)
}

// follower counts things again. It keeps what it last counted for each, takes that out of the totals, and puts in what
// the thing is now. So it needs no rule for any one event, and counting twice does no harm.
type follower struct {
	tx     *store.Tx
	reader *orders.Reader
	delta
	actions map[store.ActionID]bool
	// orders are those to count again, each with the actions on it that were met.
	orders map[store.InvoiceID][]store.ActionID
}

func (f *follower) record(r record) {
	if r.Action == "" && r.Customer != "" {
		mentions.Put(f.tx, keyOf(string(CustomerHit), string(r.Customer), sortable(r.N)), r.N)
	}
	if id := cmp.Or(r.Dispute.Invoice, r.Confirmation.Invoice); id != "" {
		mentions.Put(f.tx, keyOf(string(InvoiceHit), string(id.Key()), sortable(r.N)), r.N)
		f.recount(id)
	}
	if r.Type == store.EventHandedOff {
		f.thread(r.Thread, true)
	} else if r.Ruling.Verdict == store.Held {
		f.thread(r.Origin.Thread, true)
	}
	if r.Action != "" {
		f.action(r.Action)
		f.action(r.Origin.Reopens)
		f.terms(r)
	}
}

func (f *follower) action(id store.ActionID) {
	if id == "" || f.actions[id] {
		return
	}
	f.actions[id] = true
	was, _ := actions.Get(f.tx, actionKey(id))
	a, ok := store.Actions.Get(f.tx, id)
	if !ok {
		return
	}
	now := summarise(a)
	f.count(was, -1)
	f.count(now, 1)
	actions.Put(f.tx, actionKey(id), now)
	if a.Invoice != "" {
		f.recount(a.Invoice, id)
	}
}

func (f *follower) recount(order store.InvoiceID, met ...store.ActionID) {
	f.orders[order] = append(f.orders[order], met...)
}

func (f *follower) terms(r record) {
	if r.Text == "" {
		return
	}
	found, hit := newTerms{}, Hit{Type: ActionHit, ID: string(r.Action), Customer: r.Customer}
	switch r.Type {
	case store.EventSettled, store.EventPayoutPending:
		found.add(hit, reference, trail.Note(f.tx, r.Customer, r.Text), true)
	case store.EventProposed, store.EventRepeated:
		evidence, _ := trail.Unseal[struct {
			Ticket string `json:"ticket"`
			Name   string `json:"customer_name"`
		}](f.tx, r.Customer, r.Text)
		found.add(hit, ticket, evidence.Ticket, true)
		if evidence.Name != "" && !inShop(f.tx, r.Customer) {
			named, _, _ := strings.Cut(evidence.Name, " <") // their email follows, and finds them by their id
			found.add(hit, name, named, true)
		}
	}
	if len(found) > 0 && !erased(f.tx, r.Customer) {
		found.write(f.tx, slices.Collect(maps.Keys(found)))
	}
}

func inShop(tx *store.Tx, customer store.CustomerID) bool {
	_, ok := store.Customers.Get(tx, customer)
	return ok
}

func (f *follower) finish() {
	for _, id := range staleOrders(f.tx) {
		stale.Delete(f.tx, id)
		f.recount(store.InvoiceID(id))
	}
	for _, id := range slices.Sorted(maps.Keys(f.orders)) {
		f.order(id, f.orders[id])
	}
	f.write(f.tx, slices.Sorted(maps.Keys(f.delta)), 0)
}

// chat is what was counted for a thread. Began is zero unless a customer began it.
type chat struct {
	Began  time.Time `json:"began,omitzero"`
	Person bool      `json:"person,omitempty"`
}

var threads = store.NewDerived[chat]("index_threads")

func (c chat) postings() []posting {
	if c.Began.IsZero() {
		return nil
	}
	return []posting{{Series: Chats, At: c.Began, Total: Total{Count: 1, Part: oneIf(c.Person)}}}
}

func (f *follower) thread(id store.ThreadID, neededPerson bool) {
	if id == "" {
		return
	}
	was, _ := threads.Get(f.tx, string(id))
	now := chat{Began: was.Began, Person: was.Person || neededPerson}
	if first, _ := store.Messages.Of(id).Get(f.tx, store.Num(1)); first.Role == store.SpeakerCustomer {
		now.Began = first.At
	}
	f.post(was.postings(), -1)
	f.post(now.postings(), 1)
	threads.Put(f.tx, string(id), now)
}

func oneIf(so bool) int {
	if so {
		return 1
	}
	return 0
}
