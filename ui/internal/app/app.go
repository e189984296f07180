// Package app wires a store, a reviewer and a model together, the same way for every door.
package app

import (
	"errors"
	"fmt"
	"time"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
)

// Options are the settings that every command shares.
type Options struct {
	// Data is the store's folder or URL. Empty is the user's own store if there is one, or else the demo store.
	Data, KeyDir string
	// Model is an Ollama model, builtin or script:FILE. Empty is the best one installed, or else builtin.
	Model, Planner, OllamaHost string
	// EmbedModel is Ollama's embedding model, or none. Empty is the best one installed.
	EmbedModel string
	// Impatient has the agent answer with the readers that are ready while the others warm.
	Impatient bool
	Reviewer  store.Name
	// Shop is the one that a new DEMO store holds.
	Shop fixtures.Shop
	// Clock is for tests. It defaults to the system's.
	Clock func() time.Time
}

// App is an open store, with the person who is using it.
type App struct {
	Options
	Gate *guard.Gate
	// Practice is how the Training screen starts.
	Practice Practice

	// server is the App that this one was made from by For.
	server  *App
	shared  shared
	opening opening

	chosen chosen
}

// For is the same store and agent, for a reviewer who connects from elsewhere.
func (a *App) For(reviewer store.Name) *App {
	guest := &App{Options: a.Options, Gate: a.Gate, Practice: a.Practice, server: a}
	guest.Reviewer = reviewer
	return guest
}

func (a *App) config() guard.Config {
	return guard.Config{Dir: a.Data, KeyDir: a.KeyDir, Clock: a.Clock, Judge: judge{a}}
}

// Open opens the store that the options name. With none named and none there, it makes the demo store.
func Open(o Options) (*App, error) {
	named := o.Data != ""
	var err error
	if o.Data, err = Folder(o); err != nil {
		return nil, err
	}
	if !named && !store.Exists(o.Data) {
		// Two consoles may start at once, and then one of them finds it made.
		if a, err := Init(o, true, false); !errors.Is(err, store.ErrExists) {
			return a, err
		}
	}
	a := &App{Options: o}
	if a.Gate, err = guard.Open(a.config()); errors.Is(err, store.ErrNoStore) {
		return nil, fmt.Errorf("%w: make one with `console init`, or load your data with `console import`", err)
	} else if err != nil {
		return nil, err
	}
	return a, nil
}

// Init makes a store, empty or with the demo shop. With reset, it replaces a demo store.
func Init(o Options, demo, reset bool) (a *App, err error) {
	if o.Data, err = target(o, demo); err != nil {
		return nil, err
	}
	a = &App{Options: o}
	if a.Gate, err = a.create(demo, reset); errors.Is(err, store.ErrExists) {
		return nil, fmt.Errorf("%w: name another folder with --data, or rebuild a DEMO store with `console init --demo --reset`", err)
	}
	return a, err
}

func (a *App) create(demo, reset bool) (*guard.Gate, error) {
	if !demo {
		return guard.Create(a.config(), guard.Setup{Lead: a.Reviewer})
	}
	if err := a.createDemo(a.Shop, reset); err != nil {
		return nil, err
	}
	return guard.Open(a.config())
}
