package guard

import (
	"iter"
	"maps"
	"slices"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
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
	err = g.sharedRead(func(tx *store.Tx) {
		setup, _ := store.Settings.Get(tx, store.SetupKey)
		person, _ := store.Reviewers.Get(tx, by.Folded())
		shared, _ := store.Contexts.Get(tx, "")
		open := func(key string) int64 { return books.Count(tx, store.CountOpen, key) }
		o = Overview{
			Demo: setup.Demo, Role: person.Role, ShiftClosed: shared["shift"] == "closed",
			Holds: open(books.Holds), Parked: open(books.Parked), Payouts: open(books.Payouts), Handoffs: open(books.Handoffs),
			Returns: open(books.Returns),
		}
		if setup.Policy != "" { // it is empty in the dry run of a prefetch
			t, err := g.begin(tx)
			o.External = err == nil && t.policy.External // a damaged policy is for verifying to report
		}
		if late := store.Queue.Backward().After(books.QueueKey(g.Now(), store.Action{})).List(tx, MaxOverdue); late != nil {
			latest, _ := store.Actions.Get(tx, late[0])
			o.Overdue, o.LatestOverdue = len(late), latest.DueAt
		}
		o.Records, o.Epoch = trail.Last(tx), epoch(tx)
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

func listed[K ~string](g *Gate, index store.Table[K, store.ActionID], status store.Status) iter.Seq2[Listed, error] {
	now := g.Now()
	return paged(g, index, func(tx *store.Tx, _ K, id store.ActionID) (Listed, bool) {
		a, _ := store.Actions.Get(tx, id)
		a = books.Current(a, now)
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
		return list(tx, books.Current(a, now)), true
	})
}

func list(tx *store.Tx, a store.Action) Listed {
	return Listed{Action: a, Name: facts.NameOn(tx, a), PayoutResult: trail.Note(tx, a.Customer, a.Payout.Result)}
}

// clockSkew is how far apart the clocks of hosts that share a store may be, before a new hold is announced late.
const clockSkew = 2 * time.Second

// Arrivals lists the waiting holds that were proposed after a trail record. A new hold is due a fixed time from now, so
// it reads only that end of the queue.
func (g *Gate) Arrivals(after int64) (holds []store.Action, err error) {
	err = g.read(func(t *txn) error {
		record, _ := trail.Read(t.Tx, after)
		ids := store.Queue.After(books.QueueKey(record.At.Add(t.policy.DueAfter-clockSkew), store.Action{})).List(t.Tx, 0)
		holds = store.Prefetched(t.Tx, 1, func(tx *store.Tx) (holds []store.Action) {
			for _, id := range ids {
				if a, _ := store.Actions.Get(tx, id); a.ProposedIn > after {
					holds = append(holds, a)
				}
			}
			return holds
		})
		return nil
	})
	return holds, err
}

// NewestHold is a hint that changes when a hold arrives. It is cheap enough for every console to ask many times a second.
func (g *Gate) NewestHold() (newest store.ActionID, err error) {
	queue := store.Queue.Backward()
	if known := g.policy.Load(); known != nil { // paused holds come after all the others
		queue = queue.After(books.QueueKey(g.Now().Add(known.DueAfter+clockSkew), store.Action{}))
	}
	err = g.sharedRead(func(tx *store.Tx) {
		for _, newest = range queue.All(tx) {
			break
		}
	})
	return newest, err
}

// Readiness says which parts of a store its owner has set up.
type Readiness struct {
	Customers, Colleagues, Policy, Requests bool
	Pages                                   []store.PageName
}

// Readiness returns how far the store has been set up.
func (g *Gate) Readiness() (r Readiness, err error) {
	err = g.read(func(t *txn) error {
		setup, _ := store.Settings.Get(t.Tx, store.SetupKey)
		founding, _ := trail.Read(t.Tx, trail.Founding)
		r = Readiness{
			Customers: store.Customers.List(t.Tx, 1) != nil, Colleagues: len(store.Reviewers.List(t.Tx, 2)) > 1,
			Policy: setup.Policy != founding.Policy, Requests: store.Actions.List(t.Tx, 1) != nil,
			Pages: slices.Collect(maps.Keys(setup.Pages.Get())),
		}
		return nil
	})
	return r, err
}
