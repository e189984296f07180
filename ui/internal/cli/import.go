package cli

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"countersign/store"
	"countersign/store/shopfile"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

const importHelp = `FILE is an export of orders from Shopify, WooCommerce, Squarespace or Etsy, Stripe's payments, Shopify's
products, the Chinook sample store's JSON, or a CSV file with these columns or their usual other names:

  orders     customer_id, customer_name, invoice_id, date, item, quantity, unit_price, currency
  refunds    refund_id, invoice_id, date, amount, status
  disputes   dispute_id, customer_id, invoice_id, date, status, amount
  catalogue  sku, title, price, category

An order that can't be read whole is reported and skipped. Importing a later export updates what has changed.

A column can be mapped to any of these fields:
`

func (c *console) importCmd() *cobra.Command {
	how := app.Importing{Progress: c.progress}
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Load orders, refunds, disputes or products, making the store if there is none", Args: takes(1),
		Long:    importHelp + listed(shopfile.Fields()),
		Example: "  console import orders_export.csv --dry-run\n  console import orders.csv --map Porto=shipping --ignore Margin",
	}
	var mapped []string
	var asOf string
	cmd.Flags().BoolVar(&how.DryRun, "dry-run", false, "say what it would do, and write nothing")
	stringFlag(cmd, &how.Dates, "dates", "the `order` of dates such as 01/02/2025: dmy or mdy")
	stringFlag(cmd, &how.Currency, "currency", "the `code` of the currency, for rows that name none")
	cmd.Flags().StringArrayVar(&mapped, "map", nil, "read a column as a field, written `COLUMN=FIELD`; may be repeated")
	cmd.Flags().StringArrayVar(&how.Ignore, "ignore", nil, "a `column` that is not to be read or warned of; may be repeated")
	stringFlag(cmd, &asOf, "as-of", "the `time` at which the file was exported, such as '2025-01-31 18:00' (default: when it was saved)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if how.Path, how.Dates = args[0], strings.ToLower(how.Dates); !slices.Contains([]string{"", "dmy", "mdy"}, how.Dates) {
			return usagef("--dates is dmy or mdy, and not %q", how.Dates)
		}
		if how.Currency != "" {
			if how.Currency, err = store.ParseCurrency(string(how.Currency)); err != nil {
				return usageError{err}
			}
		}
		if how.Map, err = parseMappings(mapped); err != nil {
			return err
		}
		if how.AsOf, err = parseAsOf(asOf, time.Now()); err != nil {
			return err
		}
		defer collectOften()()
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

// listed wraps words into indented lines.
func listed(words []string) string {
	var lines []string
	for some := range slices.Chunk(words, 8) {
		lines = append(lines, "  "+strings.Join(some, ", "))
	}
	return strings.Join(lines, ",\n")
}

func parseMappings(typed []string) (map[string]string, error) {
	mappings := map[string]string{}
	for _, mapping := range typed {
		at := strings.LastIndex(mapping, "=")
		if at < 1 || at == len(mapping)-1 {
			return nil, usagef("--map takes COLUMN=FIELD, such as --map Porto=shipping, and not %q", mapping)
		}
		if _, twice := mappings[mapping[:at]]; twice {
			return nil, usagef("--map names the column %q twice: give it one field", mapping[:at])
		}
		mappings[mapping[:at]] = mapping[at+1:]
	}
	return mappings, nil
}

// parseAsOf reads a time in the user's own zone, unless it names another. A day alone is its start.
func parseAsOf(typed string, now time.Time) (time.Time, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return time.Time{}, nil
	} else if strings.EqualFold(typed, "now") {
		return now, nil
	}
	text := strings.Replace(strings.ToUpper(typed), "T", " ", 1)
	for _, clock := range []string{"", " 15:04", " 15:04:05"} {
		for _, zone := range []string{"", "Z07:00", " Z07:00", "Z0700", " Z0700"} {
			at, err := time.ParseInLocation(time.DateOnly+clock+zone, text, now.Location())
			if err == nil && at.After(now.Add(time.Minute)) {
				return at, usagef("--as-of %s is in the future: give the time at which the file was exported", typed)
			} else if err == nil {
				return at, nil
			}
		}
	}
	return time.Time{}, usagef("--as-of takes a time such as 2025-01-31, '2025-01-31 18:00' or 2025-01-31T18:00:00Z, and not %q", typed)
}

// collectOften keeps an import's memory near to what it holds, which is mostly text that costs the collector nothing to
// keep. The user's own GOGC or GOMEMLIMIT comes first.
func collectOften() (undo func()) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(60)
	return func() { debug.SetGCPercent(before) }
}

