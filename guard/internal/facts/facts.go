// Package facts computes from the store what the rules read. Nothing that the store knows is taken from a proposer.
package facts

import (
	"cmp"
	"slices"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/orders"
	"countersign/guard/internal/policy"
	"countersign/store"
)

// Case is what the store holds about one customer and, if one is named, one invoice.
type Case struct {
	Customer store.Customer
	Known    bool
	Account  store.Account
	Balance  orders.Balance

	tx           *store.Tx
	orders       *orders.Reader
	invoiceKnown bool
	// foreign says that the invoice is in the store, and another customer's.
	foreign bool
}

// Read gathers a case. If it is for an existing action, that action's own claim on the invoice is left out.
func Read(tx *store.Tx, customer store.CustomerID, invoice store.InvoiceID, self store.ActionID) Case {
	c := Case{tx: tx, orders: orders.NewReader(tx)}
	if c.Customer, c.Known = store.Customers.Get(tx, customer); !c.Known {
		c.Customer.ID = customer
	}
	c.Customer.Currency = orders.Scale(tx, c.Customer.Currency)
	c.Account, _ = store.Accounts.Get(tx, customer)
	found, ok := c.orders.Find(customer, invoice)
	c.invoiceKnown = ok && found.Customer == customer
	sources := orders.Sources{Invoice: store.Invoice{ID: invoice, Customer: customer}}
	if c.invoiceKnown {
		sources = c.orders.Sources(found)
	} else if invoice != "" {
		_, c.foreign = orders.Locate(tx, customer, invoice)
		sources.Claims = slices.DeleteFunc(c.orders.Claims(sources.Invoice), func(other store.Claim) bool { return other.Customer != customer })
	}
	c.Balance = orders.Reconcile(sources.Without(self))
	return c
}

// InvoiceKnown says whether the invoice is this customer's.
func (c Case) InvoiceKnown() bool { return c.invoiceKnown }

// Plan is the customer's plan today.
func (c Case) Plan() store.PlanID { return cmp.Or(c.Account.Plan, c.Customer.Plan) }

// Currency is that of the invoice or else of the customer, if either is known.
func (c Case) Currency() store.Currency { return cmp.Or(c.Balance.Currency, c.Customer.Currency) }

// Refunds counts the refunds paid within the window, through the gate or before it.
func (c Case) Refunds(now time.Time) int {
	return len(books.Recent(c.Account.Refunds, now)) + len(c.orders.Outside(c.Customer.ID, now.Add(-books.Window)))
}

// Awaited says whether an invoice that isn't in the store may be in the shop's next export.
func (c Case) Awaited() bool {
	setup, _ := store.Settings.Get(c.tx, store.SetupKey)
	return !c.invoiceKnown && !c.foreign && !setup.Demo && !setup.DataAsOf.IsZero()
}

// Moment says when, and for what purpose, facts are wanted.
type Moment struct {
	Now      time.Time
	Proposed time.Time
	// Fresh is for a request that no person has put in the queue, which earlier refusals cover.
	Fresh   bool
	Reopens store.ActionID
}

// Facts fills in all that the store knows. Of stated, it keeps only what the store can't know.
func (c Case) Facts(t store.Terms, stated store.Facts, at Moment) store.Facts {
	f := store.Facts{
		Time: at.Now, Agent: stated.Agent, Asset: policy.Asset(t), Environment: stated.Environment, Tags: stated.Tags,
		BlastRadius: max(stated.BlastRadius, 1), NonStandardTerms: stated.NonStandardTerms,
		Exception: stated.Exception, Override: stated.Override,
		References: stated.References, UnknownReferences: stated.UnknownReferences,
		KeyLost: stated.KeyLost, Supervised: stated.Supervised, InvoiceAwaited: stated.InvoiceAwaited && !c.invoiceKnown && !c.foreign,
		Ceiling: stated.Ceiling, Confidence: stated.Confidence, VerificationScore: stated.VerificationScore,

		CustomerKnown: c.Known, OpenDisputes: len(c.Account.Disputes), Refunds30Days: c.Refunds(at.Now),
		PaidToday:      books.Paid(c.tx, at.Now, t.Currency, ""),
		AgentPaidToday: books.Paid(c.tx, at.Now, t.Currency, stated.Agent),
	}
	f.Context, _ = store.Contexts.Get(c.tx, "")
	f.AgentContext, _ = store.Contexts.Get(c.tx, stated.Agent)
	if c.Known && !c.Customer.Since.IsZero() {
		f.DaysSinceFirstSeen = days(c.Customer.Since, at.Now)
	}
	for _, credit := range books.Recent(c.Account.AutoCredits, at.Now) {
		if credit.Currency.Code() == t.Currency.Code() {
			f.AutoCredits30Days += t.Currency.Convert(credit.Amount, credit.Currency)
		}
	}
	if t.Draws() {
		c.invoiceFacts(&f, t, at)
	}
	if t.Kind == store.PlanChange {
		c.planFacts(&f, t)
	}
	if at.Fresh {
		f.Standing = c.standing(t, at.Now)
	}
	return f
}

func days(from, to time.Time) *int { return new(max(int(to.Sub(from)/(24*time.Hour)), 0)) }

func (c Case) planFacts(f *store.Facts, t store.Terms) {
	if t.Amount > 0 {
		f.BlastRadius = max(f.BlastRadius, 2)
	}
	wanted, listed := store.Plans.Get(c.tx, t.Plan)
	current, known := store.Plans.Get(c.tx, c.Plan())
	f.PlanUnchanged = t.Plan == c.Plan()
	f.PlanUnknown = !listed && len(store.Plans.List(c.tx, 1)) > 0
	// A change that can't be shown to cost no more counts as an upgrade.
	f.PlanUpgrade = !f.PlanUnchanged && (!listed || !known || wanted.Monthly > current.Monthly)
}

func (c Case) standing(t store.Terms, now time.Time) store.ActionID {
	if t.Draws() {
		if refused := c.Balance.Standing(t); refused != "" || t.Kind.OnInvoice() || t.OnOrder {
			return refused
		}
	}
	for _, refused := range books.Recent(c.Account.Refusals, now) {
		credit := t.Kind.Known() && t.Amount > 0 && refused.Amount > 0
		plan := t.Kind == store.PlanChange && refused.Plan == t.Plan
		if refused.Kind == t.Kind || refused.Kind == "" && (credit || plan) {
			return refused.Action
		}
	}
	return ""
}
