package cli

import (
	"context"

	"github.com/spf13/cobra"

	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

func (c *console) disputeCmd() *cobra.Command {
	var customer store.CustomerID
	var invoice store.InvoiceID
	var note string
	show := func(d store.Dispute, err error) error {
		if err == nil && d.ClosedAt.IsZero() {
			c.result(d, "%s is open for customer %s.", d.ID, d.Customer)
		} else if err == nil {
			c.result(d, "%s is closed.", d.ID)
		}
		return err
	}
	open := &cobra.Command{Use: "open --customer ID", Short: "Record that a customer has contested a charge", Args: takes(0)}
	requiredFlag(open, &customer, "customer", "the customer's `id`")
	stringFlag(open, &invoice, "invoice", "the contested invoice's `id`")
	open.Flags().StringVar(&note, "note", "", "a `text` for other reviewers")
	open.RunE = c.opened(func(_ context.Context, a *app.App, _ []string) error {
		return show(a.Gate.OpenDispute(a.Reviewer, customer, invoice, note))
	})
	list := listing[store.Dispute, store.Dispute]{
		header: "ID,CUSTOMER,INVOICE,OPENED", json: itself[store.Dispute], empty: "No dispute is open.",
		cells: func(d store.Dispute) []string {
			return []string{string(d.ID), string(d.Customer), string(d.Invoice), view.Time(d.OpenedAt)}
		},
	}
	end := &cobra.Command{Use: "close ID", Short: "Record that a dispute is over", Args: takes(1)}
	lost := end.Flags().Bool("lost", false, "the bank took the money, so nothing is left on its invoice")
	end.RunE = c.opened(func(_ context.Context, a *app.App, args []string) error {
		if *lost {
			return show(a.Gate.LoseDispute(a.Reviewer, store.DisputeID(args[0])))
		}
		return show(a.Gate.CloseDispute(a.Reviewer, store.DisputeID(args[0])))
	})
	return family("dispute", "Record disputes, which rules read", open, end,
		&cobra.Command{
			Use: "list", Short: "List the open disputes", Args: takes(0),
			RunE: c.opened(func(_ context.Context, a *app.App, _ []string) error {
				return list.print(&c.printer, a.Gate.Disputes())
			}),
		},
	)
}

func (c *console) grantCmd() *cobra.Command {
	return family("grant", "Let one customer past a rule",
		c.grantKindCmd(store.GrantOverride, "token", "Issue a token that turns one block into a hold, once"),
		c.grantKindCmd(store.GrantException, "ticket", "Issue a ticket that permits terms outside policy"))
}

func (c *console) grantKindCmd(kind store.GrantKind, issues, short string) *cobra.Command {
	var customer store.CustomerID
	var note string
	cmd := &cobra.Command{Use: string(kind) + " --customer ID", Short: short, Args: takes(0)}
	requiredFlag(cmd, &customer, "customer", "the customer's `id`")
	cmd.Flags().StringVar(&note, "note", "", "why, as `text` for the trail")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, _ []string) error {
		issued, err := a.Gate.Grant(a.Reviewer, kind, customer, note)
		if err == nil {
			c.result(map[string]string{issues: issued, "customer": string(customer)}, "%s", issued)
		}
		return err
	})
	return cmd
}
