package holds

import (
	"context"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// question is a decision waiting to be confirmed.
type question struct {
	guard.Decision
	title string
	rows  []view.Row
}

// ask confirms a decision. It is for the card as it was shown, whatever happens to the queue meanwhile.
func (s *Screen) ask(card guard.Card, q question) {
	q.Action, q.Version = card.ID, card.Version
	about := []view.Row{{Label: "For", Text: card.Name}, {Label: "Asked", Text: view.Terms(card.Asked)}}
	if card.Invoice != "" {
		about[1].Text += " on invoice " + string(card.Invoice)
	}
	s.env.Open(&dialog.Confirm{
		Env: s.env, Title: q.title, Rows: append(about, q.rows...), Verb: string(q.Choice),
		Yes: func() tea.Cmd { return s.decide(q.Decision) },
	})
}

func (s *Screen) askToApprove(card guard.Card) {
	q := question{Decision: guard.Decision{Choice: guard.Approve}, title: fmt.Sprintf("Approve %s: %s?", card.ID, view.Terms(card.Terms))}
	if flags := view.Flags(card.Action); flags != "" {
		q.rows = append(q.rows, view.Row{Label: "Flags", Tone: view.Held, Text: flags})
	}
	if card.NeedsSecond {
		q.rows = append(q.rows, view.Row{Label: "Votes", Tone: view.Held, Text: "nothing is paid until a second person approves it too"})
	}
	s.ask(card, q)
}

func (s *Screen) askToEscalate(card guard.Card) {
	s.ask(card, question{guard.Decision{Choice: guard.Escalate}, fmt.Sprintf("Escalate %s?", card.ID), []view.Row{
		{Label: "Then", Tone: view.Held, Text: "it stays in the queue, flagged, and someone other than you must approve it"},
	}})
}

func (s *Screen) askToReopen(card guard.Card) {
	s.ask(card, question{guard.Decision{Choice: guard.Reopen}, fmt.Sprintf("Reopen %s?", card.ID), []view.Row{
		{Label: "Now", Text: view.Status(card.Action)},
		{Label: "Then", Tone: view.Held, Text: "what wasn't paid goes back in the queue, and the customer is told"},
	}})
}

func (s *Screen) decide(decision guard.Decision) tea.Cmd {
	a := s.env.App
	s.deciding = true
	write := func(context.Context) (store.Action, error) { return a.Gate.Decide(a.Reviewer, decision) }
	return screen.Do(s.env, write, func(action store.Action, err error) tea.Cmd {
		if s.deciding = false; err != nil {
			s.env.Fail(err)
			return s.env.Sync()
		}
		s.env.Say(view.StatusTone(action.Status), view.Outcome(action))
		if action.ID == s.errand && action.Status != store.Held && s.env.Showing() == screen.Holds {
			return tea.Batch(s.env.Show(screen.Chat, ""), s.env.Sync())
		}
		return s.env.Sync()
	})
}

// words writes a code such as fee_waiver as people do.
func words[T ~string](code T) string { return strings.ReplaceAll(string(code), "_", " ") }
