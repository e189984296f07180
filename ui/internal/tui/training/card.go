package training

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"countersign/store"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/tui/card"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// View implements screen.Screen.
func (s *Screen) View(size look.Size) look.Block {
	switch s.phase {
	case choosing:
		return s.lobby(size)
	case finished:
		return s.ending(size)
	}
	if s.phase == deciding {
		return s.desk(size)
	} else if !size.Wide() {
		return s.debriefPane(size)
	}
	left, right := size.Columns(size.Width * 11 / 20)
	marked := look.Pane{Title: s.env.Styles.Strong.Render(s.card.Face.Title), Body: s.cardText(left.Inner().Width), More: "c"}
	return look.Beside(s.env.Styles.Pane(marked, left), s.debriefPane(right))
}

// desk is the card just as the desk shows it. Where the queue would be is what a reviewer would know besides.
func (s *Screen) desk(size look.Size) look.Block {
	styles := s.env.Styles
	top, below := card.Layout(size)
	above := s.filePane(top)
	if size.Wide() {
		left, right := top.Columns(min(size.Width*4/7, 100))
		payments := look.Pane{Title: styles.Faint.Render("Payments"), Body: s.payments(right.Inner().Width), More: "p"}
		above = look.Beside(s.filePane(left), styles.Pane(payments, right))
	}
	return append(above, card.View(styles, s.card.Face, card.ContextOf(s.card.Hold, s.card.Now), "enter", below)...)
}

// place says that this is practice, and how far along it is.
func (s *Screen) place() string {
	done, word := len(s.run.Results), "PRACTICE"
	if s.retry {
		word = "PRACTICE, again"
	}
	if s.busy {
		return word + " …"
	}
	return fmt.Sprintf("%s %d/%d", word, done+1, done+s.run.Left())
}

func (s *Screen) keysAway() string {
	key := s.env.Styles.Accent.Render
	return key("p") + " payments  " + key("t") + " chat  " + key("b") + " handbook"
}

// cardText is all of the card, under the trainee's authority. After the answer, the rows that mattered are marked.
func (s *Screen) cardText(width int) (lines look.Block) {
	styles, face := s.env.Styles, s.card.Whole()
	if s.phase != debriefing {
		return slices.Concat(styles.Rows(s.card.Handbook[:1], width), look.Block{""}, card.Text(styles, face, width))
	}
	label := ""
	for _, row := range slices.Concat(face.Rows, face.Details) {
		label = cmp.Or(row.Label, label)
		lines = append(lines, s.marked(label, card.Row(styles, row, width-2))...)
	}
	return lines
}

func (s *Screen) marked(where string, lines look.Block) look.Block {
	mattered := slices.ContainsFunc(s.debrief.Right.Facts, func(f drill.Fact) bool { return f.Where == where })
	for i, line := range lines {
		if lines[i] = "  " + line; mattered && line != "" {
			lines[i] = s.env.Styles.Accent.Render("▌") + " " + line
		}
	}
	return lines
}

func (s *Screen) showCard() { s.page(s.card.Face.Title, s.cardText) }

func (s *Screen) filePane(size look.Size) look.Block {
	styles := s.env.Styles
	pane := look.Pane{
		Title: styles.Accent.Render(s.place()), Aside: styles.Faint.Render("you are " + s.card.Handbook[0].Text), Focused: true,
		Body: styles.Rows(s.card.File, size.Inner().Width), Foot: s.keysAway(),
	}
	// The other keys must stay in sight, so the note of hidden lines joins them and doesn't replace them.
	if len(pane.Body) > size.Inner().Height {
		pane.Foot = styles.Accent.Render("enter") + " more  " + pane.Foot
	}
	return styles.Pane(pane, size)
}

func ago(days int) string {
	if days == 0 {
		return "today"
	}
	return view.Count(days, "day") + " ago"
}

// payments lists what the customer has paid and been given back, with what each charge was for.
func (s *Screen) payments(width int) (lines look.Block) {
	const when = 13
	styles := s.env.Styles
	for _, entry := range s.card.Payments {
		what := strings.ReplaceAll(entry.What, "_", " ")
		if entry.Invoice != "" {
			what += " on " + string(entry.Invoice)
		}
		row := look.Hang(styles.Faint.Render(look.Fit(ago(entry.Days), when)), styles.Plain, what+": "+entry.State, width-11)
		row[0] = look.Spread(row[0], styles.Strong.Render(entry.String()), width)
		lines = append(lines, row...)
		for _, invoice := range s.card.Invoices {
			if entry.What != drill.Charge || invoice.ID != entry.Invoice {
				continue
			}
			for _, line := range invoice.Lines {
				lines = append(lines, styles.Faint.Render(look.Spread(look.Spaces(when+2)+withUnits(line), invoice.Currency.Format(line.Amount), width)))
			}
		}
	}
	if lines == nil {
		return look.Block{styles.Faint.Render("None are on record.")}
	}
	return lines
}

func withUnits(line store.Line) string {
	if line.Units() == 1 {
		return view.Line(line.Title)
	}
	return view.Line(fmt.Sprintf("%d × %s", line.Units(), line.Title))
}

func (s *Screen) debriefText(width int) look.Block {
	styles, d := s.env.Styles, s.debrief
	lines := append(styles.Rows(d.Rows(), width), "")
	lines = append(append(lines, look.Paragraph(styles.Plain, d.Right.Why, width)...), "")
	for _, fact := range d.Right.Facts {
		lines = append(lines, look.Hang(styles.Accent.Render(look.Fit(fact.Where, look.LabelWidth)), styles.Plain, fact.Text, width)...)
	}
	after := []view.Row{{Label: "The gate", Tone: view.Faint, Text: d.Gate}}
	if cost := d.Cost(); cost != "" {
		after = append([]view.Row{{Label: "Cost", Tone: view.Blocked, Text: cost}}, after...)
	}
	if d.Marks() < drill.FullMarks && !s.retry {
		after = append(after, view.Row{Label: "Next", Tone: view.Faint, Text: "this case will come back"})
	}
	return append(append(lines, ""), styles.Rows(after, width)...)
}

func verdict(score drill.Score) view.Tone {
	switch {
	case score.Marks() == drill.FullMarks:
		return view.Good
	case score.DecisionOK:
		return view.Held
	}
	return view.Blocked
}

func (s *Screen) debriefPane(size look.Size) look.Block {
	styles, tone := s.env.Styles, verdict(s.debrief.Score)
	return styles.Pane(look.Pane{
		Title: styles.Strong.Render(view.Line(s.card.Hold.Name + " · " + s.card.Skill)), Focused: true, Foot: s.keysAway(), More: "w",
		Aside: styles.Tone(tone).Render(fmt.Sprintf("%s %d of %d marks", look.Mark(tone), s.debrief.Marks(), drill.FullMarks)),
		Body:  s.debriefText(size.Inner().Width),
	}, size)
}
