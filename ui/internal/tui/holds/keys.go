package holds

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/store"
	"countersign/ui/internal/tui/bind"
)

// Keys implements screen.Screen.
func (s *Screen) Keys() []bind.Map {
	unready, step := s.unready(), func(by int) func() tea.Cmd {
		return func() tea.Cmd {
			s.turnTo((s.shelf + by + len(s.shelves)) % len(s.shelves))
			return s.Refresh()
		}
	}
	// Each handler keeps the card that was on screen when its key was pressed.
	shown := s.detail
	bindings := append(s.decisionKeys(),
		bind.Binding{Keys: bind.Keys("t"), Hint: "transcript", Help: "Read the conversation behind it", Disabled: unready,
			Do: bind.Run(func() { s.showTranscript(shown) })},
		bind.Binding{Keys: bind.Keys("l right"), Hint: "lists", Help: "Show the next list: waiting, handoffs, payouts, all", Do: step(1)},
		bind.Binding{Keys: bind.Keys("h left"), Help: "Show the list before", Do: step(-1)},
		bind.Binding{Keys: bind.Keys("enter"), Hint: "whole card", Help: "Show the whole card", Disabled: unready,
			Do: bind.Run(func() { s.showWhole(shown) })},
	)
	return []bind.Map{
		{Title: "Holds", Bindings: bindings}, s.list.Keys(),
		newEdit(s, shown.card).Keys()[0].Listed(), newReject(s, shown.card).Keys()[0].Listed(),
	}
}

// unready says why there is no card to act on.
func (s *Screen) unready() string {
	selected, ok := s.list.Selected()
	return cmp.Or(bind.Unless(ok, "Nothing is selected."), bind.Unless(selected.key() == s.detail.key(), "The card is still loading."),
		bind.Unless(!s.deciding, "Your last decision is still being written."))
}

func (s *Screen) decisionKeys() []bind.Binding {
	card, barred := s.detail.card, ""
	if card.Barred != nil {
		barred = card.Barred.Error()
	}
	held := card.Status == store.Held
	noAction := cmp.Or(s.unready(), bind.Unless(card.ID != "", "A handoff asks for no action, so there is nothing to decide."))
	closed := cmp.Or(noAction, bind.Unless(held, barred))
	decision := func(key, hint, help, disabled string, offered bool, open func()) bind.Binding {
		if !offered {
			hint = ""
		}
		return bind.Binding{Keys: bind.Keys(key), Hint: hint, Help: help, Disabled: disabled, Pace: bind.Last, Do: bind.Run(open)}
	}
	reopenable := !held && card.ID != "" && (card.Status != store.Applied || card.Edited())
	return []bind.Binding{
		decision("a", "approve", "Approve it as proposed", cmp.Or(noAction, barred), held, func() { s.askToApprove(card) }),
		decision("e", "edit", "Approve part of it: some lines, or a lower amount",
			cmp.Or(closed, bind.Unless(card.Amount > 0, "It has no amount to lower.")), held, func() { s.env.Open(newEdit(s, card)) }),
		decision("r", "reject", "Reject it, with a reason", closed, held, func() { s.env.Open(newReject(s, card)) }),
		decision("x", "escalate", "Leave it for someone else to approve", closed, held, func() { s.askToEscalate(card) }),
		decision("o", "reopen", "Put a rejected, edited, expired or blocked action back in the queue",
			cmp.Or(noAction, bind.Unless(reopenable, "Only a rejected, edited, expired or blocked action can be reopened.")),
			reopenable, func() { s.askToReopen(card) }),
	}
}
