package holds

import (
	"cmp"
	"iter"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/widget"
)

// item is a row of a list: an action, or else a handoff.
type item struct {
	action  guard.Listed
	handoff guard.Handoff
	// why is the reason that it needs a lead, in that list.
	why string
}

func (i item) key() string  { return cmp.Or(string(i.action.ID), string(i.handoff.ID)) }
func (i item) name() string { return cmp.Or(i.action.Name, i.handoff.Name) }

func (i item) since() time.Time {
	if i.handoff.ID != "" {
		return i.handoff.At
	}
	return i.action.ProposedAt
}

// shelf is one of the lists that the screen cycles through.
type shelf struct {
	name string
	// queue marks a list that is worked through: a decided card leaves it.
	queue       bool
	list        func(*app.App) iter.Seq2[item, error]
	columns     []widget.Column
	empty, next string
}

// The shelves, in order.
const (
	waiting = iota
	needsMe
	handedOff
	payouts
	blocked
	overridden
	everything
)

func shelves() []shelf {
	all := actions((*guard.Gate).Actions)
	those := func(keep func(store.Action) bool) func(*app.App) iter.Seq2[item, error] {
		return func(a *app.App) iter.Seq2[item, error] {
			return only(all(a), func(i item) bool { return keep(i.action.Action) })
		}
	}
	return []shelf{
		waiting: {
			name: "Waiting", queue: true, list: actions((*guard.Gate).Holds), columns: actionColumns("Flags", "Due in"),
			empty: "Nothing is waiting", next: "When the agent asks for something that needs a person, it appears here. " +
				"To see one, ask for a refund in Chat.",
		},
		needsMe: {
			name: "Needs me", queue: true, list: needs, columns: actionColumns("Why", "Due in"),
			empty: "Nothing needs you", next: "Failed payouts appear here, and holds that are escalated, over others' limits or " +
				"awaiting a second approver.",
		},
		handedOff: {
			name: "Handoffs", list: handoffs,
			columns: []widget.Column{
				{Title: "Id", Width: 4, Whole: true}, {Title: "Customer", Width: 16}, {Title: "About"}, {Title: "Urgency", Width: 8},
				{Title: "Waiting", Width: 7, Right: true},
			},
			empty: "No handoffs", next: "When a customer asks for a person, the conversation appears here.",
		},
		payouts: {
			name: "Payouts", list: actions((*guard.Gate).Outbox), columns: actionColumns("Flags", "Status"),
			empty: "No payouts are owed", next: `With settlement = "external" in the policy, approved actions wait here until ` +
				"`console payouts --run` or `console settle` carries them out.",
		},
		blocked: {
			name: "Blocked", list: those(func(a store.Action) bool { return a.Status == store.Blocked }), columns: actionColumns("Flags", "Status"),
			empty: "Nothing has been blocked", next: "What the gate refuses outright appears here, where a lead can reopen it.",
		},
		overridden: {
			name: "Overridden", list: those(guard.Overridden), columns: actionColumns("Flags", "Status"),
			empty: "Nothing has been overridden", next: "When a lead's override or a model's answer turns a block into a hold, it appears here.",
		},
		everything: {
			name: "All", list: all, columns: actionColumns("Flags", "Status"),
			empty: "No actions yet", next: "Everything that an agent proposes appears here, whatever became of it.",
		},
	}
}

func (s *Screen) offers(shelf int) bool {
	return shelf != needsMe || s.env.Overview.Role == store.RoleLead
}

// step turns to the next shelf, or the one before.
func (s *Screen) step(by int) tea.Cmd {
	n := s.shelf
	for ok := false; !ok; ok = s.offers(n) {
		n = (n + by + len(s.shelves)) % len(s.shelves)
	}
	s.carryOn()
	s.turnTo(n)
	return s.Refresh()
}

func actions(list func(*guard.Gate) iter.Seq2[guard.Listed, error]) func(*app.App) iter.Seq2[item, error] {
	return func(a *app.App) iter.Seq2[item, error] {
		return func(yield func(item, error) bool) {
			list(a.Gate)(func(action guard.Listed, err error) bool { return yield(item{action: action}, err) })
		}
	}
}

func needs(a *app.App) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		a.Gate.Needs(a.Reviewer)(func(need guard.Need, err error) bool { return yield(item{action: need.Listed, why: need.Why}, err) })
	}
}

func handoffs(a *app.App) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		a.Gate.Handoffs()(func(handoff guard.Handoff, err error) bool { return yield(item{handoff: handoff}, err) })
	}
}

func only(items iter.Seq2[item, error], keep func(item) bool) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		items(func(i item, err error) bool { return err == nil && !keep(i) || yield(i, err) })
	}
}
