package guard

import (
	"cmp"
	"fmt"
	"iter"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// Overview is the state of a store at a glance, from running totals.
type Overview struct {
	Demo bool
	// Role is that of the person asking, or empty if they aren't a reviewer.
	Role                             store.Role
	Holds, Parked, Payouts, Handoffs int64
	Held                             store.Sums
	// Returns are those of the Holds that are approved, and wait only for goods to come back.
	Returns     int64
	ShiftClosed bool
	// External says that approvals wait for the shop's billing system.
	External bool
	// Overdue counts the holds that are late, as far as [MaxOverdue]. LatestOverdue is when the last of them fell due.
	Overdue       int
	LatestOverdue time.Time
	// Records is the trail's length. Epoch changes when the store is rebuilt, or restored to an earlier state.
	Records int64
	Epoch   string
}

// MaxOverdue is where the count of overdue holds stops, so that an overview costs the same whatever the backlog.
const MaxOverdue = 100

// Overview returns the store's state at a glance.
func (g *Gate) Overview(by store.Name) (o Overview, err error) {
	err = g.glance(func(tx *store.Tx) {
		setup, _ := store.Settings.Get(tx, store.SetupKey)
		person, _ := store.Reviewers.Get(tx, by.Folded())
		shared, _ := store.Contexts.Get(tx, "")
		open := func(key string) int64 { return books.Count(tx, store.CountOpen, key) }
		o = Overview{
			Demo: setup.Demo, Role: person.Role, ShiftClosed: shared["shift"] == "closed",
			Holds: open(books.Holds), Parked: open(books.Parked), Payouts: open(books.Payouts), Handoffs: open(books.Handoffs),
			Returns: open(books.Returns),
		}
		if setup.Policy != "" { // it is empty in a rehearsal
			t, err := g.begin(tx)
			o.External = err == nil && t.policy.External // a damaged policy is for verifying to report
		}
		if late := store.Queue.Backward().After(books.QueueKey(g.Now(), store.Action{})).List(tx, MaxOverdue); late != nil {
			latest, _ := store.Actions.Get(tx, late[0])
			o.Overdue, o.LatestOverdue = len(late), latest.DueAt
		}
		for n := range store.Trail.Backward().All(tx) {
			o.Records = n.Int()
			break
		}
		o.Epoch = epoch(tx)
		for currency, amount := range store.Counters.Of(store.CountHeldCents).All(tx) {
			o.Held = append(o.Held, store.Money{Amount: store.Cents(amount), Currency: store.Currency(currency)})
		}
	})
	return o, err
}

// Listed is an action with the text that a list shows beside it.
type Listed struct {
	store.Action
	Name string
	// PayoutResult is the billing system's reference, or its last failure.
	PayoutResult string
}

func list(tx *store.Tx, a store.Action) Listed {
	item := Listed{Action: a, Name: nameOf(tx, a.Customer), PayoutResult: trail.Note(tx, a.Customer, a.Payout.Result)}
	if item.Name == "" {
		evidence, _ := trail.Unseal[store.Evidence](tx, a.Customer, a.Evidence)
		item.Name = cmp.Or(evidence.CustomerName, "customer "+string(a.Customer))
	}
	return item
}

func listed[K ~string](g *Gate, index store.Table[K, store.ActionID], status store.Status) iter.Seq2[Listed, error] {
	now := g.Now()
	return paged(g, index, func(tx *store.Tx, _ K, id store.ActionID) (Listed, bool) {
		a, _ := store.Actions.Get(tx, id)
		a = current(a, now)
		return list(tx, a), a.Status == status
	})
}

// Holds lists the actions that are waiting for a person, the first due first.
func (g *Gate) Holds() iter.Seq2[Listed, error] { return listed(g, store.Queue, store.Held) }

// OldestHold is when the hold that will expire first was proposed, or zero if there is none.
func (g *Gate) OldestHold() (at time.Time, err error) {
	for hold, err := range listed(g, store.Expiries, store.Held) {
		return hold.ProposedAt, err
	}
	return at, nil
}

// Parked lists what a closed shift or a spent budget blocked, which [Gate.Requeue] puts in the queue.
func (g *Gate) Parked() iter.Seq2[Listed, error] { return listed(g, store.Parked, store.Blocked) }

// Actions lists every action whatever its status, the newest first.
func (g *Gate) Actions() iter.Seq2[Listed, error] {
	now := g.Now()
	return paged(g, store.Actions.Backward(), func(tx *store.Tx, _ store.ActionID, a store.Action) (Listed, bool) {
		return list(tx, current(a, now)), true
	})
}

// Ledger lists the money moved, the oldest first: for one customer, or for all if customer is empty.
func (g *Gate) Ledger(customer store.CustomerID) iter.Seq2[store.LedgerEntry, error] {
	return paged(g, store.Ledger, func(_ *store.Tx, _ store.Number, entry store.LedgerEntry) (store.LedgerEntry, bool) {
		return entry, customer == "" || entry.Customer == customer.Stored()
	})
}

// Customers lists the shop's customers.
func (g *Gate) Customers() iter.Seq2[store.Persona, error] {
	return paged(g, store.Customers, func(tx *store.Tx, _ store.CustomerID, c store.Customer) (store.Persona, bool) {
		p := store.Persona{Customer: c, Details: profile(tx, c)}
		if p.Details.Name == "" && erased(tx, c.ID) {
			p.Details.Name = erasedName
		}
		return p, true
	})
}

func (t *txn) customer(id store.CustomerID) (store.Customer, error) {
	id = id.Stored()
	customer, ok := store.Customers.Get(t.Tx, id)
	switch {
	case !ok:
		return customer, fmt.Errorf("there is no customer %q: `console customers` lists their ids", id)
	case customer.ID != id:
		return store.Customer{}, ErrForeignRow
	}
	return customer, nil
}

func profile(tx *store.Tx, c store.Customer) store.Profile {
	details, _ := trail.Unseal[store.Profile](tx, c.ID, c.Profile)
	return details
}

func nameOf(tx *store.Tx, id store.CustomerID) string {
	customer, _ := store.Customers.Get(tx, id)
	if name := profile(tx, customer).Name; name != "" || !erased(tx, id) {
		return name
	}
	return erasedName
}
