package drill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

// Card is a case as the gate made it, with all that a trainee may look at. It keeps its answer to itself.
type Card struct {
	Case, Skill string
	Role        store.Role
	// Hold is the gate's own card, and Face that card as the desk lays it out.
	Hold guard.Card
	Face view.Card
	// File is what the shop knows to be true beyond the card, and for a lead whether the trail verifies.
	File []view.Row
	Now  time.Time
	// Payments are the customer's charges, refunds, disputes and other requests, the newest first.
	Payments []Entry
	Invoices []guard.Invoice
	Handbook []view.Row

	setting setting
	right   Right
}

// Charge is the What of money that the customer paid.
const Charge = "charge"

// Entry is a row of a customer's payments.
type Entry struct {
	Days    int             `json:"days_ago"`
	What    string          `json:"what"`
	Invoice store.InvoiceID `json:"invoice,omitempty"`
	store.Money
	State string `json:"state"`
}

// Unfit is the error for a case that can't be practised as it is written, or under the policy in use.
type Unfit struct{ Case, Why string }

func (u Unfit) Error() string { return fmt.Sprintf("case %q is left out: %s", u.Case, u.Why) }

// Choices are the decisions that the card's role has, whichever of them is right.
func (c Card) Choices() []Decision {
	if c.Hold.Status == store.Blocked {
		return []Decision{Override, Exception, Reject, Halt}
	}
	choices := []Decision{Approve, Reject, Escalate, Ask}
	if c.returnable() && c.Hold.Bill.Shipped() {
		choices = slices.Insert(choices, 1, OnReturn)
	}
	if c.Role == store.RoleLead {
		choices = append(choices, Halt)
	}
	return choices
}

// Editable says whether part of the card can be approved.
func (c Card) Editable() bool { return worth(c.Hold) > 0 && !c.Hold.Is(store.Cancellation) }

// returnable says whether the card asks for something that could wait for goods to come back.
func (c Card) returnable() bool {
	return c.Hold.Bill != nil && (c.Hold.Kind == store.Refund || c.Hold.Is(store.Replacement))
}

// worth is the money that a hold asks for, or for a replacement the price of the goods.
func worth(hold guard.Card) (total store.Cents) {
	if !hold.Is(store.Replacement) {
		return hold.Amount
	}
	for _, portion := range view.Portions(hold) {
		total += portion.Cost()
	}
	return total
}

func (s setting) deal(ctx context.Context, houseRules []string) (card Card, err error) {
	card = Card{Case: s.ID, Skill: s.Skill, Role: s.role, Now: s.now, setting: s}
	err = s.play(ctx, func(st *stage) (err error) {
		if card.Hold, err = st.gate.Card(you, st.action.ID); err != nil {
			return err
		}
		if why := s.misfit(card.Hold); why != "" {
			return Unfit{s.ID, why}
		}
		if card.right, err = st.right(ctx, card.Hold); err != nil {
			return err
		}
		card.Face = view.CardOf(card.Hold, s.now)
		if card.File, err = st.file(ctx); err != nil {
			return err
		}

		if card.Invoices, card.Payments, err = st.payments(); err != nil {
			return err
		}
		card.Handbook, err = st.handbook(houseRules)
		return err
	})
	// The gate's own words, such as "escalate it", would give the answer away.
	card.Hold.Barred = nil
	return card, err
}

// misfit says how the gate's verdict differs from the one that the answer was written for, if it does.
func (s setting) misfit(hold guard.Card) string {
	key := s.Answer
	fired := func(rule store.RuleID) bool {
		return slices.ContainsFunc(hold.Findings, func(f store.Finding) bool { return f.Rule == rule })
	}
	lifts := key.Decision == Override || key.Decision == Exception
	expectsBlock := s.Role == store.RoleLead && (lifts || key.Decision == Reject && len(key.Flags) > 0)
	switch {
	case hold.Status == store.Applied:
		return "it is applied before the trainee sees it: " + view.Outcome(hold.Action)
	case hold.Status == store.Blocked && !expectsBlock:
		return "the gate blocks it, so no card is held: " + view.Outcome(hold.Action)
	case hold.Status == store.Held && lifts:
		return "the gate doesn't block it, so there is no block to lift"
	}
	if i := slices.IndexFunc(key.Flags, func(rule store.RuleID) bool { return !fired(rule) }); i >= 0 {
		return fmt.Sprintf("its answer rests on the rule %s, which doesn't fire", key.Flags[i])
	}
	if i := slices.IndexFunc(key.NoFlags, fired); i >= 0 {
		return fmt.Sprintf("its answer rests on the rule %s not firing, and it fires", key.NoFlags[i])
	}
	return ""
}

