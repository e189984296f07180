package tui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
)

// arrivals counts the holds that have come in from elsewhere since the reviewer last pressed a key in the queue.
type arrivals struct {
	// seen is the last trail record that has been counted, and 0 before the first look.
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

// announce badges new holds, and rings for the first of them.
func (c *console) announce(now glance) tea.Cmd {
	before, ring := c.arrivals.unseen, c.arrivals.ring
	for _, hold := range now.arrived {
		ownChat := c.env.Playing != nil && hold.Agent == guard.ChatAgent && hold.Customer == c.env.Playing.ID
		if hold.ProposedIn > c.arrivals.seen && hold.ProposedIn <= now.Records && c.arrivals.seen > 0 && !ownChat && hold.Reopens == "" {
			c.arrivals.unseen++
		}
	}
	if c.arrivals.seen = max(c.arrivals.seen, now.Records); before > 0 || c.arrivals.unseen == 0 || ring == nil {
		return nil
	}
	return func() tea.Msg { ring(); return nil }
}
