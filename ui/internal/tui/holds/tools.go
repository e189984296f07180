package holds

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/tui/card"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// writeAtOnce carries out something that decides nothing, and so has no countdown.
func writeAtOnce[T any](s *Screen, work func(context.Context) (T, error), done func(T)) tea.Cmd {
	return screen.Do(s.env, work, func(result T, err error) tea.Cmd {
		if err != nil {
			s.env.Fail(err)
		} else {
			done(result)
		}
		return s.env.Sync()
	})
}

// touch claims, releases or annotates a card.
func (s *Screen) touch(card guard.Card, decision guard.Decision, done string) tea.Cmd {
	a := s.env.App
	decision.Action, decision.Epoch = card.ID, s.env.Overview.Epoch
	write := func(context.Context) (store.Action, error) { return a.Gate.Decide(a.Reviewer, decision) }
	return writeAtOnce(s, write, func(store.Action) { s.env.Say(view.Good, done) })
}

func (s *Screen) claimOrRelease(card guard.Card) tea.Cmd {
	if card.ClaimedBy != "" {
		return s.touch(card, guard.Decision{Choice: guard.Release}, fmt.Sprintf("Released %s.", card.ID))
	}
	return s.touch(card, guard.Decision{Choice: guard.Claim}, fmt.Sprintf("Claimed %s: others see that you have it.", card.ID))
}

func (s *Screen) askForNote(desk card.Desk) {
	c := desk.Card
	desk.Write(card.Form{
		Title: "A private note on " + string(c.ID), Label: "Note", Verb: "save", Required: true,
		Placeholder: "for reviewers; the customer never sees it",
		Send: func(note string) tea.Cmd {
			return s.touch(c, guard.Decision{Choice: guard.Annotate, Note: note}, fmt.Sprintf("Noted on %s.", c.ID))
		},
	})
}

func (s *Screen) askToReopen(desk card.Desk) {
	c := desk.Card
	s.env.Open(&dialog.Confirm{
		Env: s.env, Title: fmt.Sprintf("Reopen %s?", c.ID), Verb: "reopen",
		Rows: []view.Row{
			{Label: "For", Text: c.Name}, {Label: "Asked", Text: view.Terms(c.Asked)}, {Label: "Now", Text: view.Status(c.Action)},
			{Label: "Then", Text: "what wasn't paid goes back in the queue, and the customer is told"},
		},
		Yes: func() tea.Cmd { return desk.Decide(guard.Decision{Choice: guard.Reopen}) },
	})
}

func (s *Screen) askToGrant(desk card.Desk, kind store.GrantKind) {
	a, c := s.env.App, desk.Card
	means := map[store.GrantKind]string{
		store.GrantOverride:  "once, a block that the policy lets a lead override becomes a hold; reopen a blocked card to use it",
		store.GrantException: "rules that ask for an exception ticket find one for this customer, from now on",
	}[kind]
	rows := []view.Row{{Label: "For", Text: c.Name}, {Label: "Then", Text: means}}
	desk.Write(card.Form{
		Title: fmt.Sprintf("Grant an %s?", kind), Rows: rows, Label: "Why", Verb: "grant", Required: true,
		Placeholder: "for the trail; the customer never sees it",
		Send: func(note string) tea.Cmd {
			grant := func(context.Context) (string, error) { return a.Gate.Grant(a.Reviewer, kind, c.Customer, note) }
			return writeAtOnce(s, grant, func(issued string) {
				// A message would go at the next key, and a token is never shown again.
				s.env.Open(dialog.Rows(s.env, fmt.Sprintf("Granted an %s", kind), append(rows,
					view.Row{Label: "Code", Tone: view.Good, Text: issued},
					view.Row{Tone: view.Faint, Text: "Only an outside agent needs the code. Copy it now if one does."})))
			})
		},
	})
}

func (s *Screen) askToDispute(desk card.Desk) {
	a, c, invoice, charge := s.env.App, desk.Card, store.InvoiceID(""), "no order in particular"
	if c.Bill != nil {
		invoice, charge = c.Bill.ID, "order "+string(c.Bill.Name())
	}
	desk.Write(card.Form{
		Title: "Record a dispute?", Label: "Note", Verb: "record", Required: true, Placeholder: "what the bank said, or its reference",
		Rows: []view.Row{
			{Label: "For", Text: c.Name + ", on " + charge}, {Label: "Then", Text: "the rules count it until `console dispute close` ends it"},
		},
		Send: func(note string) tea.Cmd {
			open := func(context.Context) (store.Dispute, error) {
				return a.Gate.OpenDispute(a.Reviewer, c.Customer, invoice, note)
			}
			return writeAtOnce(s, open, func(d store.Dispute) { s.env.Say(view.Good, fmt.Sprintf("Recorded dispute %s on %s.", d.ID, charge)) })
		},
	})
}

func (s *Screen) addToTraining(card guard.Card) tea.Cmd {
	a := s.env.App
	s.env.Say(view.Faint, "Making a training case…")
	add := func(ctx context.Context) (drill.Added, error) { return drill.Add(ctx, a.Gate, a.Reviewer, card.ID) }
	return writeAtOnce(s, add, func(added drill.Added) { s.env.Say(view.Good, added.String()) })
}

func (s *Screen) answerHandoff(h guard.Handoff, reply string, closing bool, done string) tea.Cmd {
	a := s.env.App
	if closing {
		s.finished = string(h.ID)
	}
	answer := func(context.Context) (store.Handoff, error) {
		return a.Gate.AnswerHandoff(a.Reviewer, h.ID, reply, closing)
	}
	return writeAtOnce(s, answer, func(store.Handoff) { s.env.Say(view.Good, fmt.Sprintf("%s %s.", done, h.ID)) })
}

func (s *Screen) askForReply(desk card.Desk, h guard.Handoff) {
	desk.Write(card.Form{
		Title: "Answer " + string(h.ID), Label: "Reply", Verb: "send", Required: true, Replies: desk.Card.Wording.Replies(),
		Placeholder: "the customer reads this in their chat",
		Send:        func(reply string) tea.Cmd { return s.answerHandoff(h, reply, false, "Answered") },
	})
}

func (s *Screen) askToClose(h guard.Handoff) {
	rows := []view.Row{{Label: "For", Text: h.Name}, {Label: "About", Text: "(unverified) " + view.Line(h.Text)}}
	if h.AnsweredBy == "" {
		rows = append([]view.Row{{Label: "Careful", Tone: view.Held, Text: "nobody has answered it here"}}, rows...)
	}
	s.env.Open(&dialog.Confirm{
		Env: s.env, Title: fmt.Sprintf("Close %s?", h.ID), Rows: rows, Verb: "close",
		Yes: func() tea.Cmd { return s.answerHandoff(h, "", true, "Closed") },
	})
}
