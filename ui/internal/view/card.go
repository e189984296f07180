package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
)

// Card is an action laid out to be decided in five seconds. It leads with what is asked, what the customer said and what
// is unusual, and leaves out what is true of every card.
type Card struct {
	Title string
	// Standing is when it is due, or what became of it.
	Standing string
	Tone     Tone
	// Rows are its face, and Details are a key away.
	Rows, Details []Row
}

// CardOf lays out a card. Everything on it is read from the store, except quotations and the rows marked unverified.
func CardOf(c guard.Card, now time.Time) Card {
	card := Card{
		Title: Line(fmt.Sprintf("%s  %s", c.ID, headline(c))), Standing: Standing(c.Action, now), Tone: StatusTone(c.Status),
		Details: cardDetails(c),
	}
	switch {
	case c.Status != store.Held:
	case c.AwaitingReturn:
		card.Standing, card.Tone = "awaiting return", Plain
	case !Paused(c.Action) && now.After(c.DueAt):
		card.Tone = Blocked
	default:
		card.Tone = Faint
	}
	var r rows
	r.quote(c)
	r.alerts(c)
	r.wanted(c)
	r.progress(c, now)
	r.remarks(c)
	r.items(c)
	r.orderOf(c, now)
	r.customer(c)
	r.background(c, now)
	card.Rows = r
	return card
}

func headline(c guard.Card) string {
	order, method := c.Invoice, ""
	if c.Bill != nil {
		order, method = c.Bill.Name(), labelled(" to", c.Bill.PaymentMethod)
	}
	switch {
	case c.Is(store.Cancellation) && c.Amount > 0:
		return fmt.Sprintf("Cancel %s, refund %s%s", order, c.Money(), method)
	case c.Is(store.Cancellation):
		return fmt.Sprintf("Cancel %s, with nothing to refund", order)
	case c.Is(store.AddressChange):
		return fmt.Sprintf("Change the address of %s", order)
	case c.Is(store.Replacement):
		return fmt.Sprintf("Send a replacement for %s", order)
	case c.Kind == store.Refund:
		return "Refund " + c.Money().String() + method
	case c.Kind == store.Credit:
		return "Credit " + c.Money().String() + " to the account"
	case c.Kind == store.FeeWaiver:
		return "Waive a fee of " + c.Money().String()
	case c.Kind == store.PlanChange && c.Amount > 0:
		return fmt.Sprintf("Change plan to %s, with a %s credit", c.Plan, c.Money())
	case c.Kind == store.PlanChange:
		return "Change plan to " + string(c.Plan)
	}
	return Terms(c.Terms)
}

// quote gives the request in the words of whoever made it, and says who that was unless it was the customer.
func (r *rows) quote(c guard.Card) {
	said, reason := brief(c.Session.Said()), brief(c.Session.Reason)
	switch {
	case c.RaisedBy != "":
		r.put(Quote, "Raised", Plain, "%s", join([]string{"Raised by " + string(c.RaisedBy), reason}, ": "))
	case said != "" && c.TypedBy != "":
		r.put(Quote, "Said", Plain, "%s typed as the customer: “%s”", c.TypedBy, said)
	case said != "":
		r.put(Quote, "Said", Plain, "“%s”", said)
	case reason != "":
		r.put(Quote, "Said", Plain, "%s says (unverified): %s", c.Agent, reason)
	case c.Agent != guard.ChatAgent:
		r.put(Quote, "Said", Faint, "%s asked for it, and gave no reason", c.Agent)
	}
	// A "never mind, I found it" comes after the request, and so isn't in its evidence.
	for _, message := range slices.Backward(c.Conversation) {
		answers := slices.ContainsFunc(c.Notes, func(note guard.Remark) bool { return note.Text == message.Text })
		if c.Status == store.Held && message.Role == store.SpeakerCustomer && message.At.After(c.ProposedAt) && !answers {
			r.put(Quote, "Since", Faint, "and since: “%s”", brief(message.Text))
			break
		}
	}
}

