// Package tui is the full-screen console: a header, a footer, and the screens between them.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// Run shows the console until the user quits or ctx ends.
func Run(ctx context.Context, a *app.App) error { return RunAt(ctx, a, screen.Personas) }

// RunAt is Run, opening on the named screen.
func RunAt(ctx context.Context, a *app.App, first screen.Name) error {
	root := newConsole(ctx, a, look.NewStyles(lipgloss.NewRenderer(os.Stdout)))
	root.current = slices.IndexFunc(root.tabs, func(t tab) bool { return t.name == first })
	return show(ctx, root, root)
}

// show runs a model that is, or wraps, the console, and then has the console write what is waiting.
func show(ctx context.Context, model tea.Model, root *console) error {
	// A frame is one write, so the bell can't land inside one of its escape sequences.
	root.arrivals.ring = func() { _, _ = os.Stdout.WriteString("\a") }
	// The renderer wakes for each frame even when nothing changes, and this rate keeps an idle console under 1% of a core.
	_, err := tea.NewProgram(model, tea.WithContext(ctx), tea.WithAltScreen(), tea.WithFPS(20), tea.WithoutSignalHandler()).Run()
	if errors.Is(err, tea.ErrInterrupted) || ctx.Err() != nil {
		err = nil
	}
	return errors.Join(err, tell(os.Stdout, root.stop()))
}

// tell prints what was written on the way out, and returns the refusals.
func tell(out io.Writer, outcomes []view.Row) (err error) {
	for _, outcome := range outcomes {
		if outcome.Tone == view.Blocked {
			err = errors.Join(err, errors.New(outcome.Text))
		} else {
			_, _ = fmt.Fprintln(out, outcome.Text) // the terminal may be gone
		}
	}
	return err
}
