package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/connect"
	"countersign/ui/internal/view"
)

func (c *console) syncCmd() *cobra.Command {
	var watch, all bool
	var every time.Duration
	cmd := &cobra.Command{
		Use: "sync stripe|shopify", Short: "Bring orders, refunds and disputes up to date, making the store if there is none",
		Long: "It reads what has changed since the last sync, and changes nothing in the billing system. One that is cut short\n" +
			"goes on where it stopped.\n\n" +
			"  stripe   needs STRIPE_API_KEY\n" +
			"  shopify  needs SHOPIFY_SHOP, and SHOPIFY_ACCESS_TOKEN or else SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET",
		Args: takes(1), ValidArgs: []string{"stripe", "shopify"},
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "keep running, and sync again and again")
	cmd.Flags().DurationVar(&every, "every", 30*time.Second, "how long --watch waits between syncs")
	cmd.Flags().BoolVar(&all, "all", false, "read every order again, and not only those that have changed")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("every") && (!watch || every < time.Second) {
			return usagef("--every goes with --watch, and is at least 1s")
		}
		ctx := cmd.Context()
		service, err := c.service(ctx, args[0], connect.Syncing, watch)
		if err != nil {
			return err
		}
		gate, place, err := app.OpenOwn(c.options)
		if err != nil {
			return err
		}
		syncer := &connect.Syncer{
			Service: service, By: c.options.Reviewer, Gate: gate, All: all, Create: c.storeFrom, Progress: c.syncProgress(service),
		}
		defer syncer.Close()
		if watch {
			return c.watchSync(ctx, syncer, every, place)
		}
		got, err := syncer.Sync(ctx)
		c.progress("")
		switch {
		case err == nil && syncer.Gate == nil:
			c.syncNotes(got)
			return fmt.Errorf("%s has no orders yet, so no store was made", service.Name())
		case err != nil && got.Orders > 0:
			c.syncNotes(got)
			c.note("Stored %s before stopping. Run it again to go on from there.", view.Count(got.Orders, "order"))
		case err == nil:
			c.synced(service, got, place)
		}
		return err
	}
	return cmd
}

// watchSync reports the first sync, and after that only changes and each new fault.
func (c *console) watchSync(ctx context.Context, syncer *connect.Syncer, every time.Duration, place string) error {
	first, lastFault := true, ""
	return syncer.Watch(ctx, every, func(got connect.Synced, err error) {
		c.progress("")
		if err != nil && err.Error() != lastFault {
			c.note("warning: %v; it will try again every %s", err, every)
		}
		if err != nil {
			lastFault = err.Error()
			return
		}
		if first || lastFault != "" || got.Changed > 0 {
			c.synced(syncer.Service, got, place)
		}
		first, lastFault = false, ""
	})
}

func (c *console) storeFrom(ctx context.Context, shop store.Shop) (*guard.Gate, guard.Imported, error) {
	got, err := app.Load(ctx, c.options, shop, app.Loading{Platform: true, Progress: c.progress})
	c.progress("")
	if err != nil {
		return nil, got.Imported, err
	}
	c.started(got)
	gate, _, err := app.OpenOwn(c.options)
	if err == nil && gate == nil {
		err = errors.New("the new store has gone: run it again")
	}
	return gate, got.Imported, err
}

// syncProgress rewrites one line on a terminal. Elsewhere, such as in a log, a long sync adds a line now and then.
func (c *console) syncProgress(service connect.Service) func(read, expected int) {
	const logEvery = 500
	logged := 0
	return func(read, expected int) {
		text := fmt.Sprintf("reading from %s: %s", service.Name(), view.Count(read, "order"))
		if expected > read {
			text += fmt.Sprintf(" of about %d", expected)
		}
		c.progress(text)
		if logged = min(logged, read); read-logged >= logEvery && !isTerminal(c.stderr) {
			c.note("%s", text)
			logged = read
		}
	}
}

func (c *console) syncNotes(got connect.Synced) {
	for _, why := range got.Skipped {
		c.note("skipped %s", why)
	}
	c.warn(got.Warnings)
}

func (c *console) synced(service connect.Service, got connect.Synced, place string) {
	c.syncNotes(got)
	if c.json {
		c.emit(struct {
			Service  string           `json:"service"`
			Invoices int              `json:"invoices"`
			Refunds  int              `json:"refunds"`
			Disputes int              `json:"disputes"`
			Changed  int              `json:"changed"`
			Skipped  int              `json:"skipped"`
			Flagged  []store.ActionID `json:"flagged"`
			Warnings []string         `json:"warnings"`
			Resumed  bool             `json:"resumed"`
		}{
			strings.ToLower(service.Name()), got.Orders, got.Refunds, got.Disputes, got.Changed, len(got.Skipped),
			append([]store.ActionID{}, got.Flagged...), append([]string{}, got.Warnings...), got.Resumed,
		})
		return
	}
	if got.Changed == 0 {
		c.say("Nothing has changed at %s since the last sync.", service.Name())
		return
	}
	c.say("Synced %s, %s and %s from %s into %s.",
		view.Count(got.Orders, "order"), view.Count(got.Refunds, "refund"), view.Count(got.Disputes, "dispute"), service.Name(), place)
	if got.Flagged != nil {
		c.say("Flagged %s whose order changed: %s.", view.Count(len(got.Flagged), "hold"), strings.Trim(fmt.Sprint(got.Flagged), "[]"))
	}
}
