package books

import (
	"slices"
	"time"

	"countersign/store"
)

// Window is how far back an account's recent history goes.
const Window = 30 * 24 * time.Hour

// post replaces all that the books derive from an action. Each total is a function of the action's state, taken out
// for the old state and put in for the new, so no transition can count money twice.
func post(tx *store.Tx, before, after store.Action, r store.Record) {
	store.Actions.Put(tx, after.ID, after)
	index(tx, before, -1)
	index(tx, after, +1)
	if r.Version == 1 {
		claimInBalances(tx, after)
	} else {
		claim(tx, after)
	}
	if before.Status == store.Applied || after.Status == store.Applied || before.Stands() || after.Stands() {
		postToAccount(tx, before, after, r.At)
	}
}

func toggle[K ~string, T any](tx *store.Tx, table store.Table[K, T], key K, row T, sign int64) {
	if sign > 0 {
		table.Put(tx, key, row)
	} else {
		table.Delete(tx, key)
	}
}

func index(tx *store.Tx, a store.Action, sign int64) {
	amount := sign * int64(a.Amount)
	switch {
	case a.Status == store.Held:
		due := a.DueAt
		if !a.PausedAt.IsZero() { // nothing can be done until the customer answers, so it waits at the back
			due = a.ExpiresAt
		}
		toggle(tx, store.Queue, QueueKey(due, a), a.ID, sign)
		toggle(tx, store.Expiries, QueueKey(a.ExpiresAt, a), a.ID, sign)
		add(tx, store.CountOpen, Holds, sign)
		if a.AwaitingReturn {
			add(tx, store.CountOpen, Returns, sign)
		}
		if a.Token {
			add(tx, store.CountOpen, HoldsOf(a.Agent), sign)
		}
		add(tx, store.CountHeldCents, string(a.Currency), amount)
	case a.Parked:
		toggle(tx, store.Parked, a.ID, a.ID, sign)
		add(tx, store.CountOpen, Parked, sign)
	case a.Status == store.Applied:
		if !a.Settled() {
			toggle(tx, store.Outbox, a.ID, a.ID, sign)
			add(tx, store.CountOpen, Payouts, sign)
		}
		if a.Amount > 0 {
			toggle(tx, store.Ledger, store.Num(a.AppliedIn), store.LedgerEntry{
				Action: a.ID, Customer: a.Customer, Invoice: a.Invoice, Kind: a.Kind,
				Amount: a.Amount, Currency: a.Currency, At: a.DecidedAt, Settled: a.Settled(),
			}, sign)
		}
		add(tx, store.CountPaidCents, paidKey(a.DecidedAt, a.Currency, ""), amount)
		add(tx, store.CountPaidCents, paidKey(a.DecidedAt, a.Currency, a.Agent), amount)
	}
}

func postToAccount(tx *store.Tx, before, a store.Action, now time.Time) {
	account, _ := store.Accounts.Get(tx, a.Customer)
	own := store.Mark{Action: a.ID, At: a.DecidedAt, Money: a.Asked.Money(), Plan: a.Plan}
	if !a.Kind.Known() {
		own.Kind = a.Kind
	}
	mark := func(marks []store.Mark, wanted bool) []store.Mark {
		marks = slices.DeleteFunc(marks, func(m store.Mark) bool { return m.Action == a.ID })
		if wanted {
			marks = append(marks, own)
		}
		return Recent(marks, now)
	}
	applied, was := a.Status == store.Applied, before.Status == store.Applied
	onAccount := a.Kind == store.Credit || a.Kind == store.PlanChange
	account.Refunds = mark(account.Refunds, applied && (a.Kind == store.Refund || a.Refunds() && a.Amount > 0))
	account.AutoCredits = mark(account.AutoCredits, applied && a.DecidedBy == "" && a.Amount > 0)
	account.Refusals = mark(account.Refusals, a.Stands() && !a.Kind.OnInvoice() && !a.OnOrder)

	if account.Credit == nil {
		account.Credit = map[store.Currency]store.Cents{}
	}
	switch {
	case onAccount && applied && !was:
		account.Credit[a.Currency] += a.Amount
		if a.Kind == store.PlanChange {
			account.Plan = a.Plan
		}
	case onAccount && was && !applied:
		account.Credit[a.Currency] -= a.Amount
		if a.Kind == store.PlanChange {
			account.Plan = lastPlan(tx, a.Customer)
		}
	}
	store.Accounts.Put(tx, a.Customer, account)
}

// lastPlan is that of the customer's latest plan change that still stands, since voids can come in any order.
func lastPlan(tx *store.Tx, customer store.CustomerID) store.PlanID {
	var last store.Action
	for _, id := range store.Requests.Of(customer).All(tx) {
		if a, _ := store.Actions.Get(tx, id); a.Kind == store.PlanChange && a.Status == store.Applied && a.AppliedIn > last.AppliedIn {
			last = a
		}
	}
	return last.Plan
}

// Recent keeps the marks within the window.
func Recent(marks []store.Mark, now time.Time) []store.Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(m store.Mark) bool { return now.Sub(m.At) > Window })
}
