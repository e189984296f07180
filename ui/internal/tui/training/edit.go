package training

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/store"
	"countersign/ui/internal/drill"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// edit lowers an answer, with the same keys as at the desk. The card does the sums, as it does for a script's answer.
type edit struct {
	owner    *Screen
	lines    widget.List[store.Line]
	kept     []store.LineID
	amount   *widget.Input
	byAmount bool
}

func (s *Screen) edit(drill.Answer) tea.Cmd {
	hold := s.card.Hold
	e := &edit{owner: s, kept: slices.Clone(hold.Lines), byAmount: len(hold.Lines) < 2, amount: widget.NewInput("less than " + hold.Money().String())}
	e.lines = widget.List[store.Line]{
		Columns: []widget.Column{{Width: 3}, {}, {Width: 10, Right: true}},
		Key:     func(line store.Line) string { return string(line.ID) },
		Row: func(line store.Line) []widget.Cell {
			tick := map[bool]widget.Cell{true: {Text: "[x]", Tone: view.Good}, false: {Text: "[ ]"}}[slices.Contains(e.kept, line.ID)]
			return []widget.Cell{tick, {Text: line.Title}, {Text: hold.Currency.Format(line.Amount)}}
		},
	}
	e.lines.Set(view.Lines(hold))
	s.env.Open(e)
	return nil
}

func (e *edit) answer() (a drill.Answer, pays store.Money, problem string) {
	a = drill.Answer{Decision: drill.Approve, Lines: append([]store.LineID{}, e.kept...)}
	if e.byAmount {
		if a.Lines, a.Amount = nil, strings.TrimSpace(e.amount.Value()); a.Amount == "" {
			return a, pays, "Type the amount to pay."
		}
	}
	pays, err := e.owner.card.Pays(a)
	if err != nil {
		problem = err.Error()
	}
	return a, pays, problem
}

// Keys implements screen.Dialog.
func (e *edit) Keys() []bind.Map {
	answer, _, problem := e.answer()
	keys := bind.Map{Bindings: []bind.Binding{
		{Keys: bind.Keys("tab"), Hint: map[bool]string{false: "by amount", true: "by lines"}[e.byAmount],
			Disabled: bind.Unless(len(e.lines.Items()) > 1, "It has no lines to choose between."), Do: bind.Run(func() { e.byAmount = !e.byAmount })},
		{Keys: bind.Keys("enter"), Hint: "continue", Disabled: problem, Pace: bind.Last, Do: func() tea.Cmd { return e.owner.askWhy(answer) }},
		{Keys: bind.Keys("esc"), Hint: "cancel", Do: bind.Run(e.owner.env.Close)},
	}}
	if e.byAmount {
		keys.Type = e.amount.Type
		return []bind.Map{keys}
	}
	return []bind.Map{{Bindings: []bind.Binding{{Keys: bind.Keys("space x"), Hint: "tick", Do: bind.Run(e.toggle)}}}, keys, e.lines.Keys()}
}

func (e *edit) toggle() {
	line, _ := e.lines.Selected()
	if i := slices.Index(e.kept, line.ID); i >= 0 {
		e.kept = slices.Delete(e.kept, i, i+1)
	} else {
		e.kept = append(e.kept, line.ID)
	}
}

// View implements screen.Dialog.
func (e *edit) View(size look.Size) look.Block {
	styles, room, card := e.owner.env.Styles, dialog.Room(size), e.owner.card
	// The dialog covers the card, so it repeats the rows that an amount is worked out from.
	body := styles.Rows(slices.DeleteFunc(slices.Clone(card.Face.Rows), func(row view.Row) bool {
		return !slices.Contains([]string{"Money", "Said", "On file"}, row.Label)
	}), room.Width)
	body = append(body[:min(len(body), room.Height/3)], "")
	if e.byAmount {
		body = append(body, styles.Strong.Render(look.Fit("Amount", look.LabelWidth))+e.amount.View(styles, room.Width-look.LabelWidth, true))
	} else {
		body = append(body, e.lines.View(styles, look.Size{Width: room.Width, Height: room.Height - len(body) - 2})...)
	}
	_, pays, problem := e.answer()
	sum := look.Block{look.Spread("", "Pays "+styles.Strong.Render(pays.String())+" of the "+card.Hold.Money().String()+" proposed", room.Width)}
	if problem != "" {
		sum = styles.Marked(view.Held, problem, room.Width)
	}
	return dialog.Box(styles, "Approve part of it", slices.Concat(body, look.Block{""}, sum), size)
}
