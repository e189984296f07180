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

// Latest orders the loads of one thing, so that a slow answer never replaces a newer one.
type Latest struct{ started, shown int }

// Drop discards the loads that are under way, when what they are for is no longer wanted.
func (l *Latest) Drop() { l.shown = l.started }

// Load is Do for reading. It shows an error instead of calling then, and drops a result that has been overtaken.
func Load[T any](env *Env, latest *Latest, read func(context.Context) (T, error), then func(T) tea.Cmd) tea.Cmd {
	latest.started++
	n := latest.started
	return Do(env, read, func(result T, err error) tea.Cmd {
		if n <= latest.shown {
			return nil
		}
		if latest.shown = n; err != nil {
			env.Fail(err)
			return nil
		}
		return then(result)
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
