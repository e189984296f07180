package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
)

// Card is an action laid out to be decided in five seconds: its facts have fixed places, and failed checks come first.
type Card struct {
	Title string
	// Standing is when it is due, or what became of it.
	Standing string
	Tone     Tone
	Rows     []Row
}

// CardOf lays out a card. Everything on it is read from the store, except the rows marked unverified.
func CardOf(c guard.Card, now time.Time) Card {
	card := Card{Title: Line(fmt.Sprintf("%s  %s", c.ID, headline(c))), Standing: Standing(c.Action, now), Tone: StatusTone(c.Status)}
	if c.Status == store.Held && !Paused(c.Action) && now.After(c.DueAt) {
		card.Tone = Blocked
	}
	var r rows
	r.findings(c.Findings)
	r.claim(c.Action, now)
	r.progress(c)
	r.who(c)
	r.invoice(c, now)
	if !c.DataAsOf.IsZero() {
		r.add("Data", Faint, "imported from a file saved %s ago", Span(now.Sub(c.DataAsOf)))
	}
	r.said(c.Session)
	r.remarks(c)
	r.proposer(c.Session, c.Agent)
	card.Rows = r
	return card
}

func headline(c guard.Card) string {
	switch c.Kind {
	case store.Refund:
		return "REFUND " + c.Money().String() + " to the original card"
	case store.Credit:
		return "CREDIT " + c.Money().String() + " to the account"
	case store.FeeWaiver:
		return "WAIVE a fee of " + c.Money().String()
	case store.PlanChange:
		if c.Amount > 0 {
			return fmt.Sprintf("CHANGE PLAN to %s, with a %s credit", c.Plan, c.Money())
		}
		return "CHANGE PLAN to " + string(c.Plan)
	}
	return strings.ToUpper(Terms(c.Terms))
}

func (r *rows) findings(findings []store.Finding) {
	for _, effect := range []store.Status{store.Blocked, store.Held} {
		label := map[store.Status]string{store.Blocked: "Blocked", store.Held: "Held"}[effect]
		for _, f := range findings {
			if f.Effect == effect {
				r.add(label, StatusTone(effect), "%s", Finding(f))
				label = ""
			}
		}
	}
}

func (r *rows) claim(a store.Action, now time.Time) {
	if a.Status == store.Held && a.ClaimedBy != "" {
		r.add("Claimed", Held, "by %s, for %s more", a.ClaimedBy, Span(a.ClaimedUntil.Sub(now)))
	}
}

// remarks keeps what passed between the desk and the customer apart from the notes, which only reviewers read.
func (r *rows) remarks(c guard.Card) {
	var notes rows
	for _, remark := range c.Notes {
		switch remark.Event {
		case store.EventAsked:
			r.add("Question", Held, "“%s” (%s, to the customer)", remark.Text, remark.By)
		case store.EventAnswered:
			r.add("Answer", Good, "“%s”", remark.Text)
		default:
			notes.add("Note", Plain, "%s: %s (private)", remark.By, remark.Text)
		}
	}
	if Paused(c.Action) {
		r.add("Answer", Faint, "none yet; the clock is paused")
	}
	*r = append(*r, notes...)
}

func (r *rows) progress(c guard.Card) {
	if c.Status == store.Held && len(c.EscalatedBy) > 0 {
		r.add("Raised", Held, "escalated by %s", join(c.EscalatedBy, ", "))
	}
	switch {
	case c.Status == store.Held && len(c.Votes) > 0:
		r.add("Votes", Held, "approved by %s; needs a second, different approver", join(c.Votes, ", "))
	case c.Status == store.Held && c.NeedsSecond:
		r.add("Votes", Held, "none yet; needs two different approvers")
	case c.Status == store.Applied || c.Status == store.Rejected:
		by := cmp.Or(join(c.Votes, " and "), "the gate")
		if c.Status == store.Rejected {
			by = string(c.DecidedBy)
		}
		r.add("Decided", StatusTone(c.Status), "%s", join([]string{
			Status(c.Action) + " by " + by, Time(c.DecidedAt), strings.ReplaceAll(string(c.Reason), "_", " "),
		}, ", "))
	}
	if c.Edited() {
		r.add("Edited", Plain, "lowered from %s", c.Asked.Money())
	}
	if c.Payout.State != "" {
		r.add("Payout", Plain, "%s", join([]string{string(c.Payout.State), Count(c.Payout.Attempts, "attempt"), c.PayoutResult}, ", "))
	}
	if c.Reopens != "" {
		r.add("Reopens", Plain, "the unpaid part of %s", c.Reopens)
	}
	if c.ReopenedAs != "" {
		r.add("Reopened", Plain, "the unpaid part is now %s", c.ReopenedAs)
	}
}

func (r *rows) who(c guard.Card) {
	a := c.Account
	if a == nil {
		r.add("Who", Held, "id %s, not in the store; (unverified) %s", c.Customer, c.Name)
		return
	}
	since := ""
	if !a.Since.IsZero() {
		since = "since " + a.Since.Format("Jan 2006")
	}
	r.add("Who", Plain, "%s", join([]string{a.Details.Name, a.Details.Country, since, "spent " + Spent(*a)}, ", "))
	r.add("History", Plain, "%s in 30 days, %s", Count(a.Refunds30Days, "refund"), Count(len(a.Disputes), "open dispute"))
	if !c.Kind.OnInvoice() {
		r.add("Account", Plain, "plan %s, credit %s", cmp.Or(a.CurrentPlan.Name, "none"), cmp.Or(a.Credit.String(), "none"))
	}
}

