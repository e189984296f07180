package guard

import (
	"errors"
	"slices"
	"time"

	"countersign/guard/internal/facts"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// Card is all that a reviewer needs to decide an action, read from the store in one snapshot.
type Card struct {
	Listed
	// Account is nil for a customer who isn't in the store.
	Account *Account
	// Bill is the invoice, not counting this action if it is held. It is nil if there is none.
	Bill *Invoice
	// Session is the proposer's word, and unverified.
	Session store.Evidence
	// Notes are what has been written about it since, the oldest first.
	Notes []Remark
	// Barred says why the person asking can't approve it as it stands, and is nil if they can.
	Barred error
	// NeedsSecond says that their approval would not be the last.
	NeedsSecond bool
	// DataAsOf is when the latest imported file of orders was saved, or zero.
	DataAsOf time.Time
}

// Remark is a reviewer's private note, or a question to the customer or its answer.
type Remark struct {
	// Event is EventAsked or EventAnswered for what the customer has seen. Any other is private.
	Event store.Event
	By    store.Name
	Text  string
}

// Card returns an action's card, whatever its status, as the person asking would see it.
func (g *Gate) Card(by store.Name, id store.ActionID) (card Card, err error) {
	err = g.read(func(t *txn) error {
		t.rehearse(3, func(t *txn) { _, _ = t.card(by, id) })
		card, err = t.card(by, id)
		return err
	})
	return card, err
}

func (t *txn) card(by store.Name, id store.ActionID) (card Card, err error) {
	a, err := t.action(id)
	if err != nil {
		return card, err
	}
	setup, _ := store.Settings.Get(t.Tx, store.SetupKey)
	card = Card{Listed: list(t.Tx, a), Notes: remarks(t.Tx, a), DataAsOf: setup.DataAsOf}
	card.Session, _ = trail.Unseal[store.Evidence](t.Tx, a.Customer, a.Evidence)
	self := a.ID
	if a.Status == store.Applied {
		self = ""
	}
	c := facts.Read(t.Tx, a.Customer, a.Invoice, self)
	if c.Known {
		card.Account = new(t.account(c, t.invoices(a.Customer)))
		card.Account.Details.Name = card.Name
	}
	if c.InvoiceKnown() {
		card.Bill = new(invoiceOf(c.Balance))
	}
	if card.Barred = t.become(by, staff("decide it")); a.Status == store.Held {
		t.preview(&card, c)
	} else {
		card.Barred = alreadyDecided(a)
	}
	return card, nil
}

// preview shows a held card's blocks as they are now, since a shift opens and closes while the card waits.
func (t *txn) preview(card *Card, c facts.Case) {
	ruling, err := t.recheck(card.Action, c, card.Terms, false)
	isBlock := func(f store.Finding) bool { return f.Effect == store.Blocked }
	blocks := slices.DeleteFunc(ruling.Findings, func(f store.Finding) bool { return !isBlock(f) })
	card.Findings = slices.Concat(blocks, slices.DeleteFunc(card.Findings, isBlock))
	card.NeedsSecond = t.needsSecond(card.Action, card.Terms)
	switch {
	case card.Barred != nil:
	case err != nil:
		card.Barred = err
	case len(blocks) > 0:
		card.Barred = errors.New("blocked for now: " + causes(blocks))
	default:
		card.Barred = t.mayApprove(card.Action, card.Terms)
	}
}

func remarks(tx *store.Tx, a store.Action) (remarks []Remark) {
	notable := []store.Event{
		store.EventApproved, store.EventVoted, store.EventRejected, store.EventEscalated, store.EventReopened,
		store.EventVoided, store.EventNoted, store.EventRechecked, store.EventAsked, store.EventAnswered,
		store.EventClaimed, store.EventReleased,
	}
	story := store.Stories.Of(a.ID).Backward().List(tx, pageSize)
	for _, n := range slices.Backward(story) {
		if record, _ := trail.Read(tx, n); record.Text != "" && slices.Contains(notable, record.Type) {
			remarks = append(remarks, Remark{record.Type, record.Actor, trail.Note(tx, a.Customer, record.Text)})
		}
	}
	return remarks
}
