// Package tui is the full-screen console: a header, a footer, and the screens between them.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// Run shows the console until the user quits or ctx ends.
func Run(ctx context.Context, a *app.App) error { return RunAt(ctx, a, firstScreen(a)) }

// firstScreen is the queue, where the work is. A demo has nothing to show until someone plays a customer.
func firstScreen(a *app.App) screen.Name {
	if overview, err := a.Gate.Overview(a.Reviewer); err == nil && overview.Demo {
		return screen.Personas
	}
	return screen.Holds
}

// RunAt is Run, opening on the named screen.
func RunAt(ctx context.Context, a *app.App, first screen.Name) error {
	root := newConsole(ctx, a, look.NewStyles(lipgloss.NewRenderer(os.Stdout)))
	root.startAt(first)
	return show(ctx, root, root)
}

// Terminal is one that isn't the process's own, such as an SSH client's.
type Terminal struct {
	In io.Reader
	// Out must be safe for concurrent use.
	Out io.Writer
	// Colours is what it can show. Asking the terminal itself would hang on one that doesn't answer.
	Colours termenv.Profile
	// Sizes has its first size and then each change. The console ends when it is closed.
	Sizes <-chan look.Size
}

// RunOn is Run on another terminal, opening on the queue.
func RunOn(ctx context.Context, a *app.App, t Terminal) error {
	renderer := lipgloss.NewRenderer(t.Out)
	renderer.SetColorProfile(t.Colours)
	root := newConsole(ctx, a, look.NewStyles(renderer))
	root.base.Remote, root.env.Remote = true, true
	root.startAt(screen.Holds)
	program := newProgram(ctx, &paced{Model: root}, remoteFrameTime, tea.WithInput(t.In), tea.WithOutput(t.Out))
	go func() {
		for size := range t.Sizes {
			program.Send(tea.WindowSizeMsg{Width: size.Width, Height: size.Height})
		}
		program.Quit()
	}()
	return run(ctx, program, root, t.Out)
}

func (c *console) startAt(first screen.Name) {
	c.current = slices.IndexFunc(c.tabs, func(t tab) bool { return t.name == first })
}

// show runs a model that is, or wraps, the console on the process's own terminal.
func show(ctx context.Context, model tea.Model, root *console) error {
	return run(ctx, newProgram(ctx, model, frameTime), root, os.Stdout)
}

func newProgram(ctx context.Context, model tea.Model, frame time.Duration, options ...tea.ProgramOption) *tea.Program {
	return tea.NewProgram(model, append(options, tea.WithContext(ctx), tea.WithAltScreen(), tea.WithReportFocus(),
		tea.WithFPS(int(time.Second/frame)), tea.WithoutSignalHandler())...)
}

// The console borrows the window's title. It also turns wrapping off, so that text that a terminal draws wider than we
// measure it can spoil only its own line.
const (
	borrowWindow  = "\x1b[22;0t" + ansi.ResetModeAutoWrap
	restoreWindow = "\x1b]2;\a\x1b[23;0t" + ansi.SetModeAutoWrap
)

// run runs the program, and then has the console write what is waiting.
func run(ctx context.Context, program *tea.Program, root *console, out io.Writer) error {
	// A frame is one write, so nothing sent here can land inside one of its escape sequences.
	root.window.send = func(sequence string) { _, _ = io.WriteString(out, sequence) }
	root.window.send(borrowWindow)
	_, err := program.Run()
	root.window.send(restoreWindow)
	if errors.Is(err, tea.ErrInterrupted) || ctx.Err() != nil {
		err = nil
	}
	return errors.Join(err, tell(out, root.stop()))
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
