package tui

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/agent"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// smallest is the least window in which the screens are of use.
var smallest = look.Size{Width: 60, Height: 16}

// console is the root model. It routes keys to the screen or dialog in view, and keeps the header true.
type console struct {
	// base lasts as long as the console. env is the screens' copy of it, and is replaced when the store is rebuilt.
	base, env     *screen.Env
	quit, dropEnv context.CancelFunc

	size    look.Size
	tabs    []tab
	current int
	// page is a customer's, over the current tab, or nil.
	page    screen.Screen
	dialogs []screen.Dialog
	message view.Row

	keyboard keyboard
	watcher  watcher
	verifier verifier
	arrivals arrivals
	window   window
}

func newConsole(ctx context.Context, a *app.App, styles *look.Styles) *console {
	c := &console{}
	ctx, c.quit = context.WithCancel(ctx)
	c.base = &screen.Env{
		Host: c, App: a, Styles: styles, Context: ctx, Work: &sync.RWMutex{}, After: after,
		Model: &screen.Model{State: screen.Looking},
	}
	c.startAfresh()
	return c
}

// startAfresh makes new screens, so that nothing read from an earlier store is shown or acted on.
func (c *console) startAfresh() {
	if c.dropEnv != nil {
		c.dropEnv()
	}
	c.env = new(*c.base)
	c.env.Context, c.dropEnv = context.WithCancel(c.base.Context)
	c.tabs, c.dialogs, c.verifier, c.keyboard.waiting = newTabs(c.env), nil, verifier{}, nil
	c.page, c.arrivals = nil, arrivals{}
}

// stop ends background work, writes what the screens were holding back, and gives any other write that is under way a
// moment to finish. It returns what became of the former.
func (c *console) stop() (outcomes []view.Row) {
	c.quit()
	for _, t := range c.tabs {
		if finisher, ok := t.Screen.(screen.Finisher); ok {
			outcomes = append(outcomes, finisher.Finish()...)
		}
	}
	done := make(chan struct{})
	go func() {
		c.base.Work.Lock()
		defer c.base.Work.Unlock()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(2 * time.Second):
	}
	return outcomes
}

// Init implements tea.Model.
func (c *console) Init() tea.Cmd {
	return tea.Batch(c.watch(0), c.sweepLater(), c.findModel(), c.index())
}

// index makes a store from an earlier release searchable. If that fails, the first search says why.
func (c *console) index() tea.Cmd {
	return screen.Try(c.base, func() error { return c.base.App.Gate.Index(c.base.Context, nil) }, func(error) tea.Cmd { return nil })
}

func (c *console) findModel() tea.Cmd {
	return screen.Do(c.base, c.base.App.Agent, func(found *agent.Agent, err error) tea.Cmd {
		if c.base.Model.Report(found, err); err != nil {
			return nil
		}
		return c.base.WarmModel()
	})
}

// Update implements tea.Model.
func (c *console) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		c.size = look.Size{Width: msg.Width, Height: msg.Height}
	case tea.KeyMsg:
		if c.Showing() == screen.Holds && c.arrivals.unseen > 0 {
			c.arrivals.unseen = 0
			return c, tea.Batch(c.retitle(), c.receive(msg))
		}
		return c, c.receive(msg)
	case tea.FocusMsg:
		c.window.away = false
	case tea.BlurMsg:
		c.window.away = true
	case screen.Then:
		return c, msg()
	}
	return c, nil
}

func (c *console) tooSmall() bool {
	return c.size.Width < smallest.Width || c.size.Height < smallest.Height
}

// View implements tea.Model.
func (c *console) View() string {
	styles := c.env.Styles
	if c.tooSmall() {
		return strings.Join(styles.Empty("Window too small", "Make it at least 60x16, or press ctrl+c to quit.", c.size).Fit(c.size), "\n")
	}
	header, footer := c.header(), c.footer()
	room := look.Size{Width: c.size.Width, Height: c.size.Height - len(header) - len(footer)}
	return strings.Join(slices.Concat(header, c.body(room), footer), "\n")
}

func (c *console) body(room look.Size) look.Block {
	switch top := c.dialog().(type) {
	case nil:
		return c.inView().View(room)
	case screen.Filler:
		return top.View(room)
	default:
		return c.env.Styles.Overlay(c.inView().View(room), top.View(room), room)
	}
}

func (c *console) dialog() screen.Dialog {
	if len(c.dialogs) == 0 {
		return nil
	}
	return c.dialogs[len(c.dialogs)-1]
}

// Open implements screen.Host.
func (c *console) Open(dialog screen.Dialog) { c.dialogs = append(c.dialogs, dialog) }

// Close implements screen.Host.
func (c *console) Close() { c.dialogs = c.dialogs[:max(len(c.dialogs)-1, 0)] }

// CloseAll implements screen.Host.
func (c *console) CloseAll() { c.dialogs = nil }

// Say implements screen.Host.
func (c *console) Say(tone view.Tone, text string) {
	c.message = view.Row{Tone: tone, Text: view.Line(text)}
}
