package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

// decision is a command that makes one choice about one action.
func (c *console) decision(d *guard.Decision, use, short string) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: takes(1)}
	cmd.Flags().StringVar(&d.Note, "note", "", "a `text` for other reviewers, which the customer never sees")
	cmd.Flags().Func("version", "refuse unless the action is still at this `number`", func(value string) (err error) {
		if d.Version, err = strconv.Atoi(value); err != nil {
			return errors.New("it is not a whole number")
		} else if d.Version == 0 {
			d.Version = -1 // no action has version 0, and to the gate 0 would mean any
		}
		return nil
	})
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, args []string) error {
		if len(args) > 1 {
			return c.decideAll(a, *d, args)
		}
		d.Action = store.ActionID(args[0])
		return c.action(a.Gate.Decide(a.Reviewer, *d))
	})
	if d.Choice == guard.Approve || d.Choice == guard.Reject {
		cmd.Args = func(cmd *cobra.Command, args []string) error { return takes(max(len(args), 1))(cmd, args) }
	}
	return cmd
}

func (c *console) decideAll(a *app.App, d guard.Decision, ids []string) error {
	if d.Version != 0 {
		return usagef("--version is for one action")
	}
	var decisions []guard.Decision
	for _, id := range ids {
		d.Action = store.ActionID(id)
		decisions = append(decisions, d)
	}
	decided, err := a.Gate.DecideAll(a.Reviewer, decisions)
	for _, action := range decided {
		c.result(view.Action(action), "%s", view.Outcome(action))
	}
	return err
}

func (c *console) action(a store.Action, err error) error {
	if err == nil {
		c.result(view.Action(a), "%s", view.Outcome(a))
	}
	return err
}

func reasonUsage(cmd *cobra.Command) string {
	var codes []string
	cmd.Long = cmd.Short + ".\n\nReason codes:"
	for _, reason := range guard.Reasons() {
		codes = append(codes, string(reason.Code))
		cmd.Long += fmt.Sprintf("\n  %-17s %s", reason.Code, reason.Means)
	}
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	return "the reason's `code`: " + strings.Join(codes, ", ")
}

func (c *console) approveCmd() *cobra.Command {
	d := guard.Decision{Choice: guard.Approve}
	cmd := c.decision(&d, "approve ID...", "Approve a hold, or lower it and approve; or several unflagged ones together")
	cmd.Flags().BoolVar(&d.OnReturn, "on-return", false, "approve it now, and carry it out when the goods are received")
	editFlags(cmd, &d)
	return cmd
}

func (c *console) receiveCmd() *cobra.Command {
	d := guard.Decision{Choice: guard.Receive}
	cmd := c.decision(&d, "receive ID", "Say that a return has arrived, and carry out what was approved for it")
	editFlags(cmd, &d)
	return cmd
}

func messageFlag(cmd *cobra.Command, d *guard.Decision) {
	cmd.Flags().StringVar(&d.Message, "message", "", "a `sentence` of your own, which the customer reads after the notice")
}

func editFlags(cmd *cobra.Command, d *guard.Decision) {
	messageFlag(cmd, d)
	stringFlag(cmd, &d.Reason, "reason", reasonUsage(cmd))
	stringFlag(cmd, &d.Amount, "amount", "pay this lower `amount`, such as 12.50")
	cmd.Flags().Func("lines", "pay only the lines with these `ids`, such as 2201,2202", func(value string) error {
		d.Lines = append([]store.LineID{}, d.Lines...) // naming none must not mean all
		for id := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(",; ", r) }) {
			d.Lines = append(d.Lines, store.LineID(id))
		}
		return nil
	})
	cmd.Flags().Func("units", "pay for fewer units of some lines, as `LINE=N,...`; 0 leaves a line out", func(value string) error {
		if d.Units == nil {
			d.Units = map[store.LineID]int{}
		}
		for pair := range strings.SplitSeq(strings.ReplaceAll(value, ";", ","), ",") {
			id, count, _ := strings.Cut(pair, "=")
			n, err := strconv.Atoi(strings.TrimSpace(count))
			if d.Units[store.LineID(strings.TrimSpace(id))] = n; err != nil || n < 0 {
				return errors.New("write each line's id and a whole number, such as 1=2,3=1")
			}
		}
		return nil
	})
	cmd.MarkFlagsMutuallyExclusive("amount", "lines")
	cmd.MarkFlagsMutuallyExclusive("amount", "units")
}

func (c *console) rejectCmd() *cobra.Command {
	d := guard.Decision{Choice: guard.Reject}
	cmd := c.decision(&d, "reject ID... --reason CODE", "Reject a hold, which then stands against asking again")
	requiredFlag(cmd, &d.Reason, "reason", reasonUsage(cmd))
	messageFlag(cmd, &d)
	return cmd
}

func (c *console) escalateCmd() *cobra.Command {
	return c.decision(&guard.Decision{Choice: guard.Escalate}, "escalate ID", "Pass a hold up; you can no longer approve it")
}

func (c *console) reopenCmd() *cobra.Command {
	var blocked bool
	cmd := c.decision(&guard.Decision{Choice: guard.Reopen}, "reopen ID | --blocked",
		"Put a rejected, edited, expired or blocked action in the queue")
	cmd.Flags().BoolVar(&blocked, "blocked", false, "reopen all that a closed shift or a spent budget blocked")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		return takes(map[bool]int{false: 1}[blocked])(cmd, args)
	}
	one, all := cmd.RunE, c.opened(c.requeue)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if blocked {
			return all(cmd, args)
		}
		return one(cmd, args)
	}
	return cmd
}

func (c *console) requeue(_ context.Context, a *app.App, _ []string) error {
	results, err := a.Gate.Requeue(a.Reviewer)
	if err != nil {
		return err
	}
	for _, result := range results {
		if c.action(result.Action, result.Err) != nil {
			c.note("left out %s: %v", result.Action.ID, result.Err)
		}
	}
	if results == nil {
		c.note("No closed shift or spent budget has blocked anything that is still waiting.")
	}
	return nil
}
