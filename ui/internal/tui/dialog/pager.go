package dialog

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// Pager shows text that may be longer than the window.
type Pager struct {
	Env   *screen.Env
	Title string
	// Text is called once for each width.
	Text func(width int) look.Block
	// Extra are keys of its owner's.
	Extra []bind.Binding

	lines look.Block
	room  look.Size
	top   int
}

// Rows is a pager of labelled rows.
func Rows(env *screen.Env, title string, rows []view.Row) *Pager {
	return &Pager{Env: env, Title: title, Text: func(width int) look.Block { return env.Styles.Rows(rows, width) }}
}

// Keys implements screen.Dialog.
func (p *Pager) Keys() []bind.Map {
	movement := widget.Movement(p.room.Height, len(p.lines), func(by int) tea.Cmd { p.scroll(by); return nil })
	if len(p.lines) > p.room.Height {
		movement.Bindings[0].Hint, movement.Bindings[1].Hint = "down", "up"
	}
	leave := bind.Binding{Keys: bind.Keys("esc q enter ?"), Hint: "close", Help: "Close it", Do: bind.Run(p.Env.Close)}
	return []bind.Map{{Bindings: p.Extra}, movement, {Bindings: []bind.Binding{leave}}}
}

func (p *Pager) scroll(by int) { p.top = max(min(p.top+by, len(p.lines)-p.room.Height), 0) }

// View implements screen.Dialog.
func (p *Pager) View(size look.Size) look.Block {
	size.Width = min(size.Width-2, 104)
	if size.Inner().Width != p.room.Width {
		p.lines = p.Text(size.Inner().Width)
	}
	p.room = size.Inner()
	p.scroll(0)
	end := min(p.top+p.room.Height, len(p.lines))
	pane := look.Pane{Title: p.Env.Styles.Strong.Render(view.Line(p.Title)), Focused: true, Body: p.lines[p.top:end]}
	if len(pane.Body) < len(p.lines) {
		pane.Foot = fmt.Sprintf("%d–%d of %d", p.top+1, end, len(p.lines))
	}
	size.Height = len(pane.Body) + 2
	return p.Env.Styles.Pane(pane, size)
}
