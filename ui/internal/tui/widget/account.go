package widget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/ui/internal/view"
)

// Account sums up a customer's standing, leaving out what they don't have.
func Account(a guard.Account) []view.Row {
	var who []string
	if a.Details.Country != "" {
		who = append(who, a.Details.Country)
	}
	if !a.Since.IsZero() {
		who = append(who, "since "+a.Since.Format("Jan 2006"))
	}
	if a.Rep != "" {
		who = append(who, "looked after by "+a.Rep)
	}
	history := view.Row{
		Label: "History", Text: view.Count(a.Refunds30Days, "refund") + " in 30 days, " + view.Count(len(a.Disputes), "open dispute"),
	}
	if len(a.Disputes) > 0 {
		history.Tone = view.Held
	}
	rows := []view.Row{
		{Label: "Who", Text: view.Line(strings.Join(who, ", "))},
		{Label: "Plan", Text: view.Line(cmp.Or(a.CurrentPlan.Name, string(a.CurrentPlan.ID)))},
		{Label: "Spent", Text: fmt.Sprintf("%s on %s", view.Spent(a), view.Count(a.Invoices, "order"))},
		{Label: "Credit", Text: a.Credit.String()},
		history,
	}
	return slices.DeleteFunc(rows, func(row view.Row) bool { return row.Text == "" })
}
