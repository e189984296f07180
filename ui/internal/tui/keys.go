package tui

import (
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/tui/bind"
	deciding "countersign/ui/internal/tui/card"
	"countersign/ui/internal/tui/customer"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/help"
	"countersign/ui/internal/tui/screen"
)

// keys are those that work just now.
func (c *console) keys() bind.Map {
	switch top := c.dialog().(type) {
	case nil:
		return bind.Active(append(c.inView().Keys(), c.everywhere())...)
	case *dialog.Pager: // as Help itself is
		return bind.Active(top.Keys()...)
	default:
		// It has no hint, since a dialog's own keys fill the footer.
		list := bind.Binding{Keys: bind.Keys("? f1"), Do: bind.Run(func() { c.Open(help.New(c.env, append(top.Keys(), c.allKeys()...))) })}
		return bind.Active(append(top.Keys(), bind.Map{Bindings: []bind.Binding{list}})...)
	}
}

func (c *console) everywhere() bind.Map {
	show := func(i int) func() tea.Cmd {
		return func() tea.Cmd { return c.Show(c.tabs[(i+len(c.tabs))%len(c.tabs)].name, "") }
	}
	bindings := []bind.Binding{
		{Keys: bind.Keys("ctrl+f f"), Hint: "find", Help: "Find a customer, order or request", Pace: bind.Last,
			Do: bind.Run(func() { c.Open(customer.NewFinder(c.env)) })},
		{Keys: bind.Keys("tab"), Hint: "screens", Help: "Go to the next screen", Do: show(c.current + 1)},
		{Keys: bind.Keys("shift+tab"), Help: "Go to the screen before", Do: show(c.current - 1)},
	}
	for i, t := range c.tabs {
		bindings = append(bindings, bind.Binding{Keys: []string{strconv.Itoa(i + 1)}, Help: "Go to " + string(t.name), Do: show(i)})
	}
	return bind.Map{Title: "Everywhere", Bindings: append(bindings,
		bind.Binding{Keys: bind.Keys("q ctrl+c"), Hint: "quit", Help: "Quit", Pace: bind.Last, Do: func() tea.Cmd { return tea.Quit }},
		bind.Binding{Keys: bind.Keys("? f1"), Hint: "help", Help: "List the keys", Do: bind.Run(func() {
			inUse := slices.DeleteFunc(c.inView().Keys(), func(mode bind.Map) bool { return mode.Off })
			c.Open(help.New(c.env, slices.Concat([]bind.Map{help.First()}, inUse, c.allKeys())))
		})},
	)}
}

// allKeys lists every mode of every screen.
func (c *console) allKeys() []bind.Map {
	modes := []bind.Map{help.First(), c.everywhere(), customer.NewFinder(c.env).Keys()[0]}
	for _, t := range c.tabs {
		if modes = append(modes, t.Keys()...); t.name == screen.Holds {
			modes = slices.Concat(modes, deciding.Keys(c.env), customer.New(c.env, screen.Place{}).Keys())
		}
	}
	return append(modes, (&dialog.Confirm{Env: c.env}).Keys()...)
}
