package tui

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/screen"
)

// openingRecords is the longest trail whose books are replayed when the console opens. A longer one would keep the
// machine busy for seconds at each start, so it gets the quick check until someone asks for more.
const openingRecords = 50_000

// verifier runs one verification at a time, and remembers what was asked for meanwhile.
type verifier struct {
	running           bool
	wantAll, wantNews bool
}

// Verify implements screen.Host.
func (c *console) Verify() tea.Cmd {
	c.verifier.wantAll, c.env.Trail.Checking = true, true
	return c.verifyNext()
}

// verifyNew checks the records added since the last verification. Only a full one can clear a fault.
func (c *console) verifyNew() tea.Cmd {
	trail := c.env.Trail
	if trail.Records == 0 && trail.Fault == "" && !trail.Checking && c.env.Overview.Records <= openingRecords {
		return c.Verify()
	}
	c.verifier.wantNews = true
	return c.verifyNext()
}

func (c *console) verifyNext() tea.Cmd {
	v, trail, a := &c.verifier, &c.env.Trail, c.env.App
	if v.running || !v.wantAll && (!v.wantNews || trail.Fault != "") {
		return nil
	}
	scope := guard.Verification{}
	if !v.wantAll {
		scope = guard.Verification{Quick: true, After: trail.Records}
	}
	*v = verifier{running: true}
	verify := func(ctx context.Context) (guard.Verdict, error) {
		return app.Share(ctx, a, fmt.Sprint("verify ", scope.Quick, scope.After), func(ctx context.Context) (guard.Verdict, error) {
			verdict, err := a.Gate.Verify(ctx, scope)
			if scope.Quick && (verdict.Fault != "" || verdict.Halted) {
				// The full check names the first bad record, and isn't misled by a store that has just been rebuilt.
				return a.Gate.Verify(ctx, guard.Verification{})
			}
			return verdict, err
		})
	}
	opening := trail.Records == 0 && trail.Fault == ""
	if opening {
		verify = a.Opening(fmt.Sprint(c.env.Overview.Epoch, scope.Quick), verify)
	}
	return screen.Do(c.env, verify, func(verdict guard.Verdict, err error) tea.Cmd {
		if v.running, trail.Checking, trail.Err = false, v.wantAll, err; err == nil {
			trail.Verdict, trail.Replayed = verdict, trail.Replayed || verdict.Books.Checked
			v.wantNews = v.wantNews || opening // its verdict may be another console's, from before the latest records
		}
		return c.verifyNext()
	})
}
