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
	// beat is the least time between two reloads. Every console waits for the same one, so that they can share their reads.
	beat = 100 * time.Millisecond
)

// watcher follows the store, whichever process changes it.
type watcher struct {
	loads  screen.Latest
	loaded bool
	// due is when the next reload may start.
	due time.Time
}

// watch waits for the store to change, for as long as the console runs.
func (c *console) watch(seen store.Revision) tea.Cmd {
	gate, due := c.base.App.Gate, c.watcher.due
	wait := func(ctx context.Context) (store.Revision, error) {
		select {
		case <-ctx.Done():
		case <-time.After(time.Until(due)):
		}
		return gate.Wait(ctx, seen)
	}
	return screen.Do(c.base, wait, func(now store.Revision, err error) tea.Cmd {
		if err != nil {
			c.env.Fail(err)
			return after(retryAfter, func() tea.Cmd { return c.watch(store.Revision{}) })
		}
		c.watcher.due = time.Now().Truncate(beat).Add(beat)
		// Waiting again only after the reload keeps a busy store from piling up reads.
		return tea.Sequence(c.Sync(), c.watch(now))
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
	news news
}

// Sync implements screen.Host.
func (c *console) Sync() tea.Cmd {
	a, seen := c.base.App, c.arrivals.seen
	return screen.Load(c.base, &c.watcher.loads, func(ctx context.Context) (now glance, err error) {
		read := func(context.Context) (news, error) { return readNews(a.Gate, seen) }
		if now.news, err = app.Share(ctx, a, fmt.Sprint("news ", seen), read); err != nil {
			return now, err
		}
		now.Overview, err = a.Gate.Overview(a.Reviewer)
		return now, err
	}, c.synced)
}

func (c *console) synced(now glance) tea.Cmd {
	if c.watcher.loaded && now.Epoch != c.env.Overview.Epoch {
		c.startAfresh()
		c.Say(view.Good, "The store was rebuilt or restored, so the console has started afresh.")
	}
	c.watcher.loaded, c.env.Overview = true, now.Overview
	return tea.Batch(c.refreshTabs(), c.verifyNew(), c.announce(now.news))
}
