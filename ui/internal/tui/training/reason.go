package training

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/ui/internal/drill"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// reasons is a picker in which a digit chooses at once, since a drill asks for a reason on every card.
type reasons struct{ *dialog.Picker[guard.Reason] }

func digit(reason guard.Reason) string {
	if i := slices.Index(guard.Reasons(), reason); i < 10 {
		return strconv.Itoa((i + 1) % 10)
	}
	return ""
}

// Keys implements screen.Dialog.
func (r reasons) Keys() []bind.Map {
	var digits bind.Map
	for _, reason := range r.List.Items() {
		digits.Bindings = append(digits.Bindings, bind.Binding{
			Keys: bind.Keys(digit(reason)), Pace: bind.Last, Do: func() tea.Cmd { return r.Picked(reason) },
		})
	}
	return append(r.Picker.Keys(), digits)
}

func (s *Screen) askWhy(a drill.Answer) tea.Cmd {
	title := "Why " + string(a.Decision) + " it?"
	switch a.Decision {
	case drill.Escalate:
		title = "Escalate it: what do you make of the claim?"
	case drill.Exception:
		title = "Why grant an exception?"
	}
	picker := &dialog.Picker[guard.Reason]{Env: s.env, Title: title + " Press a digit", Picked: func(reason guard.Reason) tea.Cmd {
		a.Reason = reason.Code
		return s.answer(a)
	}}
	picker.List = widget.List[guard.Reason]{
		Columns: []widget.Column{{Width: 1}, {Width: 18}, {}},
		Key:     func(reason guard.Reason) string { return string(reason.Code) },
		Row: func(reason guard.Reason) []widget.Cell {
			return []widget.Cell{{Text: digit(reason)}, {Text: strings.ReplaceAll(string(reason.Code), "_", " ")}, {Text: reason.Means, Tone: view.Faint}}
		},
	}
	picker.List.Set(guard.Reasons())
	s.env.Open(reasons{picker})
	return nil
}
