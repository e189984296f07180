package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/store"
	"countersign/ui/internal/tui/audit"
	"countersign/ui/internal/tui/chat"
	"countersign/ui/internal/tui/customer"
	"countersign/ui/internal/tui/holds"
	"countersign/ui/internal/tui/missed"
	"countersign/ui/internal/tui/personas"
	"countersign/ui/internal/tui/policy"
	"countersign/ui/internal/tui/reports"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/training"
)

type tab struct {
	name screen.Name
	screen.Screen
}

// newTabs registers the screens. A line here gives one its tab, its number key and its place in Help and the docs.
func newTabs(env *screen.Env) []tab {
	return []tab{
		{screen.Personas, personas.New(env)},
		{screen.Chat, chat.New(env)},
		{screen.Holds, holds.New(env)},
		{screen.Audit, audit.New(env)},
		{"Policy", policy.New(env)},
		{screen.Training, training.New(env)},
		{"Reports", reports.New(env)},
		{"Missed", missed.New(env)},
	}
}

// Show implements screen.Host.
func (c *console) Show(name screen.Name, at store.ActionID) tea.Cmd {
	c.current, c.page = slices.IndexFunc(c.tabs, func(t tab) bool { return t.name == name }), nil
	if linked, ok := c.tabs[c.current].Screen.(screen.Linked); ok {
		linked.Follow(at)
	}
	return c.tabs[c.current].Refresh()
}

// Showing implements screen.Host.
func (c *console) Showing() screen.Name { return c.tabs[c.current].name }

// Visit implements screen.Host.
func (c *console) Visit(place screen.Place) tea.Cmd {
	c.page = customer.New(c.env, place)
	return c.page.Refresh()
}

// Leave implements screen.Host.
func (c *console) Leave() { c.page = nil }

func (c *console) inView() screen.Screen {
	if c.page != nil {
		return c.page
	}
	return c.tabs[c.current].Screen
}

func (c *console) refreshTabs() tea.Cmd {
	var loads []tea.Cmd
	if c.page != nil {
		loads = append(loads, c.page.Refresh())
	}
	for i, t := range c.tabs {
		if _, badged := t.Screen.(screen.Badged); badged || i == c.current {
			loads = append(loads, t.Refresh())
		}
	}
	return tea.Batch(loads...)
}
