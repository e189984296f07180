// Package screen is the contract between the console and its screens.
package screen

import (
	tea "github.com/charmbracelet/bubbletea"

	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// Screen is one tab of the console. Its methods run on the UI's goroutine, so they must not touch the store or the
// model except through [Do].
type Screen interface {
	// Refresh reloads what it shows. It is called when the screen comes into view, and when the store changes.
	Refresh() tea.Cmd
	// Keys lists every mode of the screen, on or off.
	Keys() []bind.Map
	// View draws it at exactly this size.
	View(look.Size) look.Block
}

// Badged is a screen with a mark on its tab. It is refreshed even when out of view.
type Badged interface{ Badge() string }

// Linked is a screen that others can open at one action. Follow is called just before Refresh.
type Linked interface{ Follow(store.ActionID) }

// Finisher is a screen that holds writes back. Finish is called once the console has quit: it carries them out, however
// long that takes, and says what became of each in a tone that is Blocked for a refusal.
type Finisher interface{ Finish() []view.Row }

// Dialog is a box over a screen, which takes every key while it is open.
type Dialog interface {
	Keys() []bind.Map
	// View draws it at no more than this size.
	View(look.Size) look.Block
}

// Filler is a dialog that takes the whole of the screen's room, and draws for itself what must stay in view.
type Filler interface {
	Dialog
	Fills()
}

// Place is a customer's page.
type Place struct {
	Customer store.CustomerID
	// Order, if it is set, is selected.
	Order store.InvoiceID
	// Thread, if it is set, is where the customer hears of a request that is raised there.
	Thread store.ThreadID
}

// Name is the title of a screen's tab.
type Name string

// The screens that others lead to.
const (
	Personas Name = "Personas"
	Chat     Name = "Chat"
	Holds    Name = "Holds"
	Audit    Name = "Audit"
	Training Name = "Training"
)