// limitRules only compare an amount with a limit, so they fire on any amount in a currency that has none.
var limitRules = []store.RuleID{"over_ceiling", "high_value", "daily_budget"}

func (r *rows) alerts(c guard.Card) {
	unlimited := slices.ContainsFunc(c.Findings, func(f store.Finding) bool { return f.Rule == "no_limits" })
	for _, effect := range []store.Status{store.Blocked, store.Held} {
		label := map[store.Status]string{store.Blocked: "Blocked", store.Held: "Held"}[effect]
		for _, f := range c.Findings {
			echo := unlimited && f.Effect == store.Held && slices.Contains(limitRules, f.Rule)
			if f.Effect == effect && !guard.Usual(c.Terms, f) && !echo {
				r.put(Alert, label, StatusTone(effect), "%s", join([]string{f.Text, f.Softened, f.Doubt}, ": "))
			}
		}
	}
	if len(c.Session.Terms) > 0 {
		r.put(Alert, "Warning", Held, "the agent promised: %s", brief(join(c.Session.Terms, ", ")))
	}
	for _, signal := range c.Signals {
		if signal.Warning != "" {
			r.put(Alert, "Warning", Held, "%s", signal.Text)
		}
	}
}

// wanted is the part of a request that is free text.
func (r *rows) wanted(c guard.Card) {
	r.put(Progress, "Wants", Plain, "%s", brief(c.Session.Wanted))
	r.put(Progress, "Send to", Held, "%s", c.Session.Address)
	if c.Is(store.AddressChange) && c.Status == store.Held && c.Bill != nil {
		r.put(Progress, "Was", Plain, "%s", cmp.Or(c.Bill.Text.Address, "the order has no address on file"))
	}
}

// remarks keeps what passed between the desk and the customer apart from the notes, which only reviewers read.
func (r *rows) remarks(c guard.Card) {
	var notes rows
	for _, remark := range c.Notes {
		switch remark.Event {
		case store.EventAsked:
			r.put(Progress, "Question", Held, "“%s” (%s, to the customer)", remark.Text, remark.By)
		case store.EventAnswered:
			r.put(Progress, "Answer", Good, "“%s”", remark.Text)
		default:
			notes.put(Progress, "Note", Plain, "%s: %s (private)", remark.By, remark.Text)
		}
	}
	if Paused(c.Action) && !c.AwaitingReturn {
		r.put(Progress, "Answer", Faint, "none yet; the clock is paused")
	}
	*r = append(*r, notes...)
}

func (r *rows) progress(c guard.Card, now time.Time) {
	held := c.Status == store.Held
	if held && c.ClaimedBy != "" {
		r.put(Progress, "Claimed", Held, "by %s, for %s more", c.ClaimedBy, Span(c.ClaimedUntil.Sub(now)))
	}
	if held && len(c.EscalatedBy) > 0 {
		r.put(Progress, "Raised", Held, "escalated by %s", join(c.EscalatedBy, ", "))
	}
	switch {
	case held && c.AwaitingReturn && len(c.Votes) == 0:
		r.put(Progress, "Return", Held, "awaited; something has changed since it was approved, so receiving it approves it afresh")
	case held && c.AwaitingReturn:
		r.put(Progress, "Return", Good, "approved by %s; carried out when the return is received", join(c.Votes, " and "))
	case held && len(c.Votes) > 0:
		r.put(Progress, "Votes", Held, "approved by %s; needs a second, different approver", join(c.Votes, ", "))
	case held && c.NeedsSecond:
		r.put(Progress, "Votes", Held, "none yet; needs two different approvers")
	case c.Status == store.Applied || c.Status == store.Rejected:
		by, verb := cmp.Or(join(c.Votes, " and "), "the gate"), "approved"
		if c.Status == store.Rejected {
			by, verb = string(c.DecidedBy), Status(c.Action)
		}
		r.put(Progress, "Decided", StatusTone(c.Status), "%s", join([]string{verb + " by " + by, Time(c.DecidedAt), Words(c.Reason)}, ", "))
	}
	if c.Edited() && c.Amount != c.Asked.Amount {
		r.put(Progress, "Edited", Plain, "lowered from %s", c.Asked.Money())
	} else if c.Edited() {
		r.put(Progress, "Edited", Plain, "fewer items than were asked for")
	}
	if c.Payout.State != "" {
		state, tone := PayoutState(c.Payout)
		attempts := ""
		if c.Payout.Attempts > 0 {
			attempts = Count(c.Payout.Attempts, "attempt")
		}
		r.put(Progress, "Payout", tone, "%s", dotted(state, attempts, c.PayoutResult))
	}
	if c.Reopens != "" {
		r.put(Progress, "Reopens", Plain, "the unpaid part of %s", c.Reopens)
	}
	if c.ReopenedAs != "" {
		r.put(Progress, "Reopened", Plain, "the unpaid part is now %s", c.ReopenedAs)
	}
}

