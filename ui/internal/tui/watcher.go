package tui

import (
	"context"
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

const (
	sweepEvery = 30 * time.Second
	retryAfter = time.Second
)

// watcher keeps the header and the screens up to date with the store.
type watcher struct {
	loads  screen.Latest
	loaded bool
	// lost is why the store can't be read, while that lasts.
	lost error
}

// watch reloads at each change after the one numbered seen, for as long as the console runs.
func (c *console) watch(seen int64) tea.Cmd {
	a := c.base.App
	return screen.Do(c.base, func(ctx context.Context) (int64, error) { return a.Changed(ctx, seen) }, func(latest int64, err error) tea.Cmd {
		wasLost := c.watcher.lost != nil
		if c.watcher.lost = err; err != nil {
			c.env.Fail(err)
			return after(retryAfter, func() tea.Cmd { return c.watch(latest) })
		}
		if wasLost { // what came back need not be what was verified
			c.env.Trail, c.message = screen.Trail{}, view.Row{}
		}
		return tea.Batch(c.Sync(), c.watch(latest))
	})
}

// sweepLater expires old holds and brings due times up to date, which no change to the store would announce.
func (c *console) sweepLater() tea.Cmd {
	return after(sweepEvery, func() tea.Cmd {
		return screen.Try(c.base, c.base.App.Gate.Sweep, func(err error) tea.Cmd {
			if err != nil && c.env.Trail.Fault == "" { // a broken trail refuses every write, and the header says so already
				c.env.Fail(err)
			}
			return tea.Batch(c.Sync(), c.sweepLater())
		})
	})
}

func after(delay time.Duration, then screen.Then) tea.Cmd {
	return tea.Tick(delay, func(time.Time) tea.Msg { return then })
}

// news is the store's state, with the holds that have arrived since the last look.
type news struct {
	guard.Overview
	arrived []store.Action
}

// Sync implements screen.Host.
func (c *console) Sync() tea.Cmd {
	a, seen := c.base.App, c.arrivals.seen
	return screen.Load(c.base, &c.watcher.loads, func(ctx context.Context) (now news, err error) {
		if now.Overview, err = a.Gate.Overview(a.Reviewer); err == nil && seen > 0 && seen < now.Records {
			now.arrived, err = app.Share(ctx, a, fmt.Sprint("arrivals ", seen), func(context.Context) ([]store.Action, error) {
				return a.Gate.Arrivals(seen)
			})
		}
		return now, err
	}, c.synced)
}

func (c *console) synced(now news) tea.Cmd {
	if c.watcher.loaded && now.Epoch != c.env.Overview.Epoch {
		c.startAfresh()
		c.Say(view.Good, "The store was rebuilt or restored, so the console has started afresh.")
	}
	c.watcher.loaded, c.env.Overview = true, now.Overview
	return tea.Batch(c.refreshTabs(), c.verifyNew(), c.announce(now))
}
