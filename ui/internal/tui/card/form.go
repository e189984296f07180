package card

import (
	"cmp"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// OptionalNote is the placeholder of a private note.
const OptionalNote = "optional; the customer never sees it"

// Form describes a dialog that takes one line of text.
type Form struct {
	Title string
	Rows  []view.Row
	// Label names the text, Verb says what enter does, and Text is what is there at first.
	Label, Verb, Placeholder, Text string
	Required                       bool
	// Harmless says that enter writes nothing, and so needs no pause before it.
	Harmless bool
	// Replies can be picked in place of typing.
	Replies []guard.SavedReply
	Send    func(text string) tea.Cmd
}

type form struct {
	Desk
	Form
	input *widget.Input
	// reply is the saved reply that was last picked, or -1.
	reply int
}

// Write opens a form.
func (d Desk) Write(f Form) { d.Env.Open(d.form(f)) }

func (d Desk) form(f Form) *form {
	input := widget.NewInput(f.Placeholder)
	input.Set(f.Text)
	return &form{Desk: d, Form: f, input: input, reply: -1}
}

// Keys implements screen.Dialog.
func (f *form) Keys() []bind.Map {
	text := strings.TrimSpace(f.input.Value())
	send := bind.Binding{
		Keys: bind.Keys("enter"), Hint: f.Verb, Help: "Go ahead", Pace: bind.Alone,
		Disabled: cmp.Or(bind.Unless(text != "" || !f.Required, "Write something first, or press esc."),
			bind.Unless(f.input.Dropped() == 0, "That is too long, and its end was left out: shorten it.")),
		Do: func() tea.Cmd { f.Env.Close(); return f.Send(text) },
	}
	if f.Harmless {
		send.Pace = bind.Last
	}
	none := bind.Unless(f.Replies != nil, "There are no saved replies here: `console wording` adds them.")
	next := bind.Binding{Keys: bind.Keys("down"), Help: "Take the next saved reply", Disabled: none, Do: bind.Run(func() { f.take(f.reply + 1) })}
	if f.Replies != nil {
		next.Hint = "saved reply"
	}
	return []bind.Map{{Title: "Notes, questions and replies", Type: f.input.Type, Bindings: []bind.Binding{
		send, next,
		{Keys: bind.Keys("up"), Help: "Take the saved reply before", Disabled: none, Do: bind.Run(func() { f.take(max(f.reply, 0) - 1) })},
		{Keys: bind.Keys("esc"), Hint: "cancel", Help: "Leave it as it is", Do: bind.Run(f.Env.Close)},
	}}}
}

// take puts a saved reply after what the reviewer has typed, in place of the one taken before.
func (f *form) take(reply int) {
	own := f.input.Value()
	if f.reply >= 0 {
		own = strings.TrimSuffix(own, view.Line(f.Replies[f.reply].Text))
	}
	f.reply = (reply + len(f.Replies)) % len(f.Replies)
	f.input.Set(view.Line(own + " " + f.Replies[f.reply].Text))
}

// View implements screen.Dialog.
func (f *form) View(size look.Size) look.Block {
	styles, width := f.Env.Styles, size.Inner().Width
	body := styles.Rows(f.Rows, width)
	if f.Replies != nil {
		var names []string
		for i, reply := range f.Replies[max(f.reply-1, 0):] {
			style := styles.Faint
			if i+max(f.reply-1, 0) == f.reply {
				style = styles.Strong
			}
			names = append(names, style.Render(view.Line(reply.Name)))
		}
		label := styles.Faint.Render(look.Fit("Saved ↓", look.LabelWidth))
		body = append(body, look.Cut(label+strings.Join(names, styles.Faint.Render(" · ")), width))
	}
	line := styles.Strong.Render(look.Fit(f.Label, look.LabelWidth)) + f.input.View(styles, width-look.LabelWidth, true)
	return f.dock(f.Title, withLast(body, look.Block{line}, size), size)
}
