package view

import (
	"fmt"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
)

// Terms says what an action does in a few words: refund $25.86.
func Terms(t store.Terms) string {
	kind := strings.ReplaceAll(string(t.Kind), "_", " ")
	switch {
	case t.Kind == store.PlanChange && t.Amount > 0:
		return Line(fmt.Sprintf("plan %s + %s", t.Plan, t.Money()))
	case t.Kind == store.PlanChange:
		return Line("plan " + string(t.Plan))
	case t.Is(store.Cancellation) && t.Amount > 0:
		return "cancel, refund " + t.Money().String()
	case t.Amount > 0 || t.Kind.Known():
		return Line(kind + " " + t.Money().String())
	}
	return Line(kind)
}

// StatusTone is the tone of a status.
func StatusTone(status store.Status) Tone {
	return map[store.Status]Tone{
		store.Applied: Good, store.Held: Held, store.Blocked: Blocked, store.Rejected: Blocked, store.Expired: Faint,
	}[status]
}

// Status says where an action stands in a word or two.
func Status(a store.Action) string {
	switch {
	case a.Suspended:
		return "needs reopening"
	case a.AwaitingReturn:
		return "awaiting return"
	case a.Payout.State == store.PayoutVoided:
		return "voided"
	case a.Payout.Stopped:
		return "payout stopped"
	case a.Payout.Pending:
		return "payout pending"
	case a.Status == store.Applied && a.Payout.State == store.PayoutFailed:
		return "payout failed"
	case a.Status == store.Applied && a.Payout.State == store.PayoutUnknown:
		return "payout unknown"
	case a.Status == store.Applied && !a.Settled():
		return "approved, owed"
	case a.Status == store.Applied && a.Edited():
		return "applied, edited"
	}
	return string(a.Status)
}

// Standing is Status, or for a hold how long is left.
func Standing(a store.Action, now time.Time) string {
	if Paused(a) {
		return "paused " + Span(now.Sub(a.PausedAt)) + " for an answer"
	}
	if a.Status == store.Held && !a.AwaitingReturn {
		return Due(a.DueAt, now)
	}
	return Status(a)
}

// Paused says whether a hold's clock is stopped by a question to the customer.
func Paused(a store.Action) bool { return a.Status == store.Held && !a.PausedAt.IsZero() }

// Flags are the rules that fired, without the one that every refund has.
func Flags(a store.Action) string {
	var flags []string
	if len(a.EscalatedBy) > 0 && a.Status == store.Held {
		flags = append(flags, "escalated")
	}
	if a.AwaitingReturn {
		flags = append(flags, "awaiting return")
	} else if len(a.Votes) > 0 && a.Status == store.Held {
		flags = append(flags, "1 of 2 approvals")
	}
	for _, f := range a.Findings {
		if !guard.Usual(a.Terms, f) {
			flags = append(flags, string(f.Rule))
		}
	}
	return Line(join(flags, ", "))
}

// Finding says why a rule fired.
func Finding(f store.Finding) string {
	text := f.Text
	// A rule that is named after its label or setting would only say the same thing twice.
	if id := string(f.Rule); id != strings.ToLower(id) {
		text += " (" + id + ")"
	}
	return Line(join([]string{text, f.Softened, f.Doubt}, ": "))
}

// Outcome says in a sentence what has just become of an action.
func Outcome(a store.Action) string {
	var reasons []string
	for _, f := range a.Findings {
		if f.Effect == a.Status {
			reasons = append(reasons, Finding(f))
		}
	}
	text := fmt.Sprintf("%s %s: %s", a.ID, Status(a), Terms(a.Terms))
	switch {
	case a.AwaitingReturn:
		return text + "; when the goods are back, run `console receive " + string(a.ID) + "`"
	case a.Status == store.Held && len(a.Votes) > 0:
		return Line(text + "; approved by " + join(a.Votes, ", ") + ", and needs a second approver")
	case a.Status == store.Held && len(a.EscalatedBy) > 0:
		return Line(text + "; escalated by " + join(a.EscalatedBy, ", "))
	case a.Status == store.Applied && a.Amount < a.Asked.Amount:
		return text + " of the " + a.Asked.Money().String() + " proposed"
	}
	return join([]string{text, join(reasons, "; ")}, "; ")
}
