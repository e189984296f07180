// Package policy is the screen that shows the rules in force, and today's shift and budget.
package policy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// Screen lists the rules.
type Screen struct {
	env *screen.Env
	state
	rules widget.List[guard.Rule]
	loads screen.Latest
}

// state is what one load reads.
type state struct {
	policy  guard.Policy
	context map[store.Name]store.Context
}

// New makes the screen.
func New(env *screen.Env) *Screen {
	return &Screen{env: env, rules: widget.List[guard.Rule]{
		Columns: columns(), Row: row, Key: func(rule guard.Rule) string { return string(rule.ID) },
	}}
}

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd {
	gate := s.env.App.Gate
	return screen.Load(s.env, &s.loads, func(context.Context) (now state, err error) {
		if now.policy, err = gate.Policy(); err != nil {
			return now, err
		}
		now.context, err = gate.Context()
		return now, err
	}, func(now state) tea.Cmd {
		rules := now.policy.Rules
		own := slices.DeleteFunc(slices.Clone(rules), func(rule guard.Rule) bool { return rule.Fixed })
		fixed := slices.DeleteFunc(slices.Clone(rules), func(rule guard.Rule) bool { return !rule.Fixed })
		s.state = now
		s.rules.Set(append(own, fixed...))
		return nil
	})
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []bind.Map {
	overview, shift := s.env.Overview, "close shift"
	if overview.ShiftClosed {
		shift = "open shift"
	}
	// This only saves asking a question whose answer the gate would refuse.
	notLead := bind.Unless(overview.Role == store.RoleLead, "Only a lead can do that.")
	rule, ok := s.rules.Selected()
	return []bind.Map{{Title: "Policy", Bindings: []bind.Binding{
		{Keys: bind.Keys("s"), Hint: shift, Help: "Close or open the shift", Disabled: notLead, Pace: bind.Last,
			Do: bind.Run(func() { s.askToToggleShift(overview.ShiftClosed) })},
		{Keys: bind.Keys("u"), Hint: "requeue", Help: "Put what a closed shift or a spent budget blocked back in the queue",
			Disabled: cmp.Or(notLead, bind.Unless(overview.Parked > 0, "Nothing has been blocked by a closed shift or a spent budget.")),
			Pace:     bind.Last, Do: bind.Run(s.askToRequeue)},
		{Keys: bind.Keys("enter"), Hint: "whole rule", Help: "Show the whole rule", Disabled: bind.Unless(ok, "No rule is selected."),
			Do: bind.Run(func() { s.env.Open(dialog.Rows(s.env, string(rule.ID), ruleRows(rule))) })},
	}}, s.rules.Keys()}
}

func (s *Screen) askToToggleShift(closed bool) {
	verb, title, next, effect := "close it", "Close the shift?", "closed", "no money moves, in any console or agent, until a lead opens it"
	if closed {
		verb, title, next, effect = "open it", "Open the shift?", "open", "money can move again; what was blocked meanwhile waits to be requeued"
	}
	a := s.env.App
	change := func(context.Context) ([]string, error) {
		return a.Gate.ChangeContext(a.Reviewer, store.ContextChange{Set: store.Context{"shift": next}})
	}
	changed := func(warnings []string, err error) tea.Cmd {
		switch {
		case err != nil:
			s.env.Fail(err)
		case len(warnings) > 0:
			s.env.Say(view.Held, "The shift is "+next+", but "+warnings[0]+".")
		default:
			s.env.Say(view.Good, "The shift is "+next+".")
		}
		return s.env.Sync()
	}
	s.env.Open(&dialog.Confirm{
		Env: s.env, Title: title, Verb: verb, Rows: []view.Row{{Label: "Then", Tone: view.Held, Text: effect}},
		Yes: func() tea.Cmd { return screen.Do(s.env, change, changed) },
	})
}

func (s *Screen) askToRequeue() {
	a := s.env.App
	requeue := func(context.Context) ([]guard.Result, error) { return a.Gate.Requeue(a.Reviewer) }
	s.env.Open(&dialog.Confirm{
		Env: s.env, Title: "Put " + view.Count(s.env.Overview.Parked, "blocked request") + " back in the queue?", Verb: "requeue",
		Rows: []view.Row{{Label: "Then", Text: "each waits for a person, and its customer is told; nothing is paid yet"}},
		Yes:  func() tea.Cmd { return screen.Do(s.env, requeue, s.requeued) },
	})
}

func (s *Screen) requeued(results []guard.Result, err error) tea.Cmd {
	if err != nil {
		s.env.Fail(err)
		return nil
	}
	var leftOut []view.Row
	for _, result := range results {
		if result.Err != nil {
			leftOut = append(leftOut, view.Row{Label: string(result.Action.ID), Tone: view.Held, Text: view.Line(result.Err.Error())})
		}
	}
	s.env.Say(view.Good, fmt.Sprintf("%s back in the queue.", view.Count(len(results)-len(leftOut), "request")))
	if leftOut != nil {
		s.env.Open(dialog.Rows(s.env, "Left out of the queue", leftOut))
	}
	return s.env.Sync()
}
