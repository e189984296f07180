package tui

import (
	"cmp"
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

const (
	sweepEvery = 30 * time.Second
	retryAfter = time.Second
	// openingRecords is how many records reach the first policy, whose text is sealed.
	openingRecords = 4
)

// watcher follows the store, whichever process changes it.
type watcher struct {
	loads  screen.Latest
	loaded bool
	// origin is the trail's first seal. Seals are salted, so another one means that the store has been rebuilt.
	origin store.Seal
}

// watch waits for the store to change, for as long as the console runs.
func (c *console) watch(seen store.Revision) tea.Cmd {
	gate := c.base.App.Gate
	wait := func(ctx context.Context) (store.Revision, error) { return gate.Wait(ctx, seen) }
	return screen.Do(c.base, wait, func(now store.Revision, err error) tea.Cmd {
		if err != nil {
			c.env.Fail(err)
			return after(retryAfter, func() tea.Cmd { return c.watch(store.Revision{}) })
		}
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
	origin store.Seal
	news   news
}

// Sync implements screen.Host.
func (c *console) Sync() tea.Cmd {
	a, seen := c.base.App, c.arrivals.seen
	return screen.Load(c.base, &c.watcher.loads, func(context.Context) (now glance, err error) {
		for record, err := range a.Gate.Trail(openingRecords + 1) {
			if err != nil {
				return now, err
			}
			now.origin = cmp.Or(record.Text, now.origin)
		}
		if now.news, err = readNews(a.Gate, seen); err != nil {
			return now, err
		}
		now.Overview, err = a.Gate.Overview(a.Reviewer)
		return now, err
	}, c.synced)
}

func (c *console) synced(now glance) tea.Cmd {
	if c.watcher.loaded && now.origin != c.watcher.origin {
		c.startAfresh()
		c.Say(view.Good, "The store was rebuilt, so the console has started afresh.")
	}
	c.watcher.loaded, c.watcher.origin, c.env.Overview = true, now.origin, now.Overview
	return tea.Batch(c.refreshTabs(), c.verifyNew(), c.announce(now.news))
}
