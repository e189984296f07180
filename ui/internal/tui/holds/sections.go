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

// section is one of the lists that the screen cycles through.
type section struct {
	name string
	// queue marks a list that is worked through: a decided card leaves it.
	queue bool
	list  func(*app.App) iter.Seq2[item, error]
	// keep, if it is set, picks the section's rows out of the list.
	keep        func(store.Action) bool
	columns     []widget.Column
	empty, next string
}

// The sections, in order.
const (
	waiting = iota
	needsMe
	returns
	handedOff
	payouts
	blocked
	overridden
	everything
)

func sections() []section {
	all, holds := actions((*guard.Gate).Actions), actions((*guard.Gate).Holds)
	return []section{
		waiting: {
			name: "Waiting", queue: true, list: holds, keep: func(a store.Action) bool { return !a.AwaitingReturn },
			columns: actionColumns("Flags", "Due in"), empty: "Nothing is waiting",
			next: "When a customer asks for something that needs a person, it appears here.",
		},
		returns: {
			name: "Returns", queue: true, list: holds, keep: func(a store.Action) bool { return a.AwaitingReturn },
			columns: actionColumns("Flags", "Status"), empty: "No returns are expected",
			next: "What you approve on return waits here until the goods come back.",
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
			name: "Payouts", list: actions((*guard.Gate).Outbox), columns: actionColumns("Latest", "Status"),
			empty: "No payouts are owed", next: "What is approved waits here until your billing system, or you by hand, carries it out.",
		},
		blocked: {
			name: "Blocked", list: all, keep: func(a store.Action) bool { return a.Status == store.Blocked },
			columns: actionColumns("Flags", "Status"),
			empty:   "Nothing has been blocked", next: "What the gate refuses outright appears here, where a lead can reopen it.",
		},
		overridden: {
			name: "Overridden", list: all, keep: guard.Overridden, columns: actionColumns("Flags", "Status"),
			empty: "Nothing has been overridden", next: "When a lead's override or a model's answer turns a block into a hold, it appears here.",
		},
		everything: {
			name: "All", list: all, columns: actionColumns("Flags", "Status"),
			empty: "No actions yet", next: "Everything that an agent proposes appears here, whatever became of it.",
		},
	}
}

// offers leaves out the lists that this reviewer, or this shop, has no use for.
func (s *Screen) offers(section int) bool {
	overview := s.env.Overview
	switch section {
	case s.section:
		return true
	case needsMe:
		return overview.Role == store.RoleLead
	case returns:
		return overview.Returns > 0
	case payouts:
		return overview.External || overview.Payouts > 0
	}
	return true
}

// sectionOf is the list in which an action is worked on.
func sectionOf(a store.Action) int {
	switch {
	case a.Status == store.Held && a.AwaitingReturn:
		return returns
	case a.Status == store.Held:
		return waiting
	case a.Status == store.Applied && !a.Settled():
		return payouts
	}
	return everything
}

// turn goes to the next section, or the one before.
func (s *Screen) turn(by int) tea.Cmd {
	n := s.section
	for ok := false; !ok; ok = s.offers(n) {
		n = (n + by + len(s.sections)) % len(s.sections)
	}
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
