package cli

import (
	"context"
	"encoding/csv"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

func (c *console) reportCmd() *cobra.Command {
	var asCSV bool
	var days uint16
	var code string
	cmd := &cobra.Command{Use: "report", Short: "Report refunds against sales, the agent's share, waits and backlog", Args: takes(0)}
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV")
	cmd.Flags().Uint16Var(&days, "days", 0, "only today and the days before it, this `many` in all")
	stringFlag(cmd, &code, "currency", "only the money in this currency, by its `code`")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, _ []string) error {
		currency, err := store.ParseCurrency(code)
		if asCSV && c.json {
			return usagef("choose --csv or --json")
		} else if code != "" && err != nil {
			return usageError{err}
		}
		today := a.Gate.Now().Truncate(24 * time.Hour)
		var since time.Time
		period := "All time"
		if days > 0 {
			since = today.AddDate(0, 0, 1-int(days))
			period = "From " + since.Format(time.DateOnly)
		}
		c.awaitIndex(ctx, a.Gate)
		report, err := a.Gate.Report(ctx, since)
		if code != "" {
			report = view.InCurrency(report, currency)
		}
		switch {
		case err != nil:
			return err
		case asCSV:
			return csv.NewWriter(c.stdout).WriteAll(reportCSV(report))
		case c.json:
			c.emit(reportOf(report))
		default:
			c.say("%s to %s, by days in UTC.", period, today.Format(time.DateOnly))
			c.printReport(report)
		}
		return nil
	})
	return cmd
}

type breakdown struct {
	by      string
	tallies []guard.Tally
}

func breakdowns(r guard.Report) []breakdown {
	return []breakdown{{"day", r.Days}, {"reason", r.Reasons}, {"rule", r.Rules}, {"reviewer", r.Reviewers}}
}

// printReport has what holds for the whole desk, and then each currency by itself.
func (c *console) printReport(r guard.Report) {
	if r.Conversations > 0 {
		c.say("%s", view.Alone(r))
	}
	if r.Reviewed > 0 {
		c.say("People decided %s, and accepted %d%% unchanged. The median wait was %s, and nine in ten took at most %s.",
			view.Count(r.Reviewed, "hold"), 100*r.Unchanged/r.Reviewed, view.Span(r.MedianWait), view.Span(r.P90Wait))
	}
	for _, rate := range r.RubberStamps {
		c.say("Nearly always approved: %s, %d of %d.", rate.Rule, rate.Unchanged, rate.Reviewed)
	}
	backlog := [][]string{{"WAITING", "HOLDS", "MONEY"}}
	for _, band := range r.Backlog {
		backlog = append(backlog, []string{band.Age, fmt.Sprint(band.Count), band.Money.String()})
	}
	c.section(backlog)
	for _, currency := range view.Currencies(r) {
		one := view.InCurrency(r, currency)
		if len(one.Refunding)+len(one.Days) == 0 {
			continue
		}
		c.say("\n== %s ==", currency.Code())
		for _, refunding := range one.Refunding {
			c.printRefunding(refunding)
		}
		for _, b := range breakdowns(one) {
			rows := [][]string{{strings.ToUpper(b.by), "COUNT", "PROPOSED", "PAID", "TRIMMED", "REFUSED", "BLOCKED"}}
			for _, t := range b.tallies {
				money := t.Currency.Format
				rows = append(rows, []string{
					t.Key, fmt.Sprint(t.Count), money(t.Proposed), money(t.Paid), money(t.Trimmed), money(t.Refused), money(t.Blocked),
				})
			}
			c.section(rows)
		}
	}
}

func (c *console) printRefunding(r guard.Refunding) {
	money := r.Currency.Format
	c.say("%s", view.RefundRate(r))
	products := [][]string{{"PRODUCT", "UNITS SOLD", "BACK", "SOLD", "REFUNDED", "OF ITS SALES"}}
	for _, p := range r.Products {
		products = append(products, []string{
			view.Product(p), fmt.Sprint(p.UnitsSold), fmt.Sprint(p.UnitsBack), money(p.Sold), money(p.Refunded), view.Rate(p.Refunded, p.Sold),
		})
	}
	if c.section(products); r.MoreProducts > 0 {
		c.say("Less came back of %s.", view.Count(r.MoreProducts, "more product"))
	}
	reasons := [][]string{{"REFUNDED FOR", "REFUNDS", "REFUNDED", "OF SALES"}}
	for _, reason := range r.Reasons {
		reasons = append(reasons, []string{reason.Reason, fmt.Sprint(reason.Refunds), money(reason.Refunded), view.Rate(reason.Refunded, r.Sold)})
	}
	c.section(reasons)
}

// section prints a table after a blank line, unless it has only a header.
func (c *console) section(rows [][]string) {
	if len(rows) > 1 {
		c.say("")
		c.table(rows)
	}
}
