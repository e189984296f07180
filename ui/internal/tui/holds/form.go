package holds

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

const optionalNote = "optional; the customer never sees it"

// form is a dialog that takes one line of text.
type form struct {
	title       string
	rows        []view.Row
	label, verb string
	required    bool
	send        func(text string) tea.Cmd

	env   *screen.Env
	input *widget.Input
}

func newForm(owner *Screen, f form, placeholder string) *form {
	f.env, f.input = owner.env, widget.NewInput(placeholder)
	return &f
}

// Keys implements screen.Dialog.
func (f *form) Keys() []bind.Map {
	text := strings.TrimSpace(f.input.Value())
	return []bind.Map{{Title: "Notes, questions and replies", Type: f.input.Type, Bindings: []bind.Binding{
		{Keys: bind.Keys("enter"), Hint: f.verb, Help: "Go ahead", Pace: bind.Alone,
			Disabled: bind.Unless(text != "" || !f.required, "Write something first, or press esc."),
			Do:       func() tea.Cmd { f.env.Close(); return f.send(text) }},
		{Keys: bind.Keys("esc"), Hint: "cancel", Help: "Leave it as it is", Do: bind.Run(f.env.Close)},
	}}}
}

// View implements screen.Dialog.
func (f *form) View(size look.Size) look.Block {
	styles, room := f.env.Styles, dialog.Room(size)
	body := append(look.Block{""}, styles.Rows(f.rows, room.Width)...)
	line := styles.Strong.Render(look.Fit(f.label, look.LabelWidth)) + f.input.View(styles, room.Width-look.LabelWidth, true)
	return dialog.Box(styles, f.title, append(body[:min(len(body), max(room.Height-2, 0))], "", line), size)
}
