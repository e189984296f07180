package tui

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"countersign/guard"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
)

const patience = 20 * time.Second

// user is a person at a running console. Every frame that they are shown is checked by flaw.
type user struct {
	t       *testing.T
	app     *app.App
	console *console
	program *tea.Program
	ended   chan struct{}

	mu    sync.Mutex
	frame string
	// rested is how many keys had been received when the keyboard last came to rest.
	sent, rested int
	drawn        chan struct{}
}

// burst is keys with no pause between them, as a terminal without bracketed paste sends pasted text.
type burst []tea.KeyMsg

func styles(profile termenv.Profile) *look.Styles {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	return look.NewStyles(renderer)
}

// sit opens a console at 80x24 whose countdowns take no time, and waits for it to have read the store.
func sit(t *testing.T, a *app.App) *user {
	return sitWith(t, a, func(_ time.Duration, then screen.Then) tea.Cmd { return func() tea.Msg { return then } })
}

func sitWith(t *testing.T, a *app.App, after func(time.Duration, screen.Then) tea.Cmd) *user {
	u := &user{t: t, app: a, console: newConsole(context.Background(), a, styles(termenv.ANSI)), drawn: make(chan struct{}, 1)}
	u.console.base.After, u.console.env.After = after, after
	u.start(u)
	u.sees(string(a.Reviewer) + " (")
	return u
}

// start runs a model at 80x24 until the test ends. It doesn't use teatest, whose output races with a change of title.
func (u *user) start(model tea.Model) {
	u.program = newProgram(context.Background(), model, frameTime, tea.WithInput(nil), tea.WithOutput(io.Discard))
	u.ended = make(chan struct{})
	go func() {
		defer close(u.ended)
		if _, err := u.program.Run(); err != nil {
			u.t.Error(err)
		}
	}()
	u.t.Cleanup(func() {
		u.program.Quit()
		u.waitForExit()
		u.console.stop()
	})
	u.program.Send(tea.WindowSizeMsg{Width: 80, Height: 24})
}

func (u *user) waitForExit() {
	u.t.Helper()
	select {
	case <-u.ended:
	case <-time.After(patience):
		u.t.Fatal("the console never closed")
	}
}

func (u *user) Init() tea.Cmd { return u.console.Init() }

func (u *user) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	keys, ok := msg.(burst)
	if !ok {
		_, cmd := u.console.Update(msg)
		return u, cmd
	}
	var cmds []tea.Cmd
	for _, key := range keys {
		_, cmd := u.console.Update(key)
		cmds = append(cmds, cmd)
	}
	return u, tea.Batch(cmds...)
}

func (u *user) View() string {
	frame := u.console.View()
	if problem := flaw(frame, u.console.size); problem != "" {
		u.t.Errorf("%s:\n%s", problem, frame)
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.frame = colours.ReplaceAllString(frame, ""); !u.console.keyboard.busy {
		u.rested = u.console.keyboard.received
	}
	select {
	case u.drawn <- struct{}{}:
	default:
	}
	return frame
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// flaw says what is wrong with a frame: its size, a character that could steer the terminal, or a card number.
func flaw(frame string, size look.Size) string {
	if size == (look.Size{}) {
		return ""
	}
	text := colours.ReplaceAllString(frame, "")
	lines := strings.Split(text, "\n")
	if len(lines) != size.Height {
		return fmt.Sprintf("%d lines at %v", len(lines), size)
	}
	for i, line := range lines {
		switch {
		case look.Width(line) > size.Width:
			return fmt.Sprintf("line %d is %d wide at %v", i+1, look.Width(line), size)
		case strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) }):
			return fmt.Sprintf("line %d has a control character: %q", i+1, line)
		case strings.Contains(line, "4242") && guard.Redact(line) != line:
			return fmt.Sprintf("line %d has a card number", i+1)
		}
	}
	return ""
}

func (u *user) waitFor(what string, met func() bool) {
	u.t.Helper()
	deadline := time.After(patience)
	for {
		u.mu.Lock()
		done, frame := met(), u.frame
		u.mu.Unlock()
		if done {
			return
		}
		select {
		case <-u.drawn:
		case <-deadline:
			u.t.Fatalf("never saw %s in:\n%s", what, frame)
		}
	}
}

var layout = regexp.MustCompile(`[\s│┃]+`)

// reads says whether the frame has a text, however it is wrapped or padded.
func (u *user) reads(text string) bool {
	return strings.Contains(layout.ReplaceAllString(u.frame, " "), text)
}

func (u *user) sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		u.waitFor(fmt.Sprintf("%q", text), func() bool { return u.reads(text) })
	}
}

func (u *user) seesNo(text string) {
	u.t.Helper()
	u.waitFor(fmt.Sprintf("the last of %q", text), func() bool { return !u.reads(text) })
}

func (u *user) send(keys ...tea.KeyMsg) {
	u.t.Helper()
	u.sent += len(keys)
	u.program.Send(burst(keys))
	u.waitFor("the keyboard at rest", func() bool { return u.rested == u.sent })
}

// key is a named key, or else a run of characters that arrive together.
func key(name string) tea.KeyMsg {
	for code := tea.KeyF20; code <= tea.KeyBackspace; code++ {
		if code != tea.KeyRunes && code.String() == name {
			return tea.KeyMsg{Type: code}
		}
	}
	if name == "space" {
		return space()
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// presses presses each key, with a pause after it.
func (u *user) presses(names ...string) {
	u.t.Helper()
	for _, name := range names {
		u.send(key(name))
	}
}

// floods sends text a character at a time, with no pauses.
func (u *user) floods(text string) {
	u.t.Helper()
	var keys []tea.KeyMsg
	for _, r := range text {
		name, special := map[rune]string{'\r': "enter", '\n': "ctrl+j", '\t': "tab", ' ': "space"}[r]
		if !special {
			name = string(r)
		}
		keys = append(keys, key(name))
	}
	u.send(keys...)
}

func (u *user) pastes(text string) {
	u.t.Helper()
	u.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
}

func (u *user) resizes(width, height int) {
	u.program.Send(tea.WindowSizeMsg{Width: width, Height: height})
}

// inside runs a function on the UI's goroutine.
func (u *user) inside(do func()) {
	done := make(chan struct{})
	u.program.Send(screen.Then(func() tea.Cmd { do(); close(done); return nil }))
	<-done
}

// plays picks a persona, starting from the Personas screen.
func (u *user) plays(name string) {
	u.t.Helper()
	u.presses("/", name, "enter")
	u.sees("· as " + name[:4])
	u.waitFor("the account", func() bool { return u.reads("^n new") })
}

func (u *user) says(text string) {
	u.t.Helper()
	u.presses(text, "enter")
}

// opensHolds goes to the queue and waits for its first card.
func (u *user) opensHolds() {
	u.t.Helper()
	u.presses("3")
	u.sees("H-4 Refund", "a approve")
}
