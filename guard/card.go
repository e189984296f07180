package guard

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/signals"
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
	// Signals are what the store knows that bears on a hold.
	Signals []Signal
	// Orders are the customer's, the newest first. Conversation is the end of the action's thread as it is now.
	Orders       []Invoice
	Conversation []store.Message
	// Wording is the owner's, and External says that an approval would wait for the shop's billing system.
	Wording  Wording
	External bool
}

// Routine says whether the hold is [Routine] as it stands today, and no signal warns.
func (c Card) Routine() bool { return Routine(c.Action) && Warnings(c.Signals) == nil }

// Remark is a reviewer's private note, or a question to the customer or its answer.
type Remark struct {
	// Event is EventAsked or EventAnswered for what the customer has seen. Any other is private.
	Event store.Event
	By    store.Name
	Text  string
}

// DatedRemark is a remark with the action that it is about, and when it was written.
type DatedRemark struct {
	Remark
	Action store.ActionID
	At     time.Time
}

// Card returns an action's card, whatever its status, as the person asking would see it.
func (g *Gate) Card(by store.Name, id store.ActionID) (card Card, err error) {
	err = g.read(func(t *txn) error {
		reader := g.precedents.Reader(t.Tx, t.now)
		t.prefetch(4, func(t *txn) { _, _ = t.fullCard(by, id, reader) })
		card, err = t.fullCard(by, id, reader)
		return err
	})
	return card, err
}

// fullCard adds what a person reads and a decision doesn't rest on.
func (t *txn) fullCard(by store.Name, id store.ActionID, reader *signals.Reader) (Card, error) {
	card, err := t.card(by, id)
	if err != nil {
		return card, err
	}
	card.Conversation = t.conversation(card.Customer, card.Thread, history)
	if card.Status == store.Held {
		card.Signals = signalsOf(reader.In(t.Tx), card.Action, card.Orders)
	}
	return card, nil
}

func (t *txn) card(by store.Name, id store.ActionID) (card Card, err error) {
	a, err := t.action(id)
	if err != nil {
		return card, err
	}
	setup, _ := store.Settings.Get(t.Tx, store.SetupKey)
	card = Card{Listed: list(t.Tx, a), DataAsOf: setup.DataAsOf}
	for _, dated := range remarks(t.Tx, a) {
		card.Notes = append(card.Notes, dated.Remark)
	}
	card.Wording, card.External = t.wording(), t.policy.External
	card.Session = session(t.Tx, a)
	self := a.ID
	if a.Status == store.Applied {
		self = ""
	}
	c := facts.Read(t.Tx, a.Customer, a.Invoice, self)
	if c.Known {
		card.Orders = t.invoices(a.Customer)
		card.Account = new(t.account(c, card.Orders))
		card.Account.Details.Name = card.Name
	}
	if c.InvoiceKnown() {
		card.Bill = new(t.invoiceOf(c.Balance))
	}
	if card.Barred = t.become(by, staff("decide it")); a.Status == store.Held {
		t.preview(&card, c)
	} else {
		card.Barred = alreadyDecided(a)
	}
	return card, nil
}

// preview shows a held card's findings as they are now, since shifts, orders and the policy change while it waits.
func (t *txn) preview(card *Card, c facts.Case) {
	ruling, err := t.recheck(card.Action, c, card.Terms, false)
	blocks := slices.DeleteFunc(slices.Clone(ruling.Findings), func(f store.Finding) bool { return f.Effect != store.Blocked })
	if err == nil {
		card.Findings = books.Merge(standing(card.Action, ruling), ruling.Findings)
	}
	approved := card.AwaitingReturn && card.Votes != nil // so anyone may say that the goods are back
	card.NeedsSecond = t.needsSecond(card.Action, card.Terms) && (!approved || t.countVotes(card.Action, card.Terms) < 2)
	switch {
	case card.Barred != nil:
	case err != nil:
		card.Barred = err
	case len(blocks) > 0:
		card.Barred = errors.New("blocked for now: " + causes(blocks))
	case !approved:
		card.Barred = cmp.Or(t.mayApprove(card.Action, card.Terms), t.withinDoubt(ruling.Facts, card.Terms))
	case !t.leadVoted(card.Action):
		card.Barred = t.withinDoubt(ruling.Facts, card.Terms)
	}
}

// standing is an action's findings without those about a state of affairs that has passed.
func standing(a store.Action, today store.Ruling) []store.Finding {
	passed := lifted(a, today)
	return slices.DeleteFunc(slices.Clone(a.Findings), func(f store.Finding) bool { return slices.Contains(passed, f.Rule) })
}

func remarks(tx *store.Tx, a store.Action) (remarks []DatedRemark) {
	notable := []store.Event{
		store.EventApproved, store.EventVoted, store.EventRejected, store.EventEscalated, store.EventReopened,
		store.EventVoided, store.EventNoted, store.EventRechecked, store.EventAsked, store.EventAnswered,
		store.EventClaimed, store.EventReleased, store.EventAwaiting, store.EventPayoutRetried,
	}
	story := store.Stories.Of(a.ID).Backward().List(tx, pageSize)
	for _, n := range slices.Backward(story) {
		if record, _ := trail.Read(tx, n); record.Text != "" && slices.Contains(notable, record.Type) {
			text := trail.Note(tx, a.Customer, record.Text)
			remarks = append(remarks, DatedRemark{Remark{record.Type, record.Actor, text}, a.ID, record.At})
		}
	}
	return remarks
}

type (
	// Signal is a fact from the store that a careful reviewer would look up before deciding. It is no finding: it holds
	// and blocks nothing, and isn't on the trail.
	Signal = signals.Signal
	// Topic is what a signal is about.
	Topic = signals.Topic
)

// The topics that a screen treats apart from the rest.
const (
	TopicEarlier = signals.TopicEarlier
	TopicProduct = signals.TopicProduct
	TopicSimilar = signals.TopicSimilar
)

// Warnings lists the signals that warn, each in a word or two.
func Warnings(signals []Signal) (warnings []string) {
	for _, signal := range signals {
		if signal.Warning != "" && !slices.Contains(warnings, signal.Warning) {
			warnings = append(warnings, signal.Warning)
		}
	}
	return warnings
}

// Warnings returns the [Warnings] of each of these actions, which is quicker than reading their cards.
func (g *Gate) Warnings(actions []store.Action) (warnings map[store.ActionID][]string, err error) {
	err = g.read(func(t *txn) error {
		first := g.precedents.Reader(t.Tx, t.now)
		warnings = prefetched(t, 3, func(t *txn) map[store.ActionID][]string {
			warnings, reader := map[store.ActionID][]string{}, first.In(t.Tx)
			for _, a := range actions {
				warnings[a.ID] = Warnings(signalsOf(reader, a, t.invoices(a.Customer)))
			}
			return warnings
		})
		return nil
	})
	return warnings, err
}

func signalsOf(reader *signals.Reader, a store.Action, invoices []Invoice) []Signal {
	orders := make([]signals.Order, len(invoices))
	for i, invoice := range invoices {
		orders[i] = signals.Order{Invoice: invoice.Invoice, Outside: invoice.Outside, ChargedBack: invoice.ChargedBack}
	}
	return reader.Of(a, orders)
}
