package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
)

// Event is a trail record's outcome in a word or two, such as held, edited or rejected.
func Event(e guard.Entry) (string, Tone) {
	switch {
	case e.Type == "":
		return "unreadable", Blocked
	case e.Type == store.EventProposed && e.Ruling != nil:
		return string(e.Ruling.Verdict), StatusTone(e.Ruling.Verdict)
	case e.Type == store.EventApproved && e.Terms != nil && lowered(*e.Terms, e.Subject):
		return "edited", Good
	}
	tones := map[store.Event]Tone{
		store.EventApproved: Good, store.EventSettled: Good, store.EventAnswered: Good, store.EventHandoffAnswered: Good,
		store.EventSuspended: Held, store.EventRestored: Held, store.EventVoted: Held, store.EventEscalated: Held,
		store.EventRechecked: Held, store.EventReopened: Held,
		store.EventHandedOff: Held, store.EventPayoutUnknown: Held, store.EventAsked: Held,
		store.EventRejected: Blocked, store.EventVoided: Blocked, store.EventPayoutFailed: Blocked,
		store.EventTurnAborted: Blocked, store.EventReplyWithheld: Blocked, store.EventPayoutStopped: Blocked,
		store.EventAwaiting: Good, store.EventPayoutRetried: Held, store.EventConfirmed: Held,
	}
	return Line(strings.ReplaceAll(string(e.Type), "_", " ")), cmp.Or(tones[e.Type], Faint)
}

func lowered(terms, asked store.Terms) bool { return store.Action{Terms: terms, Asked: asked}.Edited() }

// taken lists the lines of some terms, each with its units if it has several: a (2 units), b.
func taken(t store.Terms) string {
	lines := make([]string, len(t.Lines))
	for i, id := range t.Lines {
		if lines[i] = string(id); t.Units[id] > 0 {
			lines[i] += " (" + Count(t.Units[id], "unit") + ")"
		}
	}
	return join(lines, ", ")
}

// Summary says on one line what a record is about.
func Summary(e guard.Entry) string {
	who := cmp.Or(e.Name, string(e.Customer))
	if e.Action == "" {
		return Line(join([]string{subject(e), who}, " for "))
	}
	terms := e.Subject
	if e.Terms != nil {
		terms = *e.Terms
	}
	return Line(fmt.Sprintf("%s %s for %s", e.Action, Terms(terms), who))
}

func subject(e guard.Entry) string {
	switch {
	case e.Creation != nil && e.Creation.Demo:
		return "a DEMO store"
	case e.Creation != nil:
		return "a new store"
	case e.Import != nil:
		brought := []string{Count(e.Import.Customers, "customer"), Count(e.Import.Invoices, "invoice")}
		if e.Import.Tracks > 0 {
			brought = append(brought, Count(e.Import.Tracks, "track"))
		}
		if e.Import.Products > 0 {
			brought = append(brought, Count(e.Import.Products, "product"))
		}
		return join(brought, ", ")
	case e.Page != "":
		return "the " + string(e.Page) + " page"
	case e.Confirmation != nil:
		return "what is left on order " + string(e.Confirmation.Invoice)
	case e.Converted != "":
		return "amounts in " + e.Converted.Code()
	case e.Upgrade != nil:
		return "to this release's format"
	case e.Policy != "":
		return "policy " + Hash(e.Policy)
	case e.Context != nil:
		var changes []string
		for _, key := range slices.Sorted(maps.Keys(e.Context.Set)) {
			changes = append(changes, key+"="+e.Context.Set[key])
		}
		for _, key := range e.Context.Unset {
			changes = append(changes, key+" unset")
		}
		return join([]string{join(changes, ", "), string(e.Context.Agent)}, " for the agent ")
	case e.Reviewer != nil:
		return fmt.Sprintf("%s, %s", e.Reviewer.Name, e.Reviewer.Role)
	case e.Dispute != nil:
		return join([]string{string(e.Dispute.ID), string(e.Dispute.Invoice)}, " on invoice ")
	case e.Grant != nil:
		return fmt.Sprintf("%s %s", e.Grant.Kind, e.Grant.ID)
	case e.Token != nil:
		return join([]string{"token " + string(e.Token.ID), string(e.Token.Agent)}, " for the agent ")
	case e.Restore != nil && e.Restore.Skipped > 0:
		return "a backup, giving up " + Count(e.Restore.Lost, "known record")
	case e.Restore != nil:
		return "a backup"
	case e.Type == store.EventErased:
		return "the personal text of customer " + string(e.Customer)
	case e.Handoff != nil:
		return fmt.Sprintf("%s, %s urgency", e.Handoff.ID, e.Handoff.Urgency)
	}
	return strings.ReplaceAll(join(e.Causes, ", "), "_", " ")
}

