package holds

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/card"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// detail is what is known of one row: an action's card, or a handoff laid out as one.
type detail struct {
	item
	// card has only the Wording for a handoff.
	card    guard.Card
	face    view.Card
	context card.Context
	// transcript is the whole conversation, with what an agent gave as evidence.
	transcript []view.Row
}

func (s *Screen) loadDetail() tea.Cmd {
	selected, ok := s.list.Selected()
	if !ok {
		s.detailLoads.Drop()
		s.detail = detail{}
		return nil
	}
	a, read := s.env.App, readAction
	if selected.action.ID == "" {
		read = readHandoff
	}
	load := screen.Load(s.env, &s.detailLoads, func(context.Context) (detail, error) { return read(a, selected) }, func(d detail) tea.Cmd {
		if s.detail = d; d.card.ID != "" {
			s.warnings[d.card.ID] = guard.Warnings(d.card.Signals)
		}
		if d.card.ID != "" && d.card.ID == s.kept.action.ID {
			s.kept.action = d.card.Listed
			s.arrange()
		}
		return nil
	})
	return tea.Batch(load, s.loadWarnings())
}

func readAction(a *app.App, row item) (d detail, err error) {
	if d.card, err = a.Gate.Card(a.Reviewer, row.action.ID); err != nil {
		return d, err
	}
	c, now := d.card, a.Gate.Now()
	d.item, d.face, d.context, d.transcript = row, view.CardOf(c, now), card.ContextOf(c, now), view.WholeSession(c)
	blocked := slices.ContainsFunc(c.Findings, func(f store.Finding) bool { return f.Effect == store.Blocked })
	if c.Status == store.Held && c.Barred != nil && !blocked { // a block has a row of its own
		d.face.Rows = append(d.face.Rows, view.Row{Label: "Not you", Part: view.Progress, Tone: view.Blocked, Text: view.Line(c.Barred.Error())})
	}
	return d, nil
}

func readHandoff(a *app.App, row item) (d detail, err error) {
	h, now := row.handoff, a.Gate.Now()
	dossier, err := a.Gate.Dossier(a.Reviewer, h.Customer)
	if err != nil {
		return d, err
	}
	thread, err := a.Gate.Conversation(a.Reviewer, h.Customer, h.Thread)
	if err != nil {
		return d, err
	}
	d.item, d.transcript = row, view.Messages(thread)
	d.face, d.context = handoffFace(h, dossier, thread, now), card.Context{Conversation: d.transcript, Orders: dossier.Orders, Now: now}
	d.card.Wording, err = a.Gate.Wording()
	return d, err
}

func handoffFace(h guard.Handoff, dossier guard.Dossier, thread []store.Message, now time.Time) view.Card {
	face := view.Card{Title: view.Line(string(h.ID) + "  " + h.Name + " needs a person"), Standing: "waiting " + view.Span(now.Sub(h.At)), Tone: view.Faint}
	add := func(part view.Part, label, text string) {
		if text != "" {
			face.Rows = append(face.Rows, view.Row{Part: part, Label: label, Text: view.Line(text)})
		}
	}
	var said store.Evidence
	reply := ""
	for _, message := range thread {
		if said.Transcript = append(said.Transcript, store.Utterance{Role: message.Role, Text: message.Text}); message.Role == store.SpeakerPerson {
			reply = message.Text
		}
	}
	words, summary := said.Said(), "(unverified) "+h.Text
	if isQuoted(h.Text, thread) {
		words, summary = h.Text, ""
	}
	if words != "" {
		add(view.Quote, "Said", "“"+words+"”")
	}
	if h.Urgency == store.UrgencyHigh {
		face.Rows = append(face.Rows, view.Row{Part: view.Alert, Tone: view.Held, Text: "the agent marked it urgent"})
	}
	add(view.Progress, "Summary", summary)
	if h.AnsweredBy != "" {
		add(view.Progress, "Answered", string(h.AnsweredBy)+": “"+reply+"”")
	}
	if dossier.Account != nil {
		face.Rows = append(face.Rows, view.Customer(*dossier.Account))
		add(view.Fact, "Email", dossier.Account.Details.Email)
	}
	add(view.Fact, "Rep", h.Rep)
	if len(dossier.Orders) > 0 {
		latest := dossier.Orders[0]
		add(view.Fact, "Latest", strings.TrimSuffix(fmt.Sprintf("order %s for %s, placed %s · %s", latest.Name(),
			latest.Currency.Format(latest.Total), view.Ago(latest.Date, now), view.OrderState(latest)), " · "))
	}
	return face
}

// isQuoted says whether a summary is only some of the customer's own messages, ending with their last.
func isQuoted(summary string, thread []store.Message) bool {
	var said []string
	for _, message := range thread {
		if message.Role == store.SpeakerCustomer {
			said = append(said, message.Text)
		}
	}
	parts := strings.Split(summary, " … ")
	return len(parts) <= len(said) && slices.Equal(parts, said[len(said)-len(parts):])
}

// face is the card as it shows now, with what only this console knows of it.
func (s *Screen) face() view.Card {
	face := s.detail.face
	if refusal, ok := s.refusals[s.detail.card.ID]; ok {
		face.Rows = append([]view.Row{{Part: view.Alert, Tone: view.Blocked, Text: refusal}}, face.Rows...)
	}
	if s.kept.handoff.ID != "" && s.kept.key() == s.detail.key() {
		face.Standing = "closed by a colleague"
	}
	return face
}

// desk opens dialogs about the card as it is shown, whatever happens to the queue meanwhile.
func (s *Screen) desk() card.Desk {
	shown := s.detail.card
	return card.Desk{
		Env: s.env, Card: shown, Face: s.face(), Context: s.detail.context,
		Decide: func(decision guard.Decision) tea.Cmd { return s.decide(decision, shown.Action) },
	}
}

func (s *Screen) showWhole(face view.Card) {
	s.env.Open(&dialog.Pager{Env: s.env, Title: face.Title, Text: func(width int) look.Block { return card.Text(s.env.Styles, face, width) }})
}

func (s *Screen) showTranscript(d detail) {
	if len(d.transcript) == 0 {
		s.env.Say(view.Faint, "No conversation came with it.")
		return
	}
	s.env.Open(dialog.Rows(s.env, "The conversation behind "+d.key(), d.transcript))
}

func (s *Screen) visit(d detail) tea.Cmd {
	if d.handoff.ID != "" {
		return s.env.Visit(screen.Place{Customer: d.handoff.Customer, Thread: d.handoff.Thread})
	}
	return s.env.Visit(screen.Place{Customer: d.card.Customer, Order: d.context.Order, Thread: d.card.Thread})
}

func (s *Screen) claimedByOther(a store.Action) bool {
	return a.Status == store.Held && a.ClaimedBy != "" && a.ClaimedBy.Folded() != s.env.App.Reviewer.Folded()
}
