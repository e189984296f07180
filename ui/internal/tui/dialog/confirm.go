package dialog

import (
	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// Confirm asks before something is written. Only y agrees: enter means no.
type Confirm struct {
	Env   *screen.Env
	Title string
	Rows  []view.Row
	// Verb is what yes does, such as "approve".
	Verb string
	Yes  func() tea.Cmd
}

// Keys implements screen.Dialog.
func (c *Confirm) Keys() []bind.Map {
	return []bind.Map{{Title: "Confirming anything else", Bindings: []bind.Binding{
		{Keys: bind.Keys("y Y"), Hint: c.Verb, Help: "Go ahead", Pace: bind.Alone, Do: func() tea.Cmd {
			c.Env.CloseAll()
			return c.Yes()
		}},
		{Keys: bind.Keys("n N enter esc q"), Hint: "no", Help: "Go back, and change nothing", Do: bind.Run(c.Env.Close)},
	}}}
}

// View implements screen.Dialog.
func (c *Confirm) View(size look.Size) look.Block {
	styles, room := c.Env.Styles, Room(size)
	body := append(look.Block{""}, styles.Rows(c.Rows, room.Width)...)
	body = append(body[:min(len(body), max(room.Height-2, 0))], "", Answers(styles, c.Verb))
	return Box(styles, c.Title, body, size)
}

// Answers is the last line of a question that only y agrees to.
func Answers(styles *look.Styles, verb string) string {
	key := styles.Accent.Render
	return look.Spaces(look.LabelWidth) + key("y") + " yes, " + verb + "     " + key("n") + " or " + key("enter") + " no"
}
