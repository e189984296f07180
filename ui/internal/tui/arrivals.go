package tui

import (
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"countersign/guard"
	"countersign/ui/internal/view"
)

// arrivals is what has happened in the queue since the reviewer last pressed a key there.
type arrivals struct {
	// seen is the last trail record that has been counted, and 0 before the first look.
	seen   int64
	unseen int
	// overdue is when the latest hold that has been announced as late fell due.
	overdue time.Time
}

// window is the terminal around the console.
type window struct {
	title string
	// away is set while the terminal says that it isn't in focus.
	away bool
	// send writes a control sequence, and is nil where there is no terminal.
	send func(string)
}

func (a arrivals) badge() string {
	if a.unseen == 0 {
		return ""
	}
	return fmt.Sprint(" +", a.unseen)
}

// announce badges new holds, and calls the reviewer to new and newly overdue ones. Neither a title nor a notification
// names a customer, since the desktop keeps them where erasing doesn't reach.
func (c *console) announce(now news) tea.Cmd {
	before, first := c.arrivals, c.arrivals.seen == 0
	for _, hold := range now.arrived {
		own := hold.TypedBy.Folded() == c.env.App.Reviewer.Folded() || hold.RaisedBy.Folded() == c.env.App.Reviewer.Folded()
		if hold.ProposedIn > before.seen && hold.ProposedIn <= now.Records && !first && !own && hold.Reopens == "" {
			c.arrivals.unseen++
		}
	}
	c.arrivals.seen = max(before.seen, now.Records)
	var causes []string
	if c.arrivals.unseen > before.unseen {
		causes = append(causes, view.Count(c.arrivals.unseen, "new hold"))
	}
	if now.LatestOverdue.After(before.overdue) {
		if c.arrivals.overdue = now.LatestOverdue; !first {
			causes = append(causes, overdue(now.Overview))
		}
	}
	signal := ""
	if before.unseen == 0 && c.arrivals.unseen > 0 {
		signal = "\a"
	}
	if causes != nil && c.window.away {
		signal += ansi.Notify("Countersign: " + strings.Join(causes, ", "))
	}
	if send := c.window.send; signal != "" && send != nil {
		return tea.Batch(c.retitle(), func() tea.Msg { send(signal); return nil })
	}
	return c.retitle()
}

func overdue(o guard.Overview) string {
	if o.Overdue == guard.MaxOverdue {
		return fmt.Sprint(o.Overdue, "+ overdue")
	}
	return fmt.Sprint(o.Overdue, " overdue")
}

// retitle puts the state of the queue in the window's title, the most pressing first, since a tab shows only its start.
func (c *console) retitle() tea.Cmd {
	var parts []string
	overview := c.env.Overview
	if c.arrivals.unseen > 0 {
		parts = append(parts, fmt.Sprint(c.arrivals.unseen, " new"))
	}
	if overview.Overdue > 0 {
		parts = append(parts, overdue(overview))
	}
	if waiting := overview.Holds - overview.Returns; waiting > 0 {
		parts = append(parts, fmt.Sprint(waiting, " waiting"))
	}
	title := strings.Join(append(parts, "Countersign"), " · ")
	if title == c.window.title {
		return nil
	}
	c.window.title = title
	return tea.SetWindowTitle(title)
}
