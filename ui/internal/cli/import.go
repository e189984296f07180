package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

func (c *console) importCmd() *cobra.Command {
	how := app.Importing{Progress: c.progress}
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Load orders, refunds or disputes, making the store if there is none", Args: takes(1),
		Long: "FILE is Shopify's orders export, the Chinook sample store's JSON, or a CSV file with these columns:\n\n" +
			"  orders    customer_id, customer_name, invoice_id, date, item, quantity, unit_price, currency\n" +
			"  refunds   refund_id, invoice_id, date, amount\n" +
			"  disputes  dispute_id, customer_id, invoice_id, date, status\n\n" +
			"Rows that can't be used are reported and skipped. Importing a later export updates what has changed.",
	}
	cmd.Flags().BoolVar(&how.DryRun, "dry-run", false, "say what it would do, and write nothing")
	stringFlag(cmd, &how.Dates, "dates", "the `order` of dates such as 01/02/2025: dmy or mdy")
	stringFlag(cmd, &how.Currency, "currency", "the `code` of the currency, for orders that name none")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if how.Path, how.Dates = args[0], strings.ToLower(how.Dates); !slices.Contains([]string{"", "dmy", "mdy"}, how.Dates) {
			return usagef("--dates is dmy or mdy, and not %q", how.Dates)
		}
		if how.Currency != "" {
			if how.Currency, err = store.ParseCurrency(string(how.Currency)); err != nil {
				return usageError{err}
			}
		}
		defer keepWithin(importMemory)()
		got, err := app.Import(cmd.Context(), c.options, how)
		c.progress("")
		for _, why := range got.Skipped {
			c.note("skipped %s", why)
		}
		if err == nil {
			c.imported(got, how.DryRun)
		}
		return err
	}
	return cmd
}

func (c *console) imported(got app.Imported, dryRun bool) {
	for _, id := range got.Returned {
		c.note("warning: the file has %s as refunded, and it is still owed here: record that with `console settle`, before it is paid again", id)
	}
	if c.json {
		c.emit(struct {
			Customers int              `json:"customers"`
			Invoices  int              `json:"invoices"`
			Lines     int              `json:"lines"`
			Tracks    int              `json:"tracks"`
			Refunds   int              `json:"refunds"`
			Disputes  int              `json:"disputes"`
			Changed   int              `json:"changed"`
			Skipped   int              `json:"skipped"`
			Unpaid    int              `json:"unpaid"`
			Flagged   []store.ActionID `json:"flagged"`
			DryRun    bool             `json:"dry_run"`
		}{
			got.Customers, got.Invoices, got.Lines, got.Tracks, got.Refunds, got.Disputes, got.Changed, len(got.Skipped), got.Unpaid,
			append([]store.ActionID{}, got.Flagged...), dryRun,
		})
		return
	}
	format, flagged := "Imported %s into %s.", "Flagged"
	if dryRun {
		format, flagged = "Would import %s into %s; nothing was written.", "Would flag"
	} else if got.Changed == 0 {
		format = "Read %s; the store in %s had them all already."
	}
	c.say(format, contents(got), got.Place)
	var skipped []string
	if got.Unpaid > 0 {
		skipped = append(skipped, view.Count(got.Unpaid, "unpaid order"))
	}
	if got.Skipped != nil {
		skipped = append(skipped, view.Count(len(got.Skipped), "unusable row"))
	}
	if skipped != nil {
		c.say("Skipped %s.", strings.Join(skipped, " and "))
	}
	if got.Flagged != nil {
		c.say("%s %s whose invoice changed: %s.", flagged, view.Count(len(got.Flagged), "hold"), strings.Trim(fmt.Sprint(got.Flagged), "[]"))
	}
}

func contents(got app.Imported) string {
	var parts []string
	for _, part := range []struct {
		n           int
		noun, extra string
	}{
		{got.Customers, "customer", ""},
		{got.Invoices, "invoice", fmt.Sprintf(" (%s, %s)", view.Count(got.Lines, "line"), got.Invoiced)},
		{got.Refunds, "earlier refund", fmt.Sprintf(" (%s)", got.Refunded)},
		{got.Disputes, "dispute", ""}, {got.Tracks, "track", ""},
	} {
		if part.n > 0 {
			parts = append(parts, view.Count(part.n, part.noun)+part.extra)
		}
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return cmp.Or(strings.Join(parts, ""), "no paid orders")
}
