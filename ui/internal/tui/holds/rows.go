package holds

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

func actionColumns(flags, last string) []widget.Column {
	return []widget.Column{
		{Title: "  Id", Width: 6, Whole: true}, {Title: "Customer", Extra: 1, Most: 28}, {Title: "Request", Width: 7, Whole: true},
		{Title: "Amount", Width: 7, Right: true, Whole: true}, {Title: "Order", Width: 5, Whole: true, From: 100},
		{Title: flags, Extra: 2}, {Title: last, Width: 6, Right: true, Whole: true},
	}
}

var kindWords = map[store.Kind]string{
	store.PlanChange: "plan", store.FeeWaiver: "waiver", store.Cancellation: "cancel", store.AddressChange: "address",
	store.Replacement: "replace",
}

func (s *Screen) row(i item) []widget.Cell {
	now := s.env.App.Gate.Now()
	if i.handoff.ID != "" {
		return handoffRow(i, now)
	}
	a, amount := i.action, ""
	if a.Amount > 0 {
		amount = a.Money().String()
	}
	// The unmarked rows have a sign too, which keeps the ids in line.
	id := widget.Cell{Text: "· " + string(a.ID), Tone: view.Faint}
	if s.isMarked(a.Action) {
		id = widget.Cell{Text: "● " + string(a.ID)}
	}
	return []widget.Cell{
		id, {Text: a.Name}, {Text: cmp.Or(kindWords[a.Kind], view.Words(a.Kind))}, {Text: amount},
		{Text: string(a.Invoice), Tone: view.Faint}, s.flags(i), s.standing(a.Action, now),
	}
}

// flagsOf says in a word or two each what is unusual about an action. A rule whose id isn't words speaks for itself.
func (s *Screen) flagsOf(a store.Action) (flags []string) {
	if a.Status == store.Held && len(a.EscalatedBy) > 0 {
		flags = append(flags, "escalated")
	}
	if a.Status == store.Held && len(a.Votes) > 0 && !a.AwaitingReturn {
		flags = append(flags, "1 of 2 approvals")
	}
	for _, f := range a.Findings {
		switch id := string(f.Rule); {
		case guard.Usual(a.Terms, f):
		case id == strings.ToLower(id):
			flags = append(flags, view.Words(strings.ReplaceAll(id, ":", " ")))
		default:
			flags = append(flags, f.Text)
		}
	}
	if a.Status == store.Held {
		flags = append(flags, s.warnings[a.ID]...)
	}
	return flags
}

// flags puts first what the desk has done with a card, since a narrow column shows only the start.
func (s *Screen) flags(i item) widget.Cell {
	a, tone := i.action.Action, view.Held
	var flags []string
	if _, refused := s.refusals[a.ID]; refused {
		flags, tone = append(flags, "✗ not written"), view.Blocked
	}
	if s.claimedByOther(a) {
		flags = append(flags, string(a.ClaimedBy)+" has it")
	} else if a.Status == store.Held && a.ClaimedBy != "" {
		flags = append(flags, "yours")
	}
	if a.Status == store.Held && a.Paused > 0 && !view.Paused(a) {
		flags = append(flags, "answered")
	}
	if a.Status == store.Held && slices.Contains(s.skipped, a.ID) {
		flags = append(flags, "skipped")
	}
	if a.Status == store.Held && a.RaisedBy != "" {
		flags = append(flags, "raised by "+string(a.RaisedBy))
	}
	if s.section == payouts && i.action.PayoutResult != "" {
		flags = append(flags, i.action.PayoutResult)
	} else {
		flags = append(flags, s.flagsOf(a)...)
	}
	if i.why != "" && !slices.Contains(flags, i.why) {
		flags = append(flags, i.why)
	}
	return widget.Cell{Text: strings.Join(flags, ", "), Tone: tone}
}

func (s *Screen) standing(a store.Action, now time.Time) widget.Cell {
	switch {
	case a.Status == store.Held && a.AwaitingReturn:
		return widget.Cell{Text: "on return", Tone: view.Faint}
	case a.Payout.State == store.PayoutFailed || a.Payout.Stopped && a.Status == store.Applied:
		return widget.Cell{Text: view.Status(a), Tone: view.Blocked}
	case a.Payout.State == store.PayoutUnknown:
		return widget.Cell{Text: view.Status(a), Tone: view.Held}
	case view.Paused(a):
		return widget.Cell{Text: "paused", Tone: view.Held}
	case a.Status != store.Held || !s.sections[s.section].queue:
		return widget.Cell{Text: view.Status(a), Tone: view.StatusTone(a.Status)}
	case now.After(a.DueAt):
		return widget.Cell{Text: view.Span(now.Sub(a.DueAt)) + " late", Tone: view.Blocked}
	}
	return widget.Cell{Text: view.Span(a.DueAt.Sub(now)), Tone: view.Faint}
}

func handoffRow(i item, now time.Time) []widget.Cell {
	h := i.handoff
	urgency := widget.Cell{Text: string(h.Urgency), Tone: view.Faint}
	if h.AnsweredBy != "" {
		urgency = widget.Cell{Text: "answered", Tone: view.Good}
	} else if h.Urgency == store.UrgencyHigh {
		urgency.Tone = view.Blocked
	}
	return []widget.Cell{
		{Text: string(h.ID), Tone: view.Faint}, {Text: h.Name}, {Text: h.Text}, urgency, {Text: view.Span(now.Sub(h.At)), Tone: view.Faint},
	}
}
