package holds

import (
	"cmp"
	"slices"

	"countersign/store"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

func (s *Screen) cardPane(size look.Size) look.Block {
	styles, card := s.env.Styles, s.cardOf(s.detail)
	pane := look.Pane{
		Title: styles.Strong.Render(card.Title), Aside: styles.Tone(card.Tone).Render(view.Line(card.Standing)),
		Body: styles.Rows(card.Rows, size.Inner().Width), More: "enter",
	}
	if lines := s.invoiceLines(s.detail, size.Inner().Width); len(pane.Body)+len(lines) <= size.Inner().Height {
		pane.Body = append(pane.Body, lines...)
	}
	return styles.Pane(pane, size)
}

// cardOf lays out an action's card, or a handoff in the same shape.
func (s *Screen) cardOf(d detail) view.Card {
	now := s.env.App.Gate.Now()
	switch h := d.handoff; {
	case d.card.ID != "":
		card := view.CardOf(d.card, now)
		blocked := slices.ContainsFunc(d.card.Findings, func(f store.Finding) bool { return f.Effect == store.Blocked })
		if d.card.Status == store.Held && d.card.Barred != nil && !blocked { // a block has a row of its own
			card.Rows = append([]view.Row{{Label: "Barred", Tone: view.Blocked, Text: view.Line(d.card.Barred.Error())}}, card.Rows...)
		}
		if refusal, ok := s.refusals[d.card.ID]; ok {
			card.Rows = append([]view.Row{{Label: "Refused", Tone: view.Blocked, Text: refusal}}, card.Rows...)
		}
		return card
	case h.ID != "":
		rows := []view.Row{
			{Label: "Summary", Tone: view.Held, Text: "(unverified) " + view.Line(h.Text)},
			{Label: "Urgency", Text: string(h.Urgency)}, {Label: "Rep", Text: view.Line(cmp.Or(h.Rep, "none"))},
			{Label: "Answered", Text: view.Line(cmp.Or(string(h.AnsweredBy), "not yet"))}, {},
		}
		const latest = 6
		return view.Card{
			Title: view.Line(string(h.ID) + "  " + h.Name + " needs a person"), Standing: "waiting " + view.Span(now.Sub(h.At)), Tone: view.Held,
			Rows: append(rows, threadRows(d.thread[max(len(d.thread)-latest, 0):])...),
		}
	}
	return view.Card{}
}

// invoiceLines lists the lines that an action is for.
func (s *Screen) invoiceLines(d detail, width int) (lines look.Block) {
	styles := s.env.Styles
	for i, line := range view.Lines(d.card) {
		label := look.Spaces(look.LabelWidth)
		if i == 0 {
			lines, label = append(lines, ""), styles.Faint.Render(look.Fit("Lines", look.LabelWidth))
		}
		title := view.Line(line.Title) + "  " + styles.Faint.Render(view.Line(line.Genre))
		lines = append(lines, look.Spread(label+title, d.card.Currency.Format(line.Amount), width))
	}
	return lines
}

func threadRows(thread []store.Message) []view.Row {
	var evidence store.Evidence
	for _, message := range thread {
		evidence.Transcript = append(evidence.Transcript, store.Utterance{Role: message.Role, Text: message.Text})
	}
	return view.Transcript(evidence)
}

func (s *Screen) showWhole(d detail) {
	card := s.cardOf(d)
	s.open(&dialog.Pager{Env: s.env, Title: card.Title, Text: func(width int) look.Block {
		return append(s.env.Styles.Rows(card.Rows, width), s.invoiceLines(d, width)...)
	}})
}

func (s *Screen) showTranscript(d detail) {
	rows := append(view.Transcript(d.card.Session), threadRows(d.thread)...)
	if len(rows) == 0 {
		s.env.Say(view.Faint, "No conversation came with it.")
		return
	}
	s.open(dialog.Rows(s.env, "Transcript of "+d.key(), rows))
}
