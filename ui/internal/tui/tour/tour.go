// Package tour shows the console with a guide under it, which plays the demo's steps.
package tour

import (
	"context"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/sandbox/demo"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/chat"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// Dwell is how long each beat stays on screen: enough to read its caption aloud.
const Dwell = 7 * time.Second

// Console is the model that a tour wraps.
type Console interface {
	tea.Model
	screen.Host
	// Base lasts as long as the console. Env is the screens' copy of it, which Reload replaces.
	Base() *screen.Env
	Env() *screen.Env
	Chat() *chat.Screen
	// Reload gives a rebuilt store new screens at once.
	Reload() tea.Cmd
	// Smallest is the least window in which it is of use.
	Smallest() look.Size
}

// Tour is the console with a guide under it. It keeps four keys for itself, and passes on everything else.
type Tour struct {
	console Console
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

// New wraps a console that is open on the stage's store. Each beat stays on screen for dwell.
func New(console Console, stage *demo.Stage, steps []demo.Step, dwell time.Duration) *Tour {
	return &Tour{console: console, stage: stage, steps: steps, dwell: dwell, status: welcome()}
}

// Status is what the latest check found, or why there was none.
func (t *Tour) Status() string { return t.status.Text }

func welcome() view.Row {
	return view.Row{Tone: view.Faint, Text: "This store is a throw-away. Every step really runs, and you can type too."}
}

// Init implements tea.Model.
func (t *Tour) Init() tea.Cmd { return t.console.Init() }

// Update implements tea.Model.
func (t *Tour) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		t.size = look.Size{Width: msg.Width, Height: msg.Height}
		_, cmd := t.console.Update(tea.WindowSizeMsg{Width: msg.Width, Height: msg.Height - t.guideHeight()})
		return t, cmd
	case tea.KeyMsg:
		if binding, ok := t.keys().Find(msg.String()); ok {
			if t.resetting || t.tooSmall() {
				return t, nil
			}
			t.console.Say(view.Plain, "")
			return t, binding.Do()
		}
		t.yield(msg)
	}
	_, cmd := t.console.Update(msg)
	if p := t.playing; p != nil && p.env != nil && p.env != t.console.Env() {
		t.moveTo(t.at) // the presenter has rebuilt the store under the step
	}
	return t, cmd
}

// keys avoids letters and the keys that a text input, the screens or tmux have. Each has a function key too, for a
// terminal that keeps the first for itself.
func (t *Tour) keys() bind.Map {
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
func (t *Tour) yield(key tea.KeyMsg) {
	if t.playing != nil {
		t.playing.paused = true
	}
	if key.Type == tea.KeyEnter {
		t.console.Env().Model = t.console.Base().Model
	}
}

// back goes to the start of the step that is playing, or else to the one before.
func (t *Tour) back() {
	if t.playing != nil {
		t.moveTo(t.at)
	} else {
		t.moveTo(t.at - 1)
	}
}

// moveTo abandons the step that is playing, and waits before another.
func (t *Tour) moveTo(step int) {
	if t.playing != nil {
		t.playing.cancel()
	}
	t.at, t.playing, t.status = max(min(step, len(t.steps)), 0), nil, view.Row{}
}

func (t *Tour) reset() tea.Cmd {
	t.moveTo(0)
	t.resetting, t.status = true, view.Row{Tone: view.Faint, Text: "Resetting…"}
	rebuild := func(ctx context.Context) (struct{}, error) { return struct{}{}, t.stage.Reset(ctx) }
	return screen.Do(t.console.Base(), rebuild, func(_ struct{}, err error) tea.Cmd {
		if t.resetting, t.status = false, welcome(); err != nil {
			t.status = view.Row{Tone: view.Blocked, Text: err.Error()}
			return nil
		}
		return tea.Batch(t.console.Reload(), t.console.Show(screen.Personas, ""))
	})
}

func (t *Tour) tooSmall() bool {
	least := t.console.Smallest()
	return t.size.Width < least.Width || t.size.Height < least.Height
}

// View implements tea.Model.
func (t *Tour) View() string {
	if t.guideHeight() == 0 {
		return t.console.View()
	}
	return t.console.View() + "\n" + strings.Join(t.guide(), "\n")
}
