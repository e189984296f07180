package books

import (
	"fmt"
	"time"

	"countersign/store"
)

// Keys in the counters of what has been issued and what is open.
const (
	Actions  = "actions"
	Disputes = "disputes"
	Handoffs = "handoffs"
	Holds    = "holds"
	Parked   = "parked"
	Payouts  = "payouts"
	Returns  = "returns" // the holds that await one
)

// HoldsOf is the key of an agent's open holds. Only those that came with a token are counted.
func HoldsOf(agent store.Name) string { return Holds + " of " + string(agent) }

// Count reads a running total.
func Count(tx *store.Tx, counter store.Counter, key string) int64 {
	n, _ := store.Counters.Of(counter).Get(tx, key)
	return n
}

// Next is the number of the next id of a sort.
func Next(tx *store.Tx, sort string) int64 { return Count(tx, store.CountIssued, sort) + 1 }

func add(tx *store.Tx, counter store.Counter, key string, delta int64) {
	if delta == 0 {
		return
	}
	if n := Count(tx, counter, key) + delta; n != 0 {
		store.Counters.Of(counter).Put(tx, key, n)
	} else {
		store.Counters.Of(counter).Delete(tx, key)
	}
}

// Paid is what was applied on a day in UTC: for one agent, or for all if agent is empty.
func Paid(tx *store.Tx, day time.Time, currency store.Currency, agent store.Name) store.Cents {
	return store.Cents(Count(tx, store.CountPaidCents, paidKey(day, currency, agent)))
}

func paidKey(day time.Time, currency store.Currency, agent store.Name) string {
	return day.Format(time.RFC3339)[:len(time.DateOnly)] + " " + string(currency) + " " + string(agent) // RFC3339 has a fast path
}

// QueueKey orders held actions by a time, then by age.
func QueueKey(at time.Time, a store.Action) string {
	return fmt.Sprintf("%012d %012d", at.Unix(), a.ProposedIn)
}
