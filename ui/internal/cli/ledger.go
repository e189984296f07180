package cli

import (
	"context"
	"encoding/csv"
	"fmt"
	"iter"
	"time"

	"github.com/spf13/cobra"

	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

func (c *console) ledgerCmd() *cobra.Command {
	var customer store.CustomerID
	var asCSV bool
	list := listing[store.LedgerEntry, store.LedgerEntry]{
		header: "ACTION,WHEN,CUSTOMER,KIND,INVOICE,AMOUNT,SETTLED",
		cells: func(e store.LedgerEntry) []string {
			settled := map[bool]string{true: "yes", false: "not yet"}[e.Settled]
			return []string{
				string(e.Action), view.Time(e.At), string(e.Customer), string(e.Kind), string(e.Invoice), e.Currency.Format(e.Amount), settled,
			}
		},
		json:  itself[store.LedgerEntry],
		empty: "No money has moved.",
	}
	cmd := &cobra.Command{Use: "ledger", Short: "List the money moved, the oldest first", Args: takes(0)}
	stringFlag(cmd, &customer, "customer", "only this customer's, by `id`")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, _ []string) error {
		switch {
		case asCSV && c.json:
			return usagef("choose --csv or --json")
		case asCSV:
			return c.ledgerCSV(a.Gate.Ledger(customer))
		}
		return list.print(&c.printer, a.Gate.Ledger(customer))
	})
	return cmd
}

func (c *console) ledgerCSV(entries iter.Seq2[store.LedgerEntry, error]) error {
	out := csv.NewWriter(c.stdout)
	// The writer keeps its first error until Error is asked.
	_ = out.Write([]string{"action", "customer", "invoice", "kind", "amount_cents", "currency", "at", "settled"})
	for e, err := range entries {
		if err != nil {
			return err
		}
		_ = out.Write([]string{
			string(e.Action), view.Cell(string(e.Customer)), view.Cell(string(e.Invoice)), view.Cell(string(e.Kind)),
			fmt.Sprint(e.Amount), string(e.Currency), e.At.Format(time.RFC3339), fmt.Sprint(e.Settled),
		})
	}
	out.Flush()
	return out.Error()
}
