package cli

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

func (c *console) ledgerCmd() *cobra.Command {
	var customer store.CustomerID
	var asCSV bool
	list := listing[store.LedgerEntry, ledgerJSON]{
		header: "ACTION,WHEN,CUSTOMER,KIND,INVOICE,AMOUNT,SETTLED",
		cells: func(e store.LedgerEntry) []string {
			settled := map[bool]string{true: "yes", false: "not yet"}[e.Settled]
			return []string{
				string(e.Action), view.Time(e.At), string(e.Customer), string(e.Kind), string(e.Invoice), e.Currency.Format(e.Amount), settled,
			}
		},
		json:  ledgerEntryOf,
		empty: "No money has moved.",
	}
	cmd := &cobra.Command{Use: "ledger", Short: "List the money moved, the oldest first", Args: takes(0)}
	stringFlag(cmd, &customer, "customer", "only this customer's, by `id`")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV, with each entry's order, approver, reason and payment reference")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, _ []string) error {
		switch {
		case asCSV && c.json:
			return usagef("choose --csv or --json")
		case asCSV:
			return c.ledgerCSV(a.Gate.LedgerLines(customer))
		}
		return list.print(&c.printer, a.Gate.Ledger(customer))
	})
	return cmd
}

type ledgerJSON struct {
	store.LedgerEntry
	Decimals int `json:"decimals"`
}

func ledgerEntryOf(e store.LedgerEntry) ledgerJSON {
	decimals := e.Currency.Decimals()
	e.Currency = store.Currency(e.Currency.Code())
	return ledgerJSON{e, decimals}
}

func (c *console) ledgerCSV(lines iter.Seq2[guard.LedgerLine, error]) error {
	out := csv.NewWriter(c.stdout)
	// The writer keeps its first error until Error is asked.
	_ = out.Write([]string{
		"action", "customer", "invoice", "kind", "amount_cents", "currency", "at", "settled",
		"amount", "order", "approver", "reason", "stated_reason", "payment_reference", "order_payment_id",
	})
	for e, err := range lines {
		if err != nil {
			return err
		}
		var approvers []string
		for _, name := range e.Approvers {
			approvers = append(approvers, string(name))
		}
		row := []string{
			string(e.Action), string(e.Customer), string(e.Invoice), string(e.Kind), fmt.Sprint(e.Amount), e.Currency.Code(),
			e.At.Format(time.RFC3339), fmt.Sprint(e.Settled), e.Currency.Plain(e.Amount), string(e.Order),
			cmp.Or(strings.Join(approvers, "; "), "(policy)"), string(e.Reason), e.Stated, e.Reference, e.PaymentID,
		}
		for i := range row {
			row[i] = view.Cell(row[i])
		}
		_ = out.Write(row)
	}
	out.Flush()
	return out.Error()
}
