package holds

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/drill"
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
	decision.Action = card.ID
	write := func(context.Context) (store.Action, error) { return a.Gate.Decide(a.Reviewer, decision) }
	return writeAtOnce(s, write, func(store.Action) { s.env.Say(view.Good, done) })
}

func (s *Screen) claimOrRelease(card guard.Card) tea.Cmd {
	if card.ClaimedBy != "" {
		return s.touch(card, guard.Decision{Choice: guard.Release}, fmt.Sprintf("Released %s.", card.ID))
	}
	return s.touch(card, guard.Decision{Choice: guard.Claim}, fmt.Sprintf("Claimed %s: others see that you have it.", card.ID))
}

func (s *Screen) askForNote(card guard.Card) {
	s.open(newForm(s, form{
		title: "A private note on " + string(card.ID), rows: s.about(card), label: "Note", verb: "save", required: true,
		send: func(note string) tea.Cmd {
			return s.touch(card, guard.Decision{Choice: guard.Annotate, Note: note}, fmt.Sprintf("Noted on %s.", card.ID))
		},
	}, "for reviewers; the customer never sees it"))
}

func (s *Screen) askToGrant(card guard.Card, kind store.GrantKind) {
	a := s.env.App
	means := map[store.GrantKind]string{
		store.GrantOverride:  "once, a block that the policy lets a lead override becomes a hold; reopen a blocked card to use it",
		store.GrantException: "rules that ask for an exception ticket find one for this customer, from now on",
	}[kind]
	rows := []view.Row{{Label: "For", Text: card.Name}, {Label: "Then", Tone: view.Held, Text: means}}
	s.open(newForm(s, form{
		title: fmt.Sprintf("Grant an %s?", kind), rows: rows, label: "Why", verb: "grant", required: true,
		send: func(note string) tea.Cmd {
			grant := func(context.Context) (string, error) { return a.Gate.Grant(a.Reviewer, kind, card.Customer, note) }
			return writeAtOnce(s, grant, func(issued string) {
				// A message would go at the next key, and a token is never shown again.
				s.open(dialog.Rows(s.env, fmt.Sprintf("Granted an %s", kind), append(rows,
					view.Row{Label: "Code", Tone: view.Good, Text: issued},
					view.Row{Tone: view.Faint, Text: "Only an outside agent needs the code. Copy it now if one does."})))
			})
		},
	}, "for the trail; the customer never sees it"))
}

func (s *Screen) askToDispute(card guard.Card) {
	a, invoice, charge := s.env.App, store.InvoiceID(""), "no invoice in particular"
	if card.Bill != nil {
		invoice, charge = card.Bill.ID, "invoice "+string(card.Bill.ID)
	}
	s.open(newForm(s, form{
		title: "Record a dispute?", label: "Note", verb: "record", required: true,
		rows: []view.Row{
			{Label: "For", Text: card.Name}, {Label: "On", Text: charge},
			{Label: "Then", Tone: view.Held, Text: "the rules count it until `console dispute close` ends it"},
		},
		send: func(note string) tea.Cmd {
			open := func(context.Context) (store.Dispute, error) {
				return a.Gate.OpenDispute(a.Reviewer, card.Customer, invoice, note)
			}
			return writeAtOnce(s, open, func(d store.Dispute) { s.env.Say(view.Good, fmt.Sprintf("Recorded dispute %s on %s.", d.ID, charge)) })
		},
	}, "what the bank said, or its reference"))
}

func (s *Screen) addToTraining(card guard.Card) tea.Cmd {
	a := s.env.App
	s.env.Say(view.Faint, "Making a training case…")
	add := func(ctx context.Context) (drill.Added, error) { return drill.Add(ctx, a.Gate, a.Reviewer, card.ID) }
	return writeAtOnce(s, add, func(added drill.Added) { s.env.Say(view.Good, added.String()) })
}

func (s *Screen) answerHandoff(h guard.Handoff, reply string, closing bool, done string) tea.Cmd {
	a := s.env.App
	answer := func(context.Context) (store.Handoff, error) {
		return a.Gate.AnswerHandoff(a.Reviewer, h.ID, reply, closing)
	}
	return writeAtOnce(s, answer, func(store.Handoff) { s.env.Say(view.Good, fmt.Sprintf("%s %s.", done, h.ID)) })
}

func aboutHandoff(h guard.Handoff) []view.Row {
	return []view.Row{{Label: "For", Text: h.Name}, {Label: "About", Text: "(unverified) " + view.Line(h.Text)}}
}

func (s *Screen) askForReply(h guard.Handoff) {
	s.open(newForm(s, form{
		title: "Answer " + string(h.ID), rows: aboutHandoff(h), label: "Reply", verb: "send", required: true,
		send: func(reply string) tea.Cmd { return s.answerHandoff(h, reply, false, "Answered") },
	}, "the customer reads this in their chat"))
}

func (s *Screen) askToClose(h guard.Handoff) {
	rows := aboutHandoff(h)
	if h.AnsweredBy == "" {
		rows = append([]view.Row{{Label: "Careful", Tone: view.Held, Text: "nobody has answered it here"}}, rows...)
	}
	s.open(&dialog.Confirm{
		Env: s.env, Title: fmt.Sprintf("Close %s?", h.ID), Rows: rows, Verb: "close",
		Yes: func() tea.Cmd { return s.answerHandoff(h, "", true, "Closed") },
	})
}
