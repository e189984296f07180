package holds

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// undoSeconds is how long a decision can be taken back.
const undoSeconds = 5

// pending is a decision, on one card or on several together, that has been made and not yet written.
type pending struct {
	choice guard.Choice
	// cards are as they were shown.
	cards []store.Action
	// left counts the seconds down. At 0 it is being written, and can't be taken back.
	left int
	// write runs once, whether the countdown or quitting gets to it first.
	write func() ([]store.Action, error)
}

func (p *pending) String() string {
	if len(p.cards) > 1 {
		return fmt.Sprintf("%s %s", p.choice, view.Count(len(p.cards), "hold"))
	}
	return fmt.Sprintf("%s %s", p.choice, p.cards[0].ID)
}

func (p *pending) has(id store.ActionID) bool {
	return slices.ContainsFunc(p.cards, func(a store.Action) bool { return a.ID == id })
}

func (s *Screen) isPending(id store.ActionID) bool {
	return slices.ContainsFunc(s.pending, func(p *pending) bool { return p.has(id) })
}

// decide starts the countdown on a decision, and moves to the next card.
func (s *Screen) decide(decision guard.Decision, cards ...store.Action) tea.Cmd {
	a := s.env.App
	decision.Epoch = s.env.Overview.Epoch // a rebuilt store gives out the same ids and versions again
	p := &pending{choice: decision.Choice, cards: cards, left: undoSeconds}
	p.write = sync.OnceValues(func() ([]store.Action, error) { return write(a, decision, cards) })
	s.pending = append(s.pending, p)
	maps.DeleteFunc(s.refusals, func(id store.ActionID, _ string) bool { return p.has(id) })
	s.unread = slices.DeleteFunc(s.unread, p.has)
	s.arrange()
	return tea.Batch(s.loadDetail(), s.countDown(p))
}

func write(a *app.App, decision guard.Decision, cards []store.Action) ([]store.Action, error) {
	decisions := make([]guard.Decision, len(cards))
	for i, card := range cards {
		decisions[i] = decision
		decisions[i].Action, decisions[i].Version = card.ID, card.Version
	}
	if len(decisions) > 1 {
		return a.Gate.DecideAll(a.Reviewer, decisions)
	}
	decided, err := a.Gate.Decide(a.Reviewer, decisions[0])
	return []store.Action{decided}, err
}

func (s *Screen) countDown(p *pending) tea.Cmd {
	return s.env.After(time.Second, func() tea.Cmd {
		switch {
		case s.env.Context.Err() != nil || p.left == 0 || !slices.Contains(s.pending, p):
			return nil
		case p.left == 1:
			return s.commit(p)
		}
		p.left--
		return s.countDown(p)
	})
}

func (s *Screen) commit(p *pending) tea.Cmd {
	p.left = 0
	return screen.Do(s.env, func(context.Context) ([]store.Action, error) { return p.write() }, func(decided []store.Action, err error) tea.Cmd {
		s.pending = slices.DeleteFunc(s.pending, is(p))
		outcome := p.outcome(decided, err)
		if err != nil {
			s.refusals[p.cards[0].ID], s.unread = outcome.Text, append(s.unread, p.cards[0].ID)
		} else {
			for _, card := range p.cards {
				s.superseded[card.ID] = card.Version
			}
			clear(s.warnings) // each decision is an earlier refund, or a precedent, for the others
			if playing := s.env.Playing; playing != nil && playing.ID == p.cards[0].Customer && decided[0].Status != store.Held {
				outcome.Text += ". Chat (2) has the notice."
			}
		}
		s.arrange()
		// Good news must not push a refusal off the screen.
		if err != nil || len(s.unread) == 0 {
			s.env.Say(outcome.Tone, outcome.Text)
		}
		return s.env.Sync()
	})
}

func (p *pending) outcome(decided []store.Action, err error) view.Row {
	switch {
	case err != nil:
		return view.Row{Tone: view.Blocked, Text: view.Line(fmt.Sprintf("Could not %s: %v", p, err))}
	case p.choice == guard.Ask:
		return view.Row{Tone: view.Held, Text: fmt.Sprintf("%s is paused until the customer answers.", decided[0].ID)}
	case len(decided) == 1 && decided[0].Status == store.Held && decided[0].AwaitingReturn:
		return view.Row{Tone: view.Good, Text: fmt.Sprintf("%s is approved, and waits in Returns for the goods.", decided[0].ID)}
	case len(decided) == 1 && decided[0].Status == store.Held:
		return view.Row{Tone: view.Held, Text: view.Outcome(decided[0])}
	case len(decided) == 1:
		return view.Row{Tone: view.Good, Text: view.Outcome(decided[0])}
	}
	done := slices.DeleteFunc(slices.Clone(decided), func(a store.Action) bool { return a.Status == store.Held })
	text := map[guard.Choice]string{guard.Approve: "Approved ", guard.Reject: "Rejected "}[p.choice] + tally(done)
	if votes := len(decided) - len(done); votes > 0 {
		text += fmt.Sprintf("; %d more await a second approver", votes)
	}
	return view.Row{Tone: view.Good, Text: text + "."}
}

// undoable are the decisions that are still counting down, the oldest first.
func (s *Screen) undoable() []*pending {
	return slices.DeleteFunc(slices.Clone(s.pending), func(p *pending) bool { return p.left == 0 })
}

// undo takes back the latest decision, and returns to its card.
func (s *Screen) undo() tea.Cmd {
	open := s.undoable()
	if len(open) == 0 {
		return nil
	}
	p := open[len(open)-1]
	s.pending = slices.DeleteFunc(s.pending, is(p))
	s.arrange()
	s.list.Select(string(p.cards[0].ID))
	s.env.Say(view.Good, fmt.Sprintf("Took back “%s”. Nothing was written.", p))
	return s.loadDetail()
}

func (s *Screen) writeNow() tea.Cmd {
	var writes []tea.Cmd
	for _, p := range s.undoable() {
		writes = append(writes, s.commit(p))
	}
	return tea.Sequence(writes...)
}

// showRefusal goes to the card of the oldest refusal that hasn't been looked at.
func (s *Screen) showRefusal() tea.Cmd {
	id := s.unread[0]
	if s.unread = s.unread[1:]; s.list.Select(string(id)) {
		return s.moved()
	}
	s.Follow(id)
	return s.Refresh()
}

// Finish implements screen.Finisher.
func (s *Screen) Finish() (outcomes []view.Row) {
	for _, id := range s.unread {
		outcomes = append(outcomes, view.Row{Tone: view.Blocked, Text: s.refusals[id]})
	}
	for _, p := range s.pending {
		outcomes = append(outcomes, p.outcome(p.write()))
	}
	s.pending, s.unread = nil, nil
	return outcomes
}
