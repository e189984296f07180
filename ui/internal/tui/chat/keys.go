package chat

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// Keys implements screen.Screen.
func (s *Screen) Keys() []bind.Map {
	modes := []bind.Map{s.typingKeys(), s.threadKeys(), s.browsingKeys()}
	if s.playing == nil {
		for i := range modes {
			modes[i].Off = true
		}
		pick := func() tea.Cmd { return s.env.Show(screen.Personas, "") }
		return append(modes, bind.Map{Bindings: []bind.Binding{{Keys: bind.Keys("enter"), Hint: "pick a persona", Do: pick}}})
	}
	// While the input has focus, the keys that it edits with are left to it.
	scrolling := widget.Movement(s.log.height, math.MaxInt32, func(by int) tea.Cmd { s.log.scroll(-by); return nil })
	if !s.browsing {
		scrolling.Bindings = slices.DeleteFunc(scrolling.Bindings, func(b bind.Binding) bool { return len(b.Keys) > 1 })
	}
	scrolling.Title = ""
	return append(modes, scrolling)
}

// busy says why the thread can't be written to or left just now.
func (s *Screen) busy() string {
	return cmp.Or(bind.Unless(s.resumed, "The conversation is still loading."),
		bind.Unless(s.turn == nil, "The agent is still answering. Press esc to cancel."))
}

func (s *Screen) escape() bind.Binding {
	binding := bind.Binding{Keys: bind.Keys("esc"), Help: "Cancel the turn that is running, or else leave the input"}
	if t := s.turn; t != nil && !t.over {
		binding.Hint, binding.Do = "cancel", bind.Run(func() { t.cancelled = true; t.cancel() })
		return binding
	}
	if binding.Do = bind.Run(func() { s.browsing = true }); !s.browsing {
		binding.Hint = "browse"
	}
	return binding
}

func (s *Screen) typingKeys() bind.Map {
	return bind.Map{Title: "Chat, while typing", Off: s.browsing, Type: s.typed, Bindings: []bind.Binding{
		{Keys: bind.Keys("enter"), Hint: "send", Help: "Send the message", Disabled: cmp.Or(s.busy(), s.tooLong()), Pace: bind.Last, Do: s.send},
		{Keys: bind.Keys("up"), Help: "Put the next suggested message in the input, or go through the agent's choices", Do: s.arrow(-1)},
		{Keys: bind.Keys("down"), Help: "The same, the other way", Do: s.arrow(1)},
	}}
}

// arrow goes down the agent's choices if it has offered some, and otherwise through the suggestions.
func (s *Screen) arrow(down int) func() tea.Cmd {
	return bind.Run(func() {
		if s.keystrokes++; !s.stepChoice(down) {
			s.suggest(-down)
		}
	})
}

// tooLong says why a message whose end was lost isn't sent.
func (s *Screen) tooLong() string {
	return bind.Unless(s.input.Dropped() == 0, fmt.Sprintf(
		"Not sent: it is %s over the limit of %d. Shorten it, or clear it with ctrl+u.",
		view.Count(s.input.Dropped(), "character"), guard.MaxMessage))
}

func (s *Screen) browsingKeys() bind.Map {
	return bind.Map{Title: "Chat, while browsing", Off: !s.browsing, Bindings: []bind.Binding{
		{Keys: bind.Keys("i enter"), Hint: "type", Help: "Go back to the input", Do: bind.Run(func() { s.browsing = false })},
	}}
}

func (s *Screen) threadKeys() bind.Map {
	// Each works with ctrl while typing, and as a plain letter too while browsing.
	letter := func(key string) []string {
		if s.browsing {
			return []string{key, "ctrl+" + key}
		}
		return []string{"ctrl+" + key}
	}
	hold := s.hold()
	keys := bind.Map{Title: "Chat (while browsing, these work without ctrl)", Bindings: []bind.Binding{
		{Keys: letter("o"), Hint: "review", Help: "Open the card of this customer's newest hold",
			Disabled: bind.Unless(hold != "", "Nothing of this customer's is waiting for review."),
			Do:       func() tea.Cmd { return s.env.Show(screen.Holds, hold) }},
		s.escape(),
		{Keys: letter("t"), Hint: "threads", Help: "Pick an earlier thread", Do: bind.Run(s.pickThread),
			Disabled: cmp.Or(s.busy(), bind.Unless(len(s.threads) > 0, "This customer has no threads yet."))},
		{Keys: letter("n"), Hint: "new", Help: "Start a new thread", Disabled: s.busy(), Do: func() tea.Cmd { return s.open("") }},
		{Keys: letter("p"), Hint: "prompt", Help: "Show a turn's exact prompt, plan and timing", Do: bind.Run(s.showTrace),
			Disabled: bind.Unless(s.log.turns > 0, "The agent hasn't answered in this thread yet.")},
	}}
	for i, binding := range keys.Bindings {
		if binding.Disabled != "" {
			keys.Bindings[i].Hint = "" // the footer has better uses for the room
		}
	}
	return keys
}
