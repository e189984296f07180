// Package tui is the full-screen console: a header, a footer, and the screens between them.
package tui

import (
	"context"
	"errors"
	"os"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
)

// Run shows the console until the user quits or ctx ends.
func Run(ctx context.Context, a *app.App) error { return RunAt(ctx, a, screen.Personas) }

// RunAt is Run, opening on the named screen.
func RunAt(ctx context.Context, a *app.App, first screen.Name) error {
	root := newConsole(ctx, a, look.NewStyles(lipgloss.NewRenderer(os.Stdout)))
	root.current = slices.IndexFunc(root.tabs, func(t tab) bool { return t.name == first })
	defer root.stop()
	// The renderer wakes for each frame even when nothing changes, and this rate keeps an idle console under 1% of a core.
	_, err := tea.NewProgram(root, tea.WithContext(ctx), tea.WithAltScreen(), tea.WithFPS(20)).Run()
	if errors.Is(err, tea.ErrInterrupted) || ctx.Err() != nil {
		return nil
	}
	return err
}
