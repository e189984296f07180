package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/payout"
	"countersign/ui/internal/view"
)

type payoutJSON struct {
	view.ActionJSON
	Result string `json:"result,omitempty"`
}

func payoutOf(l guard.Listed) payoutJSON { return payoutJSON{view.Action(l.Action), l.PayoutResult} }

func (c *console) payoutsCmd() *cobra.Command {
	var program string
	var watch bool
	var timeout time.Duration
	list := listing[guard.Listed, payoutJSON]{
		header: "ID,WHAT,CUSTOMER,STATE,ATTEMPTS,LAST RESULT",
		cells: func(l guard.Listed) []string {
			return []string{string(l.ID), view.Terms(l.Terms), l.Name, string(l.Payout.State), fmt.Sprint(l.Payout.Attempts), l.PayoutResult}
		},
		json:  payoutOf,
		empty: "Nothing is owed.",
	}
	cmd := &cobra.Command{
		Use: "payouts [--run PROGRAM [--watch] [-- ARG...]]", Short: "List what your billing system still owes, or hand it to a program",
		Long: "With settlement = \"external\" in the policy, applied actions wait here until they are carried out.\n\n" +
			"PROGRAM gets each action as JSON on its standard input, and must use its id as the idempotency key.\n" +
			"Exit 0 means carried out, and its output is kept as the reference. Exit 75, a signal or a timeout means\n" +
			"that the outcome is unknown, and any other exit that it failed. Both are retried under the same id.",
	}
	stringFlag(cmd, &program, "run", "run this `program` for each, with no shell")
	cmd.Flags().BoolVar(&watch, "watch", false, "keep running, and retry failures with a growing wait")
	cmd.Flags().DurationVar(&timeout, "timeout", time.Minute, "how long one run may take")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, args []string) error {
		switch {
		case program == "" && (watch || len(args) > 0):
			return usagef("--watch and arguments go with --run PROGRAM")
		case program == "":
			return list.print(&c.printer, a.Gate.Outbox())
		}
		perform, err := payout.Program(program, args, timeout)
		if err != nil {
			return err
		}
		if watch {
			return payout.Watch(ctx, a.Gate, a.Reviewer, perform, c.payout)
		}
		return c.payOnce(ctx, a, perform)
	})
	return cmd
}

func (c *console) payout(l guard.Listed) {
	c.result(payoutOf(l), "%s %s: %s; %s", l.ID, l.Payout.State, view.Terms(l.Terms), view.Line(l.PayoutResult))
}

func (c *console) payOnce(ctx context.Context, a *app.App, perform guard.Perform) error {
	tried, owed := 0, 0
	for item, err := range a.Gate.PayOut(ctx, a.Reviewer, perform, nil) {
		if err != nil {
			return err
		}
		if tried++; item.Status == store.Applied && !item.Settled() {
			owed++
		}
		c.payout(item)
	}
	if owed > 0 {
		return fmt.Errorf("%d of %s did not go through: run it again to retry them under the same keys", owed, view.Count(tried, "payout"))
	}
	if tried == 0 && !c.json {
		c.note("Nothing is owed.")
	}
	return nil
}

func (c *console) settleCmd() *cobra.Command {
	var ref string
	cmd := &cobra.Command{Use: "settle ID --ref TEXT", Short: "Record that your billing system has carried out an action", Args: takes(1)}
	requiredFlag(cmd, &ref, "ref", "the billing system's reference, as `text`")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, args []string) error {
		return c.action(a.Gate.Settle(a.Reviewer, store.ActionID(args[0]), ref))
	})
	return cmd
}

func (c *console) voidCmd() *cobra.Command {
	var checked bool
	var note string
	cmd := &cobra.Command{Use: "void ID", Short: "Cancel an applied action that hasn't been carried out", Args: takes(1)}
	cmd.Flags().BoolVar(&checked, "checked", false, "an attempt's outcome is unknown, and you have made sure that it didn't pay")
	cmd.Flags().StringVar(&note, "note", "", "a `text` for other reviewers")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, args []string) error {
		return c.action(a.Gate.Void(ctx, a.Reviewer, store.ActionID(args[0]), checked, note))
	})
	return cmd
}
