package tui

import (
	"context"
	"os"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"countersign/ui/internal/demo"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// dwell is how long each beat stays on screen: enough to read its caption aloud.
const dwell = 7 * time.Second

// tour is the console with a guide under it. It keeps four keys for itself, and passes on everything else.
type tour struct {
	console *console
	stage   *demo.Stage
	steps   []demo.Step
	dwell   time.Duration

	size look.Size
	// at is the step that is playing or is next. It is len(steps) at the end.
	at int
	// playing is nil between steps.
	playing *performance
	// status is what the latest check found, or why there was none.
	status    view.Row
	resetting bool
}

// Tour shows the console on a stage, with a guide that plays the steps, until the user quits or ctx ends.
func Tour(ctx context.Context, stage *demo.Stage, steps []demo.Step) error {
	root := newTour(ctx, stage, steps, look.NewStyles(lipgloss.NewRenderer(os.Stdout)))
	return show(ctx, root, root.console)
}

func newTour(ctx context.Context, stage *demo.Stage, steps []demo.Step, styles *look.Styles) *tour {
	return &tour{console: newConsole(ctx, stage.App(), styles), stage: stage, steps: steps, dwell: dwell, status: welcome()}
}

func welcome() view.Row {
	return view.Row{Tone: view.Faint, Text: "This store is a throw-away. Every step really runs, and you can type too."}
}

// Init implements tea.Model.
func (t *tour) Init() tea.Cmd { return t.console.Init() }

// Update implements tea.Model.
func (t *tour) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		t.size = look.Size{Width: msg.Width, Height: msg.Height}
		_, cmd := t.console.Update(tea.WindowSizeMsg{Width: msg.Width, Height: msg.Height - t.guideHeight()})
		return t, cmd
	case tea.KeyMsg:
		if binding, ok := t.keys().Find(msg.String()); ok {
			if t.resetting || t.console.tooSmall() {
				return t, nil
			}
			t.console.message = view.Row{}
			return t, binding.Do()
		}
		t.yield(msg)
	}
	_, cmd := t.console.Update(msg)
	if p := t.playing; p != nil && p.env != nil && p.env != t.console.env {
		t.moveTo(t.at) // the presenter has rebuilt the store under the step
	}
	return t, cmd
}

// keys avoids letters and the keys that a text input, the screens or tmux have. Each has a function key too, for a
// terminal that keeps the first for itself.
func (t *tour) keys() bind.Map {
	play := bind.Binding{Keys: bind.Keys("ctrl+g f5"), Hint: "play", Do: t.play}
	skip := bind.Binding{Keys: bind.Keys("shift+right f7"), Hint: "skip", Do: bind.Run(func() { t.moveTo(t.at + 1) })}
	if t.playing != nil {
		play.Hint = "next"
	} else if t.at == len(t.steps) {
		play.Hint, skip.Hint = "", ""
	}
	return bind.Map{Bindings: []bind.Binding{
		play,
		{Keys: bind.Keys("shift+left f6"), Hint: "back", Do: bind.Run(t.back)},
		skip,
		{Keys: bind.Keys("ctrl+r f9"), Hint: "reset", Do: t.reset},
	}}
}

// yield lets the presenter take over: the step waits for them, and what they send goes to the real model.
func (t *tour) yield(key tea.KeyMsg) {
	if t.playing != nil {
		t.playing.paused = true
	}
	if key.Type == tea.KeyEnter {
		t.console.env.Model = t.console.base.Model
	}
}

// back goes to the start of the step that is playing, or else to the one before.
func (t *tour) back() {
	if t.playing != nil {
		t.moveTo(t.at)
	} else {
		t.moveTo(t.at - 1)
	}
}

// moveTo abandons the step that is playing, and waits before another.
func (t *tour) moveTo(step int) {
	if t.playing != nil {
		t.playing.cancel()
	}
	t.at, t.playing, t.status = max(min(step, len(t.steps)), 0), nil, view.Row{}
}

func (t *tour) reset() tea.Cmd {
	t.moveTo(0)
	t.resetting, t.status = true, view.Row{Tone: view.Faint, Text: "Resetting…"}
	rebuild := func(ctx context.Context) (struct{}, error) { return struct{}{}, t.stage.Reset(ctx) }
	return screen.Do(t.console.base, rebuild, func(_ struct{}, err error) tea.Cmd {
		if t.resetting, t.status = false, welcome(); err != nil {
			t.status = view.Row{Tone: view.Blocked, Text: err.Error()}
			return nil
		}
		return tea.Batch(t.afresh(), t.console.Show(screen.Personas, ""))
	})
}

// afresh gives a rebuilt store new screens at once. Left to the watcher, that would come in the middle of a step.
func (t *tour) afresh() tea.Cmd {
	c := t.console
	c.watcher.loads.Drop()
	c.watcher.loaded, c.message = false, view.Row{}
	c.startAfresh()
	return c.Sync()
}

// View implements tea.Model.
func (t *tour) View() string {
	if t.guideHeight() == 0 {
		return t.console.View()
	}
	return t.console.View() + "\n" + strings.Join(t.guide(), "\n")
}
