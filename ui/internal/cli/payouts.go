package cli

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/payout"
	"countersign/ui/internal/view"
)

func (c *console) payoutsCmd() *cobra.Command {
	var program, via string
	var watch, dryRun bool
	var timeout time.Duration
	list := listing[guard.Instruction, view.PayoutJSON]{
		header: "ID,WHAT,CUSTOMER,STATE,ATTEMPTS,LAST RESULT",
		cells: func(in guard.Instruction) []string {
			return []string{string(in.ID), view.Terms(in.Terms), in.Name, payoutState(in), fmt.Sprint(in.Payout.Attempts), cmp.Or(in.Stop, in.PayoutResult)}
		},
		json:  view.Payout,
		empty: "Nothing is owed.",
	}
	cmd := &cobra.Command{
		Use:   "payouts [--run PROGRAM [-- ARG...] | --via SERVICE [--dry-run]] [--watch]",
		Short: "List what your billing system still owes, or carry it out",
		Long: "With settlement = \"external\" in the policy, applied actions wait here until they are carried out.\n" +
			"Each is checked against its order again as it leaves, and stops if it no longer fits.\n\n" +
			"PROGRAM gets each action as JSON on its standard input, and must use its payout_key as the idempotency key.\n" +
			"Exit 0 means carried out, and its output is kept as the reference. Exit 75, 124 or over 128, a signal or a\n" +
			"timeout means that the outcome is unknown, and any other exit that it failed. Both are retried under the same key.",
	}
	stringFlag(cmd, &program, "run", "run this `program` for each, with no shell")
	stringFlag(cmd, &via, "via", "carry each out through this `service`: stripe or shopify")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "with --via, print what would be sent, and send nothing")
	cmd.Flags().BoolVar(&watch, "watch", false, "keep running, and retry failures with a growing wait")
	cmd.Flags().DurationVar(&timeout, "timeout", time.Minute, "how long one run may take")
	cmd.MarkFlagsMutuallyExclusive("run", "via")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "watch")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, args []string) (err error) {
		var payer guard.Payer
		switch {
		case program == "" && (watch && via == "" || len(args) > 0):
			return usagef("--watch and arguments go with --run PROGRAM")
		case dryRun && via == "":
			return usagef("--dry-run goes with --via SERVICE")
		case dryRun:
			return c.previewVia(ctx, a, via)
		case via != "":
			payer, err = c.payerVia(ctx, a, via, watch)
		case program != "":
			payer.Perform, err = payout.Program(program, args, timeout)
		default:
			return list.print(&c.printer, instructions(a.Gate))
		}
		if err != nil {
			return err
		} else if !watch {
			return c.payOnce(ctx, a, payer)
		}
		trouble := func(err error) { c.note("console: %v; trying again", err) }
		return (&payout.Watcher{Gate: a.Gate, By: a.Reviewer, Payer: payer, Report: c.payout, Trouble: trouble}).Run(ctx)
	})
	return cmd
}

func instructions(gate *guard.Gate) iter.Seq2[guard.Instruction, error] {
	return func(yield func(guard.Instruction, error) bool) {
		for item, err := range gate.Outbox() {
			var in guard.Instruction
			if err == nil {
				in, err = gate.Instruction(item.ID)
			}
			if !yield(in, err) {
				return
			}
		}
	}
}

func payoutState(in guard.Instruction) string {
	switch {
	case in.Payout.Stopped || in.Stop != "":
		return "stopped"
	case in.Payout.Pending:
		return "pending"
	}
	return string(in.Payout.State)
}

func (c *console) payout(in guard.Instruction) {
	if !in.Payout.Stopped {
		in.Stop = "" // what a later run would say
	}
	c.result(view.Payout(in), "%s %s: %s; %s", in.ID, payoutState(in), view.Terms(in.Terms), view.Line(in.PayoutResult))
}

func (c *console) payOnce(ctx context.Context, a *app.App, payer guard.Payer) error {
	tried, failed, stopped, pending := 0, 0, 0, 0
	for in, err := range a.Gate.Pay(ctx, a.Reviewer, payer) {
		if err != nil {
			return err
		}
		switch tried++; {
		case in.Payout.Stopped:
			stopped++
		case in.Payout.Pending:
			pending++
		case in.Status == store.Applied && !in.Settled():
			failed++
		}
		c.payout(in)
	}
	switch {
	case stopped > 0:
		return fmt.Errorf("%d of %s did not go through: for one that is stopped, mend the cause, or have a lead retry, settle or void it",
			stopped+failed, view.Count(tried, "payout"))
	case failed > 0:
		return fmt.Errorf("%d of %s did not go through: run it again to retry them under the same keys", failed, view.Count(tried, "payout"))
	case pending > 0:
		return fmt.Errorf("%d of %s still pending at the biller: run it again later to ask", pending, view.Count(tried, "payout"))
	case tried == 0 && !c.json:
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

func (c *console) retryCmd() *cobra.Command {
	var note string
	cmd := &cobra.Command{Use: "retry ID", Short: "Let a stopped payout go on at the next run", Args: takes(1)}
	cmd.Flags().StringVar(&note, "note", "", "a `text` for other reviewers")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, args []string) error {
		return c.action(a.Gate.Retry(a.Reviewer, store.ActionID(args[0]), note))
	})
	return cmd
}

func (c *console) voidCmd() *cobra.Command {
	var checked bool
	var note string
	cmd := &cobra.Command{Use: "void ID", Short: "Cancel an applied action that hasn't been carried out", Args: takes(1)}
	cmd.Flags().BoolVar(&checked, "checked", false, "the money may have moved, and you have made sure that it didn't")
	cmd.Flags().StringVar(&note, "note", "", "a `text` for other reviewers")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, args []string) error {
		return c.action(a.Gate.Void(ctx, a.Reviewer, store.ActionID(args[0]), checked, note))
	})
	return cmd
}
