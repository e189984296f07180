package holds

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/view"
)

// about says which card a dialog is for, and warns if a colleague is working on it.
func (s *Screen) about(card guard.Card) []view.Row {
	rows := append(s.warnings(card.Action), view.Row{Label: "For", Text: card.Name})
	asked := view.Row{Label: "Asked", Text: view.Terms(card.Asked)}
	if card.Invoice != "" {
		asked.Text += " on invoice " + string(card.Invoice)
	}
	return append(rows, asked)
}

func (s *Screen) warnings(a store.Action) (rows []view.Row) {
	if s.claimedByOther(a) {
		rows = append(rows, view.Row{Label: "Claimed", Tone: view.Blocked, Text: fmt.Sprintf("%s is working on this card", a.ClaimedBy)})
	}
	if view.Paused(a) {
		rows = append(rows, view.Row{Label: "Paused", Tone: view.Held, Text: "the customer has yet to answer a question"})
	}
	return rows
}

func (s *Screen) claimedByOther(a store.Action) bool {
	return a.Status == store.Held && a.ClaimedBy != "" && a.ClaimedBy.Folded() != s.env.App.Reviewer.Folded()
}

// confirm asks before a decision. It is for the card as it was shown, whatever happens to the queue meanwhile.
func (s *Screen) confirm(card guard.Card, decision guard.Decision, title string, rows ...view.Row) {
	s.open(&dialog.Confirm{
		Env: s.env, Title: title, Rows: append(s.about(card), rows...), Verb: string(decision.Choice),
		Yes: func() tea.Cmd { return s.decide(decision, card.Action) },
	})
}

func (s *Screen) askToApprove(card guard.Card) {
	var rows []view.Row
	if flags := view.Flags(card.Action); flags != "" {
		rows = append(rows, view.Row{Label: "Flags", Tone: view.Held, Text: flags})
	}
	if card.NeedsSecond {
		rows = append(rows, view.Row{Label: "Votes", Tone: view.Held, Text: "nothing is paid until a second person approves it too"})
	}
	s.confirm(card, guard.Decision{Choice: guard.Approve}, fmt.Sprintf("Approve %s: %s?", card.ID, view.Terms(card.Terms)), rows...)
}

func (s *Screen) askToEscalate(card guard.Card) {
	then := view.Row{Label: "Then", Tone: view.Held, Text: "it stays in the queue, flagged, and someone other than you must approve it"}
	s.open(newForm(s, form{
		title: fmt.Sprintf("Escalate %s?", card.ID), rows: append(s.about(card), then), label: "Note", verb: "escalate",
		send: func(note string) tea.Cmd {
			return s.decide(guard.Decision{Choice: guard.Escalate, Note: note}, card.Action)
		},
	}, optionalNote))
}

func (s *Screen) askTheCustomer(card guard.Card) {
	then := view.Row{Label: "Then", Tone: view.Held, Text: "the customer reads this, and the clock stops until they answer"}
	s.open(newForm(s, form{
		title: "Ask the customer about " + string(card.ID), rows: append(s.about(card), then), label: "Question", verb: "send", required: true,
		send: func(text string) tea.Cmd {
			return s.decide(guard.Decision{Choice: guard.Ask, Question: text}, card.Action)
		},
	}, "what do you need to know?"))
}

func (s *Screen) askToReopen(card guard.Card) {
	s.confirm(card, guard.Decision{Choice: guard.Reopen}, fmt.Sprintf("Reopen %s?", card.ID),
		view.Row{Label: "Now", Text: view.Status(card.Action)},
		view.Row{Label: "Then", Tone: view.Held, Text: "what wasn't paid goes back in the queue, and the customer is told"})
}
