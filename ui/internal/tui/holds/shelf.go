package holds

import (
	"cmp"
	"fmt"
	"iter"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// item is a row of a list: an action, or else a handoff.
type item struct {
	action  guard.Listed
	handoff guard.Handoff
}

func (i item) key() string { return cmp.Or(string(i.action.ID), string(i.handoff.ID)) }

// shelf is one of the lists that the screen cycles through.
type shelf struct {
	name string
	// tally is what follows the name: how many there are, and for how much.
	tally       func(guard.Overview) string
	list        func(*guard.Gate) iter.Seq2[item, error]
	columns     []widget.Column
	row         func(item, time.Time) []widget.Cell
	empty, next string
}

// The shelves that the screen switches to by itself.
const (
	waiting    = 0
	everything = 3
)

func shelves() []shelf {
	count := func(n int64) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprint(" ", n)
	}
	return []shelf{
		waiting: {
			name: "Waiting", list: actions((*guard.Gate).Holds), columns: actionColumns("Due in"), row: waitingRow,
			tally: func(o guard.Overview) string { return count(o.Holds) },
			empty: "Nothing is waiting", next: "When the agent asks for something that needs a person, it appears here. " +
				"To see one, ask for a refund in Chat.",
		},
		{
			name: "Handoffs", list: handoffs, row: handoffRow,
			columns: []widget.Column{
				{Title: "Id", Width: 4, Whole: true}, {Title: "Customer", Width: 16}, {Title: "About"}, {Title: "Urgency", Width: 7},
				{Title: "Waiting", Width: 7, Right: true},
			},
			tally: func(o guard.Overview) string { return count(o.Handoffs) },
			empty: "No handoffs", next: "When a customer asks for a person, the conversation appears here.",
		},
		{
			name: "Payouts", list: actions((*guard.Gate).Outbox), columns: actionColumns("Status"), row: actionRow,
			tally: func(o guard.Overview) string { return count(o.Payouts) },
			empty: "No payouts are owed", next: `With settlement = "external" in the policy, approved actions wait here until ` +
				"`console payouts --run` or `console settle` carries them out.",
		},
		everything: {
			name: "All", list: actions((*guard.Gate).Actions), columns: actionColumns("Status"), row: actionRow,
			tally: func(guard.Overview) string { return "" },
			empty: "No actions yet", next: "Everything that an agent proposes appears here, whatever became of it.",
		},
	}
}

func actions(list func(*guard.Gate) iter.Seq2[guard.Listed, error]) func(*guard.Gate) iter.Seq2[item, error] {
	return func(gate *guard.Gate) iter.Seq2[item, error] {
		return func(yield func(item, error) bool) {
			list(gate)(func(action guard.Listed, err error) bool { return yield(item{action: action}, err) })
		}
	}
}

func handoffs(gate *guard.Gate) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		gate.Handoffs()(func(handoff guard.Handoff, err error) bool { return yield(item{handoff: handoff}, err) })
	}
}

func actionColumns(last string) []widget.Column {
	return []widget.Column{
		{Title: "Id", Width: 4, Whole: true}, {Title: "Customer", Extra: 2}, {Title: "Action", Width: 6, Whole: true},
		{Title: "Amount", Width: 8, Right: true, Whole: true}, {Title: "Flags", Extra: 1, From: 62},
		{Title: last, Width: 8, Right: true, Whole: true},
	}
}

func actionRow(i item, _ time.Time) []widget.Cell {
	a, amount := i.action, ""
	if a.Amount > 0 {
		amount = a.Money().String()
	}
	kind := cmp.Or(map[store.Kind]string{store.PlanChange: "plan", store.FeeWaiver: "waiver"}[a.Kind], words(a.Kind))
	standing := widget.Cell{Text: view.Status(a.Action), Tone: view.StatusTone(a.Status)}
	switch a.Payout.State {
	case store.PayoutFailed:
		standing.Tone = view.Blocked
	case store.PayoutUnknown:
		standing.Tone = view.Held
	}
	return []widget.Cell{
		{Text: string(a.ID), Tone: view.Faint}, {Text: a.Name}, {Text: kind}, {Text: amount},
		{Text: view.Flags(a.Action), Tone: view.Held}, standing,
	}
}

func waitingRow(i item, now time.Time) []widget.Cell {
	cells, due := actionRow(i, now), widget.Cell{Text: view.Span(i.action.DueAt.Sub(now)), Tone: view.Faint}
	if now.After(i.action.DueAt) {
		due = widget.Cell{Text: due.Text + " late", Tone: view.Blocked}
	}
	cells[len(cells)-1] = due
	return cells
}

func handoffRow(i item, now time.Time) []widget.Cell {
	h, tone := i.handoff, view.Faint
	if h.Urgency == store.UrgencyHigh {
		tone = view.Blocked
	}
	return []widget.Cell{
		{Text: string(h.ID), Tone: view.Faint}, {Text: h.Name}, {Text: h.Text}, {Text: string(h.Urgency), Tone: tone},
		{Text: view.Span(now.Sub(h.At)), Tone: view.Faint},
	}
}
