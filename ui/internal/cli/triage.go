package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

func (c *console) askCmd() *cobra.Command {
	d := guard.Decision{Choice: guard.Ask}
	cmd := c.decision(&d, "ask ID --text TEXT", "Ask the customer about a hold, and pause its clock")
	requiredFlag(cmd, &d.Question, "text", "the question, as `text` that the customer reads")
	return cmd
}

func (c *console) answerCmd() *cobra.Command {
	var text string
	cmd := &cobra.Command{Use: "answer ID --text TEXT", Short: "Record a customer's answer that didn't come through the chat", Args: takes(1)}
	requiredFlag(cmd, &text, "text", "what the customer said, as `text`")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, args []string) error {
		return c.action(a.Gate.Answer(a.Reviewer, store.ActionID(args[0]), text))
	})
	return cmd
}

func (c *console) claimCmd() *cobra.Command {
	return c.decision(&guard.Decision{Choice: guard.Claim}, "claim ID", "Show others that a hold is taken, for a quarter of an hour")
}

func (c *console) releaseCmd() *cobra.Command {
	return c.decision(&guard.Decision{Choice: guard.Release}, "release ID", "Give up a claim")
}

func (c *console) noteCmd() *cobra.Command {
	cmd := c.decision(&guard.Decision{Choice: guard.Annotate}, "note ID --note TEXT", "Add a private note to a card")
	_ = cmd.MarkFlagRequired("note") // every decision has it
	return cmd
}

type handoffJSON struct {
	ID       store.HandoffID  `json:"id"`
	Customer store.CustomerID `json:"customer"`
	Thread   store.ThreadID   `json:"thread"`
	Urgency  store.Urgency    `json:"urgency"`
	At       time.Time        `json:"at"`
	Rep      string           `json:"rep"`
	Summary  string           `json:"summary"`
}

func (c *console) handoffsCmd() *cobra.Command {
	list := listing[guard.Handoff, handoffJSON]{
		header: "ID,WHEN,URGENCY,CUSTOMER,THREAD,SUMMARY",
		cells: func(h guard.Handoff) []string {
			return []string{string(h.ID), view.Time(h.At), string(h.Urgency), h.Name, string(h.Thread), h.Text}
		},
		json: func(h guard.Handoff) handoffJSON {
			return handoffJSON{h.ID, h.Customer, h.Thread, h.Urgency, h.At, h.Rep, h.Text}
		},
		empty: "Nobody is waiting for a person.",
	}
	cmd := &cobra.Command{
		Use: "handoffs", Short: "List the conversations that were passed to a person", Args: takes(0),
		RunE: c.opened(func(_ context.Context, a *app.App, _ []string) error {
			return list.print(&c.printer, a.Gate.Handoffs())
		}),
	}
	var reply string
	answer := func(closing bool) func(*cobra.Command, []string) error {
		return c.opened(func(_ context.Context, a *app.App, args []string) error {
			handoff, err := a.Gate.AnswerHandoff(a.Reviewer, store.HandoffID(args[0]), reply, closing)
			if err == nil {
				handoff.Summary = ""
				c.result(handoff, "%s is %s.", handoff.ID, map[bool]string{false: "answered, and still open", true: "closed"}[closing])
			}
			return err
		})
	}
	answerCmd := &cobra.Command{Use: "answer ID --text TEXT", Short: "Write to the customer", Args: takes(1), RunE: answer(false)}
	closeCmd := &cobra.Command{Use: "close ID", Short: "Take a handoff off the list", Args: takes(1), RunE: answer(true)}
	requiredFlag(answerCmd, &reply, "text", "the `text` that the customer reads")
	stringFlag(closeCmd, &reply, "text", "a last `text` for the customer to read")
	cmd.AddCommand(answerCmd, closeCmd)
	return cmd
}