// Hash is enough of a policy's hash to tell it from the others.
func Hash(hash store.PolicyHash) string { return Line(string(hash[:min(len(hash), 8)])) }

// Record is a trail record in words.
func Record(e guard.Entry) []Row {
	var r rows
	event, tone := Event(e)
	r.add("What", tone, "%s: %s", event, Summary(e))
	r.add("When", Plain, "%s", e.At.Local().Format("2006-01-02 15:04:05 MST"))
	r.add("By", Plain, "%s (%s)", e.Actor, e.Role)
	if e.Terms != nil && e.Terms.Invoice != "" {
		r.add("Invoice", Plain, "%s", join([]string{string(e.Terms.Invoice), taken(*e.Terms)}, ", lines "))
	}
	if e.Origin != nil && e.Origin.TypedBy != "" {
		r.add("Typed by", Held, "%s, as the customer", e.Origin.TypedBy)
	}
	if e.Origin != nil && e.Origin.RaisedBy != "" {
		r.add("Raised", Plain, "by %s, in their own name", e.Origin.RaisedBy)
	}
	if e.Terms != nil && e.Terms.Amount != e.Subject.Amount {
		r.add("Edited", Plain, "lowered from %s", e.Subject.Money())
	}
	r.add("Reason", Plain, "%s", strings.ReplaceAll(string(e.Reason), "_", " "))
	if e.Action != "" {
		r.add("Cause", Plain, "%s", join(e.Causes, "; "))
	}
	switch e.Type {
	case store.EventClaimed:
		r.add("Lapses", Plain, "%s", Time(e.Until))
	case store.EventAsked:
		r.add("Expires", Plain, "%s, if there is no answer", Time(e.Until))
	}
	if e.Ruling != nil {
		r.ruling(*e.Ruling)
	}
	if e.Import != nil {
		r.add("Totals", Plain, "invoiced %s, refunded %s", cmp.Or(e.Import.Invoiced.String(), "nothing"),
			cmp.Or(e.Import.Refunded.String(), "nothing"))
	}
	switch {
	case e.Session != nil:
		r.said(*e.Session)
		r.proposer(*e.Session, e.Origin.Agent)
	case e.Text != "" && e.Note == "" && e.Erased:
		r.add("Text", Faint, "erased")
	case e.Text != "" && e.Note == "":
		r.add("Text", Blocked, "missing or changed")
	case e.Type == store.EventReplyWithheld:
		r.add("Withheld", Faint, "(unverified) %s", e.Note)
	case e.Type == store.EventAsked:
		r.add("Question", Held, "“%s” (to the customer)", e.Note)
	case e.Type == store.EventAnswered:
		r.add("Answer", Good, "“%s”", e.Note)
	case e.Type == store.EventHandoffAnswered:
		r.add("Reply", Good, "“%s” (to the customer)", e.Note)
	case e.Type != store.EventPolicyApplied && e.Type != store.EventPageApplied:
		r.add("Note", Plain, "%s", e.Note)
	}
	return r
}

func (r *rows) ruling(ruling store.Ruling) {
	for _, f := range ruling.Findings {
		r.add("Rule", StatusTone(f.Effect), "%s: %s", f.Rule, join([]string{f.Text, f.Softened, f.Doubt}, ": "))
		r.add("", Faint, "%s", Figures(f))
	}
	if len(ruling.Findings) == 0 {
		r.add("Rule", Good, "none fired")
	}
	facts := ruling.Facts
	r.add("Facts", Plain, "%s in 30 days, %s, blast radius %d", Count(facts.Refunds30Days, "refund"),
		Count(facts.OpenDisputes, "open dispute"), facts.BlastRadius)
	r.add("Policy", Faint, "%s", Hash(ruling.Policy))
}

// Figures are the values that made a rule fire.
func Figures(f store.Finding) string {
	var figures []string
	for _, figure := range f.Figures {
		figures = append(figures, figure.Name+" = "+figure.Value)
	}
	return Line(join(figures, "; "))
}
