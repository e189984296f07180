package dialog

import (
	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
)

// Picker chooses one item of a list.
type Picker[T any] struct {
	Env    *screen.Env
	Title  string
	List   widget.List[T]
	Picked func(T) tea.Cmd
}

// Keys implements screen.Dialog.
func (p *Picker[T]) Keys() []bind.Map {
	item, ok := p.List.Selected()
	return []bind.Map{p.List.Keys(), {Bindings: []bind.Binding{
		{Keys: bind.Keys("enter"), Hint: "choose", Disabled: bind.Unless(ok, "There is nothing to choose."), Do: func() tea.Cmd {
			p.Env.Close()
			return p.Picked(item)
		}},
		{Keys: bind.Keys("esc q"), Hint: "close", Do: bind.Run(p.Env.Close)},
	}}}
}

// View implements screen.Dialog.
func (p *Picker[T]) View(size look.Size) look.Block {
	return Box(p.Env.Styles, p.Title, p.List.View(p.Env.Styles, Room(size)), size)
}
