package guard

import (
	"cmp"
	"maps"
	"slices"

	"countersign/guard/internal/facts"
	"countersign/guard/internal/orders"
	"countersign/store"
)

// Account is a customer's standing with the shop.
type Account struct {
	store.Persona
	// CurrentPlan has only its ID if the shop doesn't list it.
	CurrentPlan   store.Plan
	Credit        store.Sums
	Spent         []Spend
	Invoices      int
	Refunds30Days int
	Disputes      []store.Dispute
}

// Spend is what was paid in one currency, before refunds, and how much of it came back.
type Spend struct {
	store.Money
	Invoices int
	Refunded store.Cents
}

// Invoice is an invoice with its balance.
type Invoice struct {
	store.Invoice
	// Captured is what was collected. Refunded is what went back: through the gate, outside it, or to the bank. Left is
	// the rest, after holds. Where the files allow two readings, these are the one that leaves less.
	Captured, Refunded, Held, Left store.Cents
	// ChargedBack is the part of Refunded that the bank took.
	ChargedBack store.Cents
	// Doubt says why more may be left, and LeftAtMost is how much. Without doubt, that is Left.
	Doubt      string
	LeftAtMost store.Cents
	// UnpaidAtMost is LeftAtMost before holds.
	UnpaidAtMost store.Cents
	// Unverified says why less may be left, as when its rows in the latest file couldn't be read.
	Unverified string
	// UnitsLeft has, for each line, how many of its units can still be asked for.
	UnitsLeft map[store.LineID]int
	// Outside are the refunds that the shop paid outside the gate.
	Outside []store.PastRefund
	// Claims has each line that a hold, a refund or a standing refusal covers.
	Claims map[store.LineID]store.Claim
}

// Unpaid is Left before holds: what was collected and hasn't gone back.
func (i Invoice) Unpaid() store.Cents { return max(i.Captured-i.Refunded, 0) }

func (t *txn) invoiceOf(b orders.Balance) Invoice {
	b.Text = facts.Text(t.Tx, b)
	return invoiceOf(b)
}

func invoiceOf(b orders.Balance) Invoice {
	invoice := Invoice{
		Invoice: b.Invoice, Captured: b.Captured, Refunded: b.Refunded, ChargedBack: b.ChargedBack, Held: b.Held, Left: b.Left(),
		Doubt: b.Doubt, LeftAtMost: b.LeftAtMost(), UnpaidAtMost: b.UnpaidAtMost(),
		Unverified: b.Unverified, UnitsLeft: b.Free(), Outside: b.Outside, Claims: b.Covering(),
	}
	_, cancelled := b.Last(store.Cancellation, true)
	invoice.Cancelled = b.Cancelled || cancelled
	return invoice
}

// invoices reads a customer's invoices, the newest first.
func (t *txn) invoices(customer store.CustomerID) (invoices []Invoice) {
	rows := slices.DeleteFunc(store.Invoices.Of(customer).Backward().List(t.Tx, 0), func(row store.Invoice) bool { return row.Moved })
	read := func(t *txn) {
		r := orders.NewReader(t.Tx)
		invoices = invoices[:0]
		for _, row := range rows {
			invoices = append(invoices, t.invoiceOf(r.Balance(row)))
		}
	}
	t.rehearse(1, read)
	read(t)
	slices.SortStableFunc(invoices, func(a, b Invoice) int { return b.Date.Compare(a.Date) })
	return invoices
}

// spend sums invoices, for one year or for all if year is 0. Currencies are never added together.
func spend(invoices []Invoice, year int) []Spend {
	sums := map[store.Currency]Spend{}
	for _, invoice := range invoices {
		if sum := sums[invoice.Currency]; year == 0 || invoice.Date.Year() == year {
			money := store.Money{Amount: sum.Amount + invoice.Captured, Currency: invoice.Currency}
			sums[invoice.Currency] = Spend{money, sum.Invoices + 1, sum.Refunded + invoice.Refunded}
		}
	}
	return slices.SortedFunc(maps.Values(sums), func(a, b Spend) int { return cmp.Compare(a.Currency, b.Currency) })
}

func (t *txn) account(c facts.Case, invoices []Invoice) Account {
	account := Account{
		Persona: store.Persona{Customer: c.Customer, Details: profile(t.Tx, c.Customer)},
		Spent:   spend(invoices, 0), Invoices: len(invoices), Refunds30Days: c.Refunds(t.now), Disputes: c.Account.Disputes,
	}
	var listed bool
	if account.CurrentPlan, listed = store.Plans.Get(t.Tx, c.Plan()); !listed {
		account.CurrentPlan = store.Plan{ID: c.Plan(), Name: string(c.Plan())}
	}
	for _, currency := range slices.Sorted(maps.Keys(c.Account.Credit)) {
		if amount := c.Account.Credit[currency]; amount != 0 {
			scale := orders.Scale(t.Tx, currency)
			account.Credit.Add(scale.Convert(amount, currency), scale)
		}
	}
	return account
}
