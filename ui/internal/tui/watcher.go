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
	// calm is the least time between two reloads of a busy store, unless a hold arrives.
	calm = 600 * time.Millisecond
	// beat is how often it looks for one meanwhile. Every console keeps to the same times, so that they share their reads.
	beat = 25 * time.Millisecond
)

// watcher follows the store, whichever process changes it.
type watcher struct {
	loads  screen.Latest
	loaded bool
}

// sighting is the store as it was just before a reload.
type sighting struct {
	revision store.Revision
	newest   store.ActionID
	// due is when the next reload may start.
	due time.Time
}

// next waits for a change that is worth a reload.
func (seen sighting) next(ctx context.Context, gate *guard.Gate) (now sighting, err error) {
	if now.revision, err = gate.Wait(ctx, seen.revision); err != nil {
		return now, err
	}
	for {
		if now.newest, err = gate.NewestHold(); err != nil || now.newest != seen.newest || !time.Now().Before(seen.due) {
			now.due = time.Now().Truncate(calm).Add(calm)
			return now, err
		}
		select {
		case <-ctx.Done():
			return now, ctx.Err()
		case <-time.After(time.Until(time.Now().Truncate(beat).Add(beat))):
		}
	}
}

// watch waits for the store to change, for as long as the console runs.
func (c *console) watch(seen sighting) tea.Cmd {
	gate := c.base.App.Gate
	return screen.Do(c.base, func(ctx context.Context) (sighting, error) { return seen.next(ctx, gate) }, func(now sighting, err error) tea.Cmd {
		if err != nil {
			c.env.Fail(err)
			return after(retryAfter, func() tea.Cmd { return c.watch(sighting{}) })
		}
		return tea.Batch(c.Sync(), c.watch(now))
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

type glance struct {
	guard.Overview
	arrived []store.Action
}

// Sync implements screen.Host.
func (c *console) Sync() tea.Cmd {
	a, seen := c.base.App, c.arrivals.seen
	return screen.Load(c.base, &c.watcher.loads, func(ctx context.Context) (now glance, err error) {
		if now.Overview, err = a.Gate.Overview(a.Reviewer); err == nil && seen > 0 && seen < now.Records {
			now.arrived, err = app.Share(ctx, a, fmt.Sprint("arrivals ", seen), func(context.Context) ([]store.Action, error) {
				return a.Gate.Arrivals(seen)
			})
		}
		return now, err
	}, c.synced)
}

func (c *console) synced(now glance) tea.Cmd {
	if c.watcher.loaded && now.Epoch != c.env.Overview.Epoch {
		c.startAfresh()
		c.Say(view.Good, "The store was rebuilt or restored, so the console has started afresh.")
	}
	c.watcher.loaded, c.env.Overview = true, now.Overview
	return tea.Batch(c.refreshTabs(), c.verifyNew(), c.announce(now))
}