// Spent is all that a customer has paid.
func Spent(a guard.Account) string {
	var sums store.Sums
	for _, spend := range a.Spent {
		sums.Add(spend.Amount, spend.Currency)
	}
	return cmp.Or(sums.String(), "nothing")
}

func (r *rows) invoice(c guard.Card, now time.Time) {
	bill := c.Bill
	if bill == nil {
		if c.Invoice != "" {
			r.add("Invoice", Held, "%s, not among this customer's", c.Invoice)
		}
		return
	}
	part := "an amount, not lines"
	if bill.Unpriced {
		part = "an amount, since its lines have no prices"
	} else if len(c.Lines) > 0 {
		part = fmt.Sprintf("%d of %s", len(c.Lines), Count(len(bill.Lines), "line"))
	}
	if len(c.Lines) > 0 && len(c.Lines) < len(bill.Lines) {
		var titles []string
		for _, line := range Lines(c) {
			titles = append(titles, line.Title)
		}
		if len(titles) > 3 {
			titles = append(titles[:3], "…")
		}
		part += ": " + join(titles, ", ")
	}
	r.add("Invoice", Plain, "%s, %s old, %s", bill.ID, Count(max(int(now.Sub(bill.Date).Hours()/24), 0), "day"), part)
	plain := bill.Currency.Plain
	r.add("Money", Plain, "paid %s · refunded %s · other holds %s · left %s",
		plain(bill.Total), plain(bill.Refunded), plain(bill.Held), plain(bill.Left))
}

// Lines are the invoice's lines that an action is for, which an edit can choose from.
func Lines(c guard.Card) []store.Line {
	if c.Bill == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Bill.Lines), func(l store.Line) bool { return !slices.Contains(c.Lines, l.ID) })
}

// brief keeps a long text from pushing the facts off a card. The transcript has all of it.
func brief(text string) string {
	const most = 240
	if runes := []rune(Line(text)); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

func (r *rows) said(e store.Evidence) {
	if said := e.Said(); said != "" {
		r.add("Said", Plain, "“%s”", brief(said))
	}
}

func (r *rows) proposer(e store.Evidence, agent store.Name) {
	promised := "promised nothing"
	if len(e.Terms) > 0 {
		promised = "promised: " + brief(join(e.Terms, ", "))
	}
	if agent == guard.ChatAgent {
		agent = ""
	}
	r.add("Agent", Faint, "(unverified) %s", join([]string{string(agent), brief(e.Reason), brief(e.Reasoning), promised}, "; "))
	var reads []string
	for _, call := range e.Reads[max(len(e.Reads)-3, 0):] {
		reads = append(reads, Call(call))
	}
	r.add("Read", Faint, "%s", join(reads, "; "))
	r.add("Ticket", Faint, "%s", brief(e.Ticket))
	r.add("Refers", Faint, "%s", brief(join(e.References, ", ")))
	if len(e.Details) > 0 {
		r.add("Evidence", Faint, "(unverified) %s", brief(join(details(e), ", ")))
	}
	for _, answer := range e.Answers {
		r.add("Model", Faint, "%s", Answer(answer))
	}
}

func details(e store.Evidence) (pairs []string) {
	for _, key := range slices.Sorted(maps.Keys(e.Details)) {
		pairs = append(pairs, key+"="+e.Details[key])
	}
	return pairs
}

// Answer says what a model made of a rule's question.
func Answer(a store.Answer) string {
	switch {
	case a.Yes == nil:
		return Line(fmt.Sprintf("no answer for %s: %s", a.Rule, a.Failure))
	case *a.Yes:
		return Line(fmt.Sprintf("(unverified) %s said yes: %s", a.Model, a.Question))
	}
	return Line(fmt.Sprintf("(unverified) %s said no: %s", a.Model, a.Question))
}

// Transcript is all that came with a proposal, in full.
func Transcript(e store.Evidence) []Row {
	var r rows
	for _, line := range e.Transcript {
		switch line.Role {
		case store.SpeakerCustomer:
			r.add("Customer", Plain, "%s", line.Text)
		case store.SpeakerAgent:
			r.add("Agent", Faint, "%s", line.Text)
		case store.SpeakerPerson:
			r.add("Reviewer", Held, "%s", line.Text)
		case store.SpeakerNotice:
			r.add("Notice", Good, "%s", line.Text)
		case store.SpeakerDraft:
			r.add("Draft", Held, "(the model's own words, unchecked) %s", line.Text)
		default:
			r.add("Other", Faint, "%s: %s", line.Role, line.Text)
		}
	}
	for _, call := range e.Reads {
		r.add("Read", Faint, "%s", Call(call))
	}
	for _, part := range [][2]string{
		{"Reason", e.Reason}, {"Thinking", e.Reasoning}, {"Ticket", e.Ticket}, {"Promised", join(e.Terms, ", ")},
		{"Refers", join(e.References, ", ")}, {"Sent", e.SubmittedAt},
	} {
		if part[1] != "" {
			r.add(part[0], Faint, "(unverified) %s", part[1])
		}
	}
	for _, pair := range details(e) {
		r.add("Evidence", Faint, "(unverified) %s", pair)
	}
	return r
}
