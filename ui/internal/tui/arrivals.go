package tui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
)

// arrivals counts the holds that have come in from elsewhere since the reviewer last pressed a key in the queue.
type arrivals struct {
	// seen is the trail record of the newest proposal that has been counted, and 0 before the first look.
	seen   int64
	unseen int
	// ring is nil where there is no bell.
	ring func()
}

func (a arrivals) badge() string {
	if a.unseen == 0 {
		return ""
	}
	return fmt.Sprint(" +", a.unseen)
}

// news is the holds proposed after some record.
type news struct {
	newest int64
	holds  []store.Action
}

func readNews(gate *guard.Gate, seen int64) (news, error) {
	found := news{newest: 1}
	for a, err := range gate.Actions() {
		if found.newest = max(found.newest, a.ProposedIn); err != nil || seen == 0 || a.ProposedIn <= seen {
			return found, err
		}
		if a.Status == store.Held {
			found.holds = append(found.holds, a.Action)
		}
	}
	return found, nil
}

// announce badges new holds, and rings for the first of them.
func (c *console) announce(found news) tea.Cmd {
	before, ring := c.arrivals.unseen, c.arrivals.ring
	for _, hold := range found.holds {
		ownChat := c.env.Playing != nil && hold.Agent == guard.ChatAgent && hold.Customer == c.env.Playing.ID
		if c.arrivals.seen > 0 && hold.ProposedIn > c.arrivals.seen && !ownChat && hold.Reopens == "" {
			c.arrivals.unseen++
		}
	}
	if c.arrivals.seen = max(c.arrivals.seen, found.newest); before > 0 || c.arrivals.unseen == 0 || ring == nil {
		return nil
	}
	return func() tea.Msg { ring(); return nil }
}
