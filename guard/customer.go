package guard

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/orders"
	"countersign/store"
)

// Customers lists the shop's customers.
func (g *Gate) Customers() iter.Seq2[store.Persona, error] {
	return paged(g, store.Customers, func(tx *store.Tx, _ store.CustomerID, c store.Customer) (store.Persona, bool) {
		p := store.Persona{Customer: c, Details: facts.Profile(tx, c)}
		if p.Details.Name == "" && facts.Erased(tx, c.ID) {
			p.Details.Name = facts.ErasedName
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
		Persona: store.Persona{Customer: c.Customer, Details: facts.Profile(t.Tx, c.Customer)},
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

// Dossier is what staff see of one customer. Each list has the latest first.
type Dossier struct {
	Customer store.CustomerID
	Name     string
	// Account is nil for a customer who has made requests and isn't in the store.
	Account  *Account
	Orders   []Invoice
	Requests []Listed
	Threads  []store.Thread
	// Notes are the remarks on their latest requests.
	Notes []DatedRemark
}

// requestsNoted is how many of a customer's latest requests a dossier has the notes of.
const requestsNoted = 50

// Dossier returns a customer's orders, requests, conversations and notes. Only staff may ask.
func (g *Gate) Dossier(by store.Name, customer store.CustomerID) (d Dossier, err error) {
	err = g.read(func(t *txn) error {
		if _, isStaff := store.Reviewers.Get(t.Tx, by.Folded()); !isStaff {
			return t.become(by, staff("look a customer up"))
		}
		d = prefetched(t, 4, func(t *txn) Dossier { return t.dossier(customer.Stored()) })
		if d.Account == nil && d.Requests == nil {
			return fmt.Errorf("there is no customer %q: `console find` looks for one", customer.Stored())
		}
		return nil
	})
	return d, err
}

func (t *txn) dossier(customer store.CustomerID) Dossier {
	d := Dossier{Customer: customer, Name: facts.NameOf(t.Tx, customer), Orders: t.invoices(customer)}
	if c := facts.Read(t.Tx, customer, "", ""); c.Known {
		d.Account = new(t.account(c, d.Orders))
	}
	for i, id := range store.Requests.Of(customer).Backward().List(t.Tx, pageSize) {
		a, _ := store.Actions.Get(t.Tx, id)
		if d.Requests = append(d.Requests, list(t.Tx, books.Current(a, t.now))); i < requestsNoted {
			d.Notes = append(d.Notes, remarks(t.Tx, a)...)
		}
	}
	if d.Name == "" && d.Requests != nil {
		d.Name = d.Requests[0].Name
	}
	d.Threads = store.Threads.Of(customer).Backward().List(t.Tx, pageSize)
	slices.SortStableFunc(d.Threads, func(a, b store.Thread) int { return b.Updated.Compare(a.Updated) })
	slices.SortStableFunc(d.Notes, func(a, b DatedRemark) int { return b.At.Compare(a.At) })
	return d
}

// Conversation returns the latest messages of a customer's thread, the oldest first. Only staff may ask.
func (g *Gate) Conversation(by store.Name, customer store.CustomerID, thread store.ThreadID) (messages []store.Message, err error) {
	err = g.read(func(t *txn) error {
		if _, isStaff := store.Reviewers.Get(t.Tx, by.Folded()); !isStaff {
			return t.become(by, staff("read a conversation"))
		}
		messages = t.conversation(customer, thread, pageSize)
		return nil
	})
	return messages, err
}

func (t *txn) conversation(customer store.CustomerID, id store.ThreadID, most int) []store.Message {
	if _, theirs := store.Threads.Of(customer).Get(t.Tx, id); !theirs {
		return nil
	}
	messages := store.Messages.Of(id).Backward().List(t.Tx, most)
	slices.Reverse(messages)
	return messages
}