type importJSON struct {
	Format         string            `json:"format"`
	Customers      int               `json:"customers"`
	Invoices       int               `json:"invoices"`
	Lines          int               `json:"lines"`
	Tracks         int               `json:"tracks"`
	Products       int               `json:"products"`
	Refunds        int               `json:"refunds"`
	Disputes       int               `json:"disputes"`
	Changed        int               `json:"changed"`
	Skipped        int               `json:"skipped"`
	SkippedOrders  []store.InvoiceID `json:"skipped_orders"`
	Unpaid         int               `json:"unpaid"`
	Flagged        []store.ActionID  `json:"flagged"`
	IgnoredColumns []string          `json:"ignored_columns"`
	Warnings       []string          `json:"warnings"`
	DryRun         bool              `json:"dry_run"`
}

func (c *console) imported(got app.Imported, dryRun bool) {
	warnings := append([]string{}, got.File.Warnings...)
	for _, id := range got.Returned {
		warnings = append(warnings, fmt.Sprintf(
			"the file has %s as refunded, and it is still owed here: record that with `console settle`, before it is paid again", id))
	}
	for _, warning := range warnings {
		c.note("warning: %s", warning)
	}
	if c.json {
		c.emit(importJSON{
			got.File.Format, got.Customers, got.Invoices, got.Lines, got.Tracks, got.Products, got.Refunds, got.Disputes, got.Changed,
			len(got.Skipped), append([]store.InvoiceID{}, got.File.Unreadable...), got.File.Unpaid, append([]store.ActionID{}, got.Flagged...),
			append([]string{}, got.File.IgnoredColumns...), warnings, dryRun,
		})
	} else {
		c.importSummary(got, dryRun)
	}
	c.started(got)
}

func (c *console) importSummary(got app.Imported, dryRun bool) {
	format, flagged := "Imported %s into %s.", "Flagged"
	if dryRun {
		format, flagged = "Would import %s into %s; nothing was written.", "Would flag"
	} else if got.Changed == 0 {
		format = "Read %s; the store in %s had them all already."
	}
	c.say("Read it as %s.", got.File.Title)
	c.say(format, contents(got), got.Place)
	if got.File.Unpaid > 0 {
		c.say("Kept %s, with nothing to refund.", view.Count(got.File.Unpaid, "unpaid order"))
	}
	if orders := got.File.Unreadable; orders != nil {
		c.say("Skipped %s, and so %s: %s.", view.Count(len(got.Skipped), "unusable row"), view.Count(len(orders), "order"), firstFew(orders))
	} else if got.Skipped != nil {
		c.say("Skipped %s.", view.Count(len(got.Skipped), "unusable row"))
	}
	if columns := got.File.IgnoredColumns; columns != nil {
		c.say("Ignored %s: %s.", view.Count(len(columns), "column"), firstFew(columns))
	}
	if got.Flagged != nil {
		c.say("%s %s whose invoice changed: %s.", flagged, view.Count(len(got.Flagged), "hold"), strings.Trim(fmt.Sprint(got.Flagged), "[]"))
	}
}

// started says how a new store was set up. Under --json that is a note, beside the output.
func (c *console) started(got app.Imported) {
	if got.Started == nil {
		return
	}
	say := c.say
	if c.json {
		say = c.note
	}
	say("The new store settles externally: an approved refund is owed until `console payouts` carries it out.")
	say("Its limits come from the size of its orders, with no automatic credit. `console policy show` has them all.")
	for _, l := range got.Started {
		money := l.Currency.Format
		say("  %s: a reviewer approves up to %s, a refund over %s is flagged, and a day's budget is %s.",
			l.Currency.Code(), money(l.Reviewer), money(l.Ceiling), money(l.DailyBudget))
	}
}

func firstFew[T ~string](all []T) string {
	const few = 12
	var names []string
	for _, name := range all[:min(len(all), few)] {
		names = append(names, string(name))
	}
	if len(all) > few {
		return fmt.Sprintf("%s and %d more, which --json lists", strings.Join(names, ", "), len(all)-few)
	}
	return strings.Join(names, ", ")
}

func contents(got app.Imported) string {
	var parts []string
	for _, part := range []struct {
		n           int
		noun, extra string
	}{
		{got.Customers, "customer", ""},
		{got.Invoices, "invoice", fmt.Sprintf(" (%s, %s)", view.Count(got.Lines, "line"), got.Invoiced)},
		{got.Refunds, "earlier refund", fmt.Sprintf(" (%s)", cmp.Or(got.Refunded.String(), "none paid"))},
		{got.Disputes, "dispute", ""}, {got.Tracks, "track", ""},
		{got.Products, "product", fmt.Sprintf(" (priced in %s)", got.File.PricedIn.Code())},
	} {
		if part.n > 0 {
			parts = append(parts, view.Count(part.n, part.noun)+part.extra)
		}
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return cmp.Or(strings.Join(parts, ""), "nothing")
}
