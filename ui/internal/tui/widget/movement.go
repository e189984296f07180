package widget

import (
	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/tui/bind"
)

// Movement is the keys that move through anything with lines, given how many make a page and how many there are.
func Movement(page, all int, move func(by int) tea.Cmd) bind.Map {
	by := func(n int) func() tea.Cmd { return func() tea.Cmd { return move(n) } }
	page = max(page-1, 1)
	return bind.Map{Title: "Lists and long text", Bindings: []bind.Binding{
		{Keys: bind.Keys("j down"), Help: "Move down", Do: by(1)},
		{Keys: bind.Keys("k up"), Help: "Move up", Do: by(-1)},
		{Keys: bind.Keys("pgdown"), Help: "Move a page down", Do: by(page)},
		{Keys: bind.Keys("pgup"), Help: "Move a page up", Do: by(-page)},
		{Keys: bind.Keys("g home"), Help: "Go to the top", Do: by(-all)},
		{Keys: bind.Keys("G end"), Help: "Go to the end of what is loaded", Do: by(all)},
	}}
}
