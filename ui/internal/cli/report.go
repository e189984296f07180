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
	cmd := &cobra.Command{Use: "report", Short: "Report the backlog, waits and money, by day, reason, rule and reviewer", Args: takes(0)}
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV")
	cmd.Flags().Uint16Var(&days, "days", 0, "only today and the days before it, this `many` in all")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, _ []string) error {
		if asCSV && c.json {
			return usagef("choose --csv or --json")
		}
		var since time.Time
		if days > 0 {
			since = a.Gate.Now().Truncate(24*time.Hour).AddDate(0, 0, 1-int(days))
		}
		report, err := a.Gate.Report(ctx, since)
		switch {
		case err != nil:
			return err
		case asCSV:
			return csv.NewWriter(c.stdout).WriteAll(reportCSV(report))
		case c.json:
			c.emit(reportOf(report))
		default:
			c.printReport(report)
		}
		return nil
	})
	return cmd
}

type reportJSON struct {
	Backlog      []guard.Band     `json:"backlog"`
	Reviewed     int              `json:"reviewed"`
	Unchanged    int              `json:"unchanged"`
	MedianWait   int64            `json:"median_wait_seconds"`
	P90Wait      int64            `json:"p90_wait_seconds"`
	Days         []guard.Tally    `json:"by_day"`
	Reasons      []guard.Tally    `json:"by_reason"`
	Rules        []guard.Tally    `json:"by_rule"`
	Reviewers    []guard.Tally    `json:"by_reviewer"`
	RubberStamps []guard.RuleRate `json:"nearly_always_approved"`
}

func reportOf(r guard.Report) reportJSON {
	return reportJSON{
		r.Backlog, r.Reviewed, r.Unchanged, int64(r.MedianWait.Seconds()), int64(r.P90Wait.Seconds()),
		orEmpty(r.Days), orEmpty(r.Reasons), orEmpty(r.Rules), orEmpty(r.Reviewers), orEmpty(r.RubberStamps),
	}
}

// orEmpty makes JSON say [] and not null.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

type breakdown struct {
	by      string
	tallies []guard.Tally
}

func breakdowns(r guard.Report) []breakdown {
	return []breakdown{{"day", r.Days}, {"reason", r.Reasons}, {"rule", r.Rules}, {"reviewer", r.Reviewers}}
}

// reportCSV is one table, so that a spreadsheet can filter and pivot it. A figure that isn't money is in count.
func reportCSV(r guard.Report) [][]string {
	rows := [][]string{{"section", "key", "count", "currency", "proposed_cents", "paid_cents", "trimmed_cents", "refused_cents", "blocked_cents"}}
	add := func(section, key string, count int, currency store.Currency, amounts ...store.Cents) {
		row := make([]string, len(rows[0]))
		row[0], row[1], row[2], row[3] = section, view.Cell(key), fmt.Sprint(count), string(currency)
		for i, amount := range amounts {
			row[4+i] = fmt.Sprint(amount)
		}
		rows = append(rows, row)
	}
	add("summary", "reviewed", r.Reviewed, "")
	add("summary", "unchanged", r.Unchanged, "")
	add("summary", "median_wait_seconds", int(r.MedianWait.Seconds()), "")
	add("summary", "p90_wait_seconds", int(r.P90Wait.Seconds()), "")
	for _, band := range r.Backlog {
		add("backlog", band.Age, band.Count, "")
		for _, money := range band.Money {
			add("backlog_money", band.Age, 0, money.Currency, money.Amount)
		}
	}
	for _, b := range breakdowns(r) {
		for _, t := range b.tallies {
			add(b.by, t.Key, t.Count, t.Currency, t.Proposed, t.Paid, t.Trimmed, t.Refused, t.Blocked)
		}
	}
	for _, rate := range r.RubberStamps {
		add("nearly_always_approved", string(rate.Rule), rate.Unchanged, "")
	}
	return rows
}

func (c *console) printReport(r guard.Report) {
	backlog := [][]string{{"WAITING", "HOLDS", "MONEY"}}
	for _, band := range r.Backlog {
		backlog = append(backlog, []string{band.Age, fmt.Sprint(band.Count), band.Money.String()})
	}
	c.table(backlog)
	if r.Reviewed > 0 {
		c.say("\nPeople decided %s, and accepted %d%% unchanged. The median wait was %s, and nine in ten took at most %s.",
			view.Count(r.Reviewed, "hold"), 100*r.Unchanged/r.Reviewed, view.Span(r.MedianWait), view.Span(r.P90Wait))
	}
	for _, rate := range r.RubberStamps {
		c.say("Nearly always approved: %s, %d of %d.", rate.Rule, rate.Unchanged, rate.Reviewed)
	}
	for _, b := range breakdowns(r) {
		rows := [][]string{{strings.ToUpper(b.by), "COUNT", "PROPOSED", "PAID", "TRIMMED", "REFUSED", "BLOCKED"}}
		for _, t := range b.tallies {
			money := t.Currency.Format
			rows = append(rows, []string{t.Key, fmt.Sprint(t.Count), money(t.Proposed), money(t.Paid), money(t.Trimmed), money(t.Refused), money(t.Blocked)})
		}
		if len(rows) > 1 {
			c.say("")
			c.table(rows)
		}
	}
}
