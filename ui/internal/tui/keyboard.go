package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// pause is longer than the gap between two keys of a paste, and too short to feel.
const pause = 30 * time.Millisecond

// keyboard tells keys that a person pressed from those that came in a burst.
type keyboard struct {
	// received counts keys, and busy says that there has been no pause since the last.
	received int
	busy     bool
	// ignoring is set for the rest of a burst that has shown itself to be a paste.
	ignoring bool
	// waiting is a binding that will act if a pause comes next.
	waiting *bind.Binding
}

func (c *console) receive(key tea.KeyMsg) tea.Cmd {
	if key.Type == tea.KeyCtrlC {
		return tea.Quit
	}
	if c.tooSmall() {
		return nil // nobody can see what a key would do
	}
	if !c.keyboard.busy {
		c.message = view.Row{}
	}
	cmds := c.split(key)
	c.keyboard.received++
	n := c.keyboard.received
	return tea.Batch(append(cmds, tea.Tick(pause, func(time.Time) tea.Msg {
		return screen.Then(func() tea.Cmd { return c.paused(n) })
	}))...)
}

// split presses each key of a run such as "jjj", which arrives as one message. Text goes to an input whole.
func (c *console) split(key tea.KeyMsg) (cmds []tea.Cmd) {
	for key.Type == tea.KeyRunes && len(key.Runes) > 1 && !key.Paste && !c.keyboard.ignoring && c.keys().Type == nil {
		cmds = append(cmds, c.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: key.Runes[:1], Alt: key.Alt}))
		key.Runes, key.Alt = key.Runes[1:], false
	}
	return append(cmds, c.press(key))
}

func isText(key tea.KeyMsg) bool { return key.Type == tea.KeyRunes || key.Type == tea.KeySpace }

func (c *console) press(key tea.KeyMsg) tea.Cmd {
	keys, rushed := c.keys(), c.keyboard.busy
	if c.keyboard.waiting != nil && keys.Type != nil {
		keys.Type(space()) // it was a line break or a tab in pasted text
	} else if c.keyboard.waiting != nil {
		c.ignorePaste()
	}
	if c.keyboard.busy, c.keyboard.waiting = true, nil; c.keyboard.ignoring {
		return nil
	}

	name := key.String()
	if key.Type == tea.KeySpace {
		name = "space"
	}
	binding, bound := keys.Find(name)
	switch {
	case keys.Type != nil && key.Type == tea.KeyCtrlJ:
		return keys.Type(space())
	case keys.Type != nil && (isText(key) || !bound):
		return keys.Type(key)
	case key.Paste, bound && binding.Pace == bind.Alone && rushed:
		c.ignorePaste()
	case !bound:
	case binding.Pace != bind.Any, keys.Type != nil && key.Type == tea.KeyTab:
		c.keyboard.waiting = &binding
	default:
		return c.act(binding)
	}
	return nil
}

func (c *console) ignorePaste() {
	c.keyboard.ignoring = true
	c.Say(view.Held, "That looked like a paste, so it decided nothing. Press keys one at a time.")
}

func space() tea.KeyMsg { return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}} }

// paused is called a pause after the nth key. If no other has come, the key that was waiting for that acts.
func (c *console) paused(n int) tea.Cmd {
	if n != c.keyboard.received {
		return nil
	}
	waiting := c.keyboard.waiting
	if c.keyboard = (keyboard{received: n}); waiting == nil {
		return nil
	}
	// What was loading when the key was pressed may be there by now.
	if now, ok := c.keys().Find(waiting.Keys[0]); ok && waiting.Disabled != "" && now.Help == waiting.Help {
		return c.act(now)
	}
	return c.act(*waiting)
}

func (c *console) act(binding bind.Binding) tea.Cmd {
	if binding.Disabled != "" {
		c.Say(view.Held, binding.Disabled)
		return nil
	}
	return binding.Do()
}
