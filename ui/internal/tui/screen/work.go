package screen

import (
	"context"
	"iter"

	tea "github.com/charmbracelet/bubbletea"
)

// Then is a message that carries its own handler, which the console runs on the UI's goroutine.
type Then func() tea.Cmd

// Do runs work in the background, and then hands its result to then on the UI's goroutine. Work must not read or change
// a screen's fields. If the Env's context has ended, nobody is left to tell, and then is not called.
func Do[T any](env *Env, work func(context.Context) (T, error), then func(T, error) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		env.Work.RLock()
		defer env.Work.RUnlock()
		if env.Context.Err() != nil {
			return nil
		}
		result, err := work(env.Context)
		return Then(func() tea.Cmd {
			if env.Context.Err() != nil {
				return nil
			}
			return then(result, err)
		})
	}
}

// Try is Do for work that has no result.
func Try(env *Env, work func() error, then func(error) tea.Cmd) tea.Cmd {
	return Do(env, func(context.Context) (none struct{}, err error) { return none, work() },
		func(_ struct{}, err error) tea.Cmd { return then(err) })
}

// Latest runs the loads of one thing, one at a time, so that a slow one neither piles up nor replaces a newer answer.
type Latest struct {
	// cancel is set while one runs, and next is the last one that was asked for meanwhile.
	cancel context.CancelFunc
	next   func() tea.Cmd
	// drops counts the calls of Drop.
	drops int
}

// Drop discards the loads that are under way, when what they are for is no longer wanted.
func (l *Latest) Drop() {
	if l.cancel != nil {
		l.cancel()
	}
	*l = Latest{drops: l.drops + 1}
}

// Load is Do for reading. It shows an error instead of calling then.
func Load[T any](env *Env, latest *Latest, read func(context.Context) (T, error), then func(T) tea.Cmd) tea.Cmd {
	if latest.cancel != nil {
		latest.next = func() tea.Cmd { return Load(env, latest, read, then) }
		return nil
	}
	ctx, cancel := context.WithCancel(env.Context)
	latest.cancel = cancel
	drops := latest.drops
	return Do(env, func(context.Context) (T, error) { return read(ctx) }, func(result T, err error) tea.Cmd {
		if cancel(); drops != latest.drops {
			return nil
		}
		var next tea.Cmd
		waiting := latest.next
		if latest.cancel, latest.next = nil, nil; waiting != nil {
			next = waiting()
		}
		if err != nil {
			env.Fail(err)
			return next
		}
		return tea.Batch(next, then(result))
	})
}

// PageSize is how many rows a list loads at a time.
const PageSize = 100

// Page is the start of a list.
type Page[T any] struct {
	Items []T
	More  bool
}

// Take reads a list until it has enough, as judged from the items so far.
func Take[T any](list iter.Seq2[T, error], enough func([]T) bool) (page Page[T], err error) {
	for item, err := range list {
		if err != nil {
			return page, err
		}
		if page.More = enough(page.Items); page.More {
			break
		}
		page.Items = append(page.Items, item)
	}
	return page, nil
}