// Whole is the card with what is on file. That comes first among its facts, which a small window cuts from the end.
func (c Card) Whole() view.Card {
	face := c.Face
	first := slices.IndexFunc(face.Rows, func(row view.Row) bool { return row.Part == view.Fact })
	face.Rows = slices.Insert(slices.Clone(face.Rows), max(first, 0), c.File...)
	return face
}

func (st *stage) file(ctx context.Context) (rows []view.Row, err error) {
	file := slices.Clone(st.OnFile)
	if st.token != "" {
		file = append(file, fmt.Sprintf("An override from %s, a lead: %s", colleague, st.Override))
	}
	if st.ticket != "" {
		file = append(file, fmt.Sprintf("%s from %s, a lead: %s", st.ticket, colleague, st.Exception))
	}
	if len(file) == 0 {
		file = []string{"nothing"}
	}
	label := "On file"
	for _, text := range file {
		rows, label = append(rows, view.Row{Label: label, Text: view.Line(st.prices.fill(text))}), ""
	}
	if st.role != store.RoleLead && !st.BrokenTrail {
		return rows, nil
	}
	verdict, err := st.gate.Verify(ctx, guard.Verification{})
	trail := view.Row{Label: "Trail", Tone: view.Faint, Text: "verified, " + view.Count(verdict.Records, "record")}
	if verdict.Fault != "" {
		trail.Tone, trail.Text = view.Blocked, view.Line("fails to verify: "+verdict.Fault)
	}
	return append(rows, trail), err
}

func (st *stage) payments() (invoices []guard.Invoice, entries []Entry, err error) {
	add := func(at time.Time, what string, invoice store.InvoiceID, amount store.Cents, state string) {
		days := int(st.now.Sub(at) / (24 * time.Hour))
		entries = append(entries, Entry{days, what, invoice, store.Money{Amount: amount, Currency: st.currency()}, view.Line(state)})
	}
	for _, action := range slices.Backward(st.earlier) {
		add(action.ProposedAt, view.Line(string(action.Kind)), action.Invoice, action.Amount, fmt.Sprintf("%s, %s", action.ID, view.Status(action)))
	}
	for _, payment := range st.Payments {
		add(st.daysAgo(payment.Days), Charge, "", st.prices.of(payment.Amount), payment.State)
	}
	if st.Customer.Unknown {
		return nil, entries, nil
	}
	reader, err := st.gate.Lookup(customer)
	if err != nil {
		return nil, nil, err
	}
	requests, err := reader.Requests()
	if err != nil {
		return nil, nil, err
	}
	for _, refund := range requests.Earlier {
		add(refund.At, "refund", refund.Invoice, refund.Amount, "paid back")
	}
	invoices, err = reader.Invoices()
	for _, invoice := range invoices {
		state := "settled"
		switch {
		case slices.Contains(st.Disputes, Text(invoice.ID)):
			state = "settled, and disputed with the bank"
		case invoice.ChargedBack > 0:
			state = fmt.Sprintf("settled, and the bank took %s back", invoice.Currency.Format(invoice.ChargedBack))
		case invoice.Captured < invoice.Total:
			state = fmt.Sprintf("%s of it collected", invoice.Currency.Format(invoice.Captured))
		}
		add(invoice.Date, Charge, invoice.ID, invoice.Total, state)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Days, b.Days) })
	return invoices, entries, err
}
