package cli

import (
	"cmp"
	"context"
	"errors"

	"countersign/fixtures"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui"
	"countersign/ui/internal/tui/screen"
)

// train opens the console on the Training screen.
func (c *console) train(ctx context.Context, p app.Practice) error {
	// A mistake in a file reads better here than in a pane.
	if _, _, err := c.practice(p); err != nil {
		return err
	}
	if !isTerminal(c.stdin) || !isTerminal(c.stdout) {
		return errors.New("a drill needs a terminal: for scripts, use `console drill list` and `console drill run`")
	}
	a, err := c.existing()
	if err != nil && !errors.Is(err, store.ErrNoStore) {
		return err
	}
	if p.StandIn = a == nil; !p.StandIn {
		overview, err := a.Gate.Overview(a.Reviewer)
		if err != nil {
			return err
		}
		if p.StandIn = overview.Role == ""; p.StandIn {
			if p.Policy, err = c.shopPolicy(); err != nil {
				return err
			}
		}
	}
	if p.StandIn {
		var discard func()
		c.options.Shop = p.Shop
		if a, discard, err = app.Throwaway(c.options, true); err != nil {
			return err
		}
		defer discard()
	}
	p.Shop = cmp.Or(p.Shop, fixtures.Music)
	a.Practice = p
	return tui.RunAt(ctx, a, screen.Training)
}
