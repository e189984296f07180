package holds

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"countersign/store"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

func actionColumns(flags, last string) []widget.Column {
	return []widget.Column{
		{Title: "  Id", Width: 6, Whole: true}, {Title: "Customer", Extra: 1}, {Title: "Action", Width: 6, Whole: true},
		{Title: "Amount", Width: 7, Right: true, Whole: true}, {Title: flags, Extra: 1},
		{Title: last, Width: 6, Right: true, Whole: true},
	}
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
		id = widget.Cell{Text: "✓ " + string(a.ID), Tone: view.Good}
	}
	kind := cmp.Or(map[store.Kind]string{store.PlanChange: "plan", store.FeeWaiver: "waiver"}[a.Kind], words(a.Kind))
	return []widget.Cell{id, {Text: a.Name}, {Text: kind}, {Text: amount}, s.flags(i), s.standing(a.Action, now)}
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
	if rest := cmp.Or(i.why, view.Flags(a)); rest != "" {
		flags = append(flags, rest)
	}
	return widget.Cell{Text: strings.Join(flags, ", "), Tone: tone}
}

func (s *Screen) standing(a store.Action, now time.Time) widget.Cell {
	switch {
	case a.Payout.State == store.PayoutFailed:
		return widget.Cell{Text: view.Status(a), Tone: view.Blocked}
	case a.Payout.State == store.PayoutUnknown:
		return widget.Cell{Text: view.Status(a), Tone: view.Held}
	case view.Paused(a):
		return widget.Cell{Text: "paused", Tone: view.Held}
	case a.Status != store.Held || !s.shelves[s.shelf].queue:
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

// words writes a code such as fee_waiver as people do.
func words[T ~string](code T) string { return strings.ReplaceAll(string(code), "_", " ") }
