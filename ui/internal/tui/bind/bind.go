// Package bind describes keys. One record for each drives the key, the footer, Help and the docs.
package bind

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// Pace says how much quiet a key needs around it. A terminal without bracketed paste sends pasted text as keys, and
// only their timing tells the two apart.
type Pace int

const (
	// Any acts at once, and suits keys that only move about.
	Any Pace = iota
	// Last acts unless another key follows at once.
	Last
	// Alone acts only with a pause before and after it. Every key that confirms a decision needs this.
	Alone
)

// Binding is what a key does.
type Binding struct {
	// Keys are as Bubble Tea names them, with "space" for the space bar. The footer shows the first.
	Keys []string
	// Hint is a word or two for the footer. Without one the key is only in Help.
	Hint string
	Help string
	// Disabled says why the key does nothing just now, and is empty if it works.
	Disabled string
	Pace     Pace
	Do       func() tea.Cmd
}

// Keys splits a list of keys written with spaces between them.
func Keys(list string) []string { return strings.Fields(list) }

// Run adapts a handler that has nothing to do in the background.
func Run(handler func()) func() tea.Cmd {
	return func() tea.Cmd { handler(); return nil }
}

// Unless gives the reason for disabling a key if its condition is not met.
func Unless(met bool, reason string) string {
	if met {
		return ""
	}
	return reason
}

// Map is the keys of one mode of a screen.
type Map struct {
	Title string
	// Off marks a mode that the screen isn't in. Help still lists it.
	Off      bool
	Bindings []Binding
	// Type is set while a text input has focus. It gets all text, and every key that isn't bound.
	Type func(tea.KeyMsg) tea.Cmd
}

// Find returns the first binding of a key.
func (m Map) Find(key string) (Binding, bool) {
	for _, binding := range m.Bindings {
		if slices.Contains(binding.Keys, key) {
			return binding, true
		}
	}
	return Binding{}, false
}

// Active merges the modes that are on. The earlier wins a key that two have.
func Active(modes ...Map) (active Map) {
	for _, mode := range modes {
		if mode.Off {
			continue
		}
		active.Bindings = append(active.Bindings, mode.Bindings...)
		if active.Type == nil {
			active.Type = mode.Type
		}
	}
	return active
}

// Listed returns the mode switched off, for a screen to show its dialogs' keys in Help.
func (m Map) Listed() Map {
	m.Off = true
	return m
}