// PayoutState says how far a payout has got.
func PayoutState(p store.Payout) (string, Tone) {
	switch {
	case p.State == store.PayoutSettled:
		return "settled", Good
	case p.State == store.PayoutVoided:
		return "voided", Plain
	case p.Stopped:
		return "stopped for a lead", Blocked
	case p.Pending:
		return "sent, and not yet finished", Plain
	case p.State == store.PayoutFailed && p.Reversed:
		return "failed after it was settled", Blocked
	case p.State == store.PayoutFailed:
		return "failed", Blocked
	case p.State == store.PayoutUnknown:
		return "sent, with its outcome unknown", Held
	}
	return string(p.State), Plain
}

func (r *rows) customer(c guard.Card) {
	if c.Account == nil {
		r.add("Customer", Held, "%s", dotted("(unverified) "+c.Name, "not in the store", "id "+string(c.Customer)))
		return
	}
	account := *c.Account
	if c.Bill != nil && c.Bill.Fulfilment != "" { // where the parcel goes says more
		account.Details.Country = ""
	}
	*r = append(*r, Customer(account))
	if !c.Draws() {
		r.add("Account", Plain, "%s", dotted(labelled("plan", c.Account.CurrentPlan.Name), labelled("credit", c.Account.Credit.String())))
	}
}

// Customer sums up who a customer is.
func Customer(a guard.Account) Row {
	row, since, disputes := Row{Label: "Customer"}, "", ""
	if !a.Since.IsZero() {
		since = "since " + a.Since.Format("Jan 2006")
	}
	if len(a.Disputes) > 0 {
		row.Tone, disputes = Held, Count(len(a.Disputes), "open dispute")
	}
	who := join([]string{a.Details.Name, a.Details.Country}, ", ")
	row.Text = Line(dotted(who, since, Count(a.Invoices, "order")+", "+Spent(a), disputes))
	return row
}

// Spent is all that a customer has paid.
func Spent(a guard.Account) string {
	var sums store.Sums
	for _, spend := range a.Spent {
		sums.Add(spend.Amount, spend.Currency)
	}
	return cmp.Or(sums.String(), "nothing")
}

// background is what was looked up and is no cause for a warning.
func (r *rows) background(c guard.Card, now time.Time) {
	labels := map[guard.Topic]string{guard.TopicEarlier: "History", guard.TopicProduct: "Product", guard.TopicSimilar: "Team"}
	for _, signal := range c.Signals {
		if signal.Warning == "" {
			r.add(labels[signal.Topic], Plain, "%s", signal.Text)
		}
	}
	r.add("Ticket", Plain, "%s", brief(strings.TrimSpace(c.Session.Ticket)))
	if !c.DataAsOf.IsZero() {
		r.add("Data", Faint, "imported from a file saved %s ago", Span(now.Sub(c.DataAsOf)))
	}
}
