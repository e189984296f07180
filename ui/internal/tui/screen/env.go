package screen

import (
	"context"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// Host is what the console does for a screen.
type Host interface {
	// Show brings a screen into view, at an action if one is named.
	Show(name Name, at store.ActionID) tea.Cmd
	// Showing is the screen in view.
	Showing() Name
	// Visit opens a customer's page over the screen in view, and Leave closes it.
	Visit(Place) tea.Cmd
	Leave()
	// Open puts a dialog on top. Close closes the top one, and CloseAll all of them.
	Open(Dialog)
	Close()
	CloseAll()
	// Say shows a message above the footer until the next key.
	Say(tone view.Tone, text string)
	// Sync reloads the header and the screens now, without waiting for a change to be noticed.
	Sync() tea.Cmd
	// Verify checks the whole trail in the background.
	Verify() tea.Cmd
}

// Env is what one console's screens share. Background work may use App, and nothing else.
type Env struct {
	Host
	App    *app.App
	Styles *look.Styles
	// Context ends when the console quits, or when the store is rebuilt and the screens with it.
	Context context.Context
	// Work is read-locked by each piece of background work, so that the console can wait for them as it quits.
	Work *sync.RWMutex
	// After runs then on the UI's goroutine once a delay has passed. Tests put their own clock here.
	After func(delay time.Duration, then Then) tea.Cmd

	// Remote says that the reviewer has come over SSH, so that their key has proved who they are.
	Remote bool

	Overview guard.Overview
	Model    *Model
	Trail    Trail
	// Playing is nil until a persona is picked.
	Playing *Playing
}

// Playing is the customer whom the reviewer is chatting as.
type Playing struct {
	store.Persona
	Session *guard.Session
}

// Trail is what verifying has found so far.
type Trail struct {
	guard.Verdict
	// Checking is set while the whole trail is being verified.
	Checking bool
	// Replayed says that the books have been checked too, and not only the records and the signature.
	Replayed bool
	// Err is a failure to look.
	Err error
}

// Customer opens a customer's page, at an order if one is named.
func (e *Env) Customer(id store.CustomerID, order store.InvoiceID) tea.Cmd {
	return e.Visit(Place{Customer: id, Order: order})
}

// Fail shows an error.
func (e *Env) Fail(err error) { e.Say(view.Blocked, err.Error()) }
