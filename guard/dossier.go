package guard

import (
	"fmt"
	"maps"
	"slices"

	"countersign/guard/internal/facts"
	"countersign/guard/internal/trail"
	"countersign/store"
)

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

// Dossier returns a customer's orders, requests, conversations and notes. Only staff may ask.
func (g *Gate) Dossier(by store.Name, customer store.CustomerID) (d Dossier, err error) {
	err = g.read(func(t *txn) error {
		if _, isStaff := store.Reviewers.Get(t.Tx, by.Folded()); !isStaff {
			return t.become(by, staff("look a customer up"))
		}
		t.rehearse(4, func(t *txn) { t.dossier(customer.Stored()) })
		if d = t.dossier(customer.Stored()); d.Account == nil && d.Requests == nil {
			return fmt.Errorf("there is no customer %q: `console find` looks for one", customer.Stored())
		}
		return nil
	})
	return d, err
}

func (t *txn) dossier(customer store.CustomerID) Dossier {
	d := Dossier{Customer: customer, Name: nameOf(t.Tx, customer), Orders: t.invoices(customer)}
	if c := facts.Read(t.Tx, customer, "", ""); c.Known {
		d.Account = new(t.account(c, d.Orders))
	}
	for i, id := range store.Requests.Of(customer).Backward().List(t.Tx, pageSize) {
		a, _ := store.Actions.Get(t.Tx, id)
		if d.Requests = append(d.Requests, list(t.Tx, current(a, t.now))); i < requestsRead {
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

// Readiness says which parts of a store its owner has set up.
type Readiness struct {
	Customers, Colleagues, Policy, Requests bool
	Pages                                   []store.PageName
}

// Readiness returns how far the store has been set up.
func (g *Gate) Readiness() (r Readiness, err error) {
	err = g.read(func(t *txn) error {
		setup, _ := store.Settings.Get(t.Tx, store.SetupKey)
		founding, _ := trail.Read(t.Tx, foundingRecords)
		r = Readiness{
			Customers: store.Customers.List(t.Tx, 1) != nil, Colleagues: len(store.Reviewers.List(t.Tx, 2)) > 1,
			Policy: setup.Policy != founding.Policy, Requests: store.Actions.List(t.Tx, 1) != nil,
			Pages: slices.Collect(maps.Keys(setup.Pages)),
		}
		return nil
	})
	return r, err
}
