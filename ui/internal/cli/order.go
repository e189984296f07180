package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

func (c *console) confirmCmd() *cobra.Command {
	var left string
	cmd := &cobra.Command{
		Use: "confirm ORDER --left AMOUNT", Short: "Say which of two figures is left on an order", Args: takes(1),
		Long: "Where the shop's files allow two readings of an order, its cards show both figures, and only a lead may pay\n" +
			"beyond the lower. Look in the billing system, and give the one that is true.",
	}
	requiredFlag(cmd, &left, "left", "the `amount` that is left, before any holds")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, args []string) error {
		order, err := a.Gate.Confirm(a.Reviewer, store.InvoiceID(args[0]), left)
		if err == nil {
			c.result(view.Invoice(order), "Order %s has %s left.", view.Line(string(order.Name())), order.Currency.Format(order.Unpaid()))
		}
		return err
	})
	return cmd
}

func (c *console) convertCmd() *cobra.Command {
	return &cobra.Command{
		Use: "convert CURRENCY", Short: "Count a currency with its decimals, where an older store counts whole units", Args: takes(1),
		Long: "A store of format 1 that holds PKR, IDR, COP or one of 19 others counts it in whole units. After this, amount_cents\n" +
			"in it is a hundred times as large (for IQD, a thousand), so first have your payout program read `decimals`.",
		RunE: c.opened(func(_ context.Context, a *app.App, args []string) error {
			code := strings.ToUpper(strings.TrimSpace(args[0]))
			err := a.Gate.Convert(a.Reviewer, code)
			if decimals := store.Currency(code).ISO().Decimals(); err == nil {
				c.result(struct {
					Currency string `json:"currency"`
					Decimals int    `json:"decimals"`
				}{code, decimals}, "%s now has %d decimals. Import your orders again to bring in their fractions.", code, decimals)
			}
			return err
		}),
	}
}
