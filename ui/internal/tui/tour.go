package tui

import (
	"context"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"countersign/ui/internal/sandbox/demo"
	"countersign/ui/internal/tui/chat"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/tour"
	"countersign/ui/internal/view"
)

// Tour shows the console on a stage, with a guide that plays the steps, until the user quits or ctx ends.
func Tour(ctx context.Context, stage *demo.Stage, steps []demo.Step) error {
	root := newConsole(ctx, stage.App(), look.NewStyles(lipgloss.NewRenderer(os.Stdout)))
	return show(ctx, tour.New(toured{root}, stage, steps, tour.Dwell), root)
}

// toured is the console as a [tour.Console].
type toured struct{ *console }

func (c toured) Base() *screen.Env { return c.base }
func (c toured) Env() *screen.Env  { return c.env }
func (toured) Smallest() look.Size { return smallest }

func (c toured) Chat() *chat.Screen {
	for _, tab := range c.tabs {
		if found, ok := tab.Screen.(*chat.Screen); ok {
			return found
		}
	}
	panic("the console has no chat")
}

// Reload doesn't wait for the watcher, which would notice the new store in the middle of a step.
func (c toured) Reload() tea.Cmd {
	c.watcher.loads.Drop()
	c.watcher.loaded, c.message = false, view.Row{}
	c.startAfresh()
	return c.Sync()
}
