package holds

import (
	"fmt"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// edit is the dialog that lowers a hold, by leaving out lines or by naming an amount.
type edit struct {
	owner    *Screen
	card     guard.Card
	lines    widget.List[store.Line]
	dropped  map[store.LineID]bool
	amount   *widget.Input
	byAmount bool
}

func newEdit(owner *Screen, card guard.Card) *edit {
	e := &edit{owner: owner, card: card, dropped: map[store.LineID]bool{}, amount: widget.NewInput("less than " + card.Money().String())}
	e.lines = widget.List[store.Line]{
		Columns: []widget.Column{{Width: 3}, {}, {From: 60}, {Width: 9, Right: true}},
		Key:     func(line store.Line) string { return string(line.ID) },
		Row: func(line store.Line) []widget.Cell {
			tick, tone := widget.Cell{Text: "[x]", Tone: view.Good}, view.Plain
			if e.dropped[line.ID] {
				tick, tone = widget.Cell{Text: "[ ]", Tone: view.Faint}, view.Faint
			}
			about := strings.Trim(line.Genre+", "+line.Artist, ", ")
			return []widget.Cell{
				tick, {Text: line.Title, Tone: tone}, {Text: about, Tone: view.Faint}, {Text: card.Currency.Format(line.Amount), Tone: tone},
			}
		},
	}
	e.lines.Set(view.Lines(card))
	e.byAmount = len(e.lines.Items()) < 2
	return e
}

// choice is the edit as it stands and what it would pay, or else what is wrong with it. The gate works the sum out
// again for itself.
func (e *edit) choice() (d guard.Decision, pays store.Money, problem string) {
	d.Choice, pays.Currency = guard.Approve, e.card.Currency
	if !e.byAmount {
		for _, line := range e.lines.Items() {
			if !e.dropped[line.ID] {
				d.Lines, pays.Amount = append(d.Lines, line.ID), min(pays.Amount+line.Amount, e.card.Amount)
			}
		}
		return d, pays, bind.Unless(d.Lines != nil, "Tick at least one line, or reject it instead.")
	}
	var err error
	d.Amount = strings.TrimSpace(e.amount.Value())
	switch pays.Amount, err = pays.Currency.Parse(d.Amount); {
	case d.Amount == "":
		problem = "Type the amount to pay."
	case err != nil:
		problem = err.Error()
	case pays.Amount > e.card.Amount:
		problem = fmt.Sprintf("An edit can only lower the %s that was proposed.", e.card.Money())
	case pays.Amount <= 0:
		problem = "That leaves nothing to pay: reject it instead."
	}
	return d, pays, problem
}

// Keys implements screen.Dialog.
func (e *edit) Keys() []bind.Map {
	decision, pays, problem := e.choice()
	tick, all, other := "tick", "all or none", "by amount"
	if e.byAmount {
		tick, all, other = "", "", "by lines"
	}
	keys := bind.Map{Title: "Editing a hold", Bindings: []bind.Binding{
		{Keys: bind.Keys("space x"), Hint: tick, Help: "Tick or untick a line", Do: bind.Run(e.toggle)},
		{Keys: bind.Keys("a"), Hint: all, Help: "Tick all lines, or none", Do: bind.Run(e.toggleAll)},
		{Keys: bind.Keys("tab"), Hint: other, Help: "Switch between lines and an amount", Do: bind.Run(func() { e.byAmount = !e.byAmount }),
			Disabled: bind.Unless(len(e.lines.Items()) > 1, "It has no lines to choose between.")},
		{Keys: bind.Keys("enter"), Hint: "continue", Help: "Go on to confirm", Disabled: problem, Pace: bind.Last,
			Do: bind.Run(func() { e.confirm(decision, pays) })},
		{Keys: bind.Keys("esc"), Hint: "cancel", Help: "Leave it as it is", Do: bind.Run(e.owner.env.Close)},
	}}
	if e.byAmount {
		keys.Type = e.amount.Type
		return []bind.Map{keys}
	}
	return []bind.Map{keys, e.lines.Keys()}
}

func (e *edit) toggle() {
	line, _ := e.lines.Selected()
	e.dropped[line.ID] = !e.dropped[line.ID]
}

func (e *edit) toggleAll() {
	decision, _, _ := e.choice()
	for _, line := range e.lines.Items() {
		e.dropped[line.ID] = len(decision.Lines) == len(e.lines.Items())
	}
}

func (e *edit) confirm(decision guard.Decision, pays store.Money) {
	if pays.Amount == e.card.Amount && (e.byAmount || len(decision.Lines) == len(e.lines.Items())) {
		e.owner.askToApprove(e.card)
		return
	}
	row := view.Row{Label: "Pays", Tone: view.Good, Text: pays.String()}
	if !e.byAmount {
		row.Text += fmt.Sprintf(", for %d of %s", len(decision.Lines), view.Count(len(e.lines.Items()), "line"))
	}
	e.owner.confirm(e.card, decision, fmt.Sprintf("Approve %s for %s?", e.card.ID, pays),
		row, view.Row{Label: "Refused", Text: "the rest, which can't be asked for again unless a reviewer reopens it"})
}

// View implements screen.Dialog.
func (e *edit) View(size look.Size) look.Block {
	styles, room := e.owner.env.Styles, dialog.Room(size)
	var body look.Block
	if said := e.card.Session.Said(); said != "" {
		body = look.Paragraph(styles.Faint, "“"+view.Line(said)+"”", room.Width)
		body = body[:min(len(body), 2)]
	}
	body = append(body, "")
	if e.byAmount {
		body = append(body, styles.Strong.Render("Amount  ")+e.amount.View(styles, room.Width-8, true))
	} else {
		body = append(body, e.lines.View(styles, look.Size{Width: room.Width, Height: room.Height - len(body) - 2})...)
	}
	_, pays, problem := e.choice()
	sum := look.Block{look.Spread("", "Pays "+styles.Strong.Render(pays.String())+" of the "+e.card.Money().String()+" proposed", room.Width)}
	if problem != "" {
		sum = styles.Marked(view.Held, problem, room.Width)
	}
	return dialog.Box(styles, fmt.Sprintf("Edit %s, for %s", e.card.ID, e.card.Name), append(append(body, ""), sum...), size)
}
