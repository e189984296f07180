package guard

import (
	"context"
	"time"

	"countersign/guard/internal/report"
)

// A report, and its parts.
type (
	// Report is how the desk is doing.
	Report = report.Report
	// Band is the holds of one age.
	Band = report.Band
	// Tally is the money under one heading, in one currency.
	Tally = report.Tally
	// RuleRate is how a rule's holds were decided.
	RuleRate = report.RuleRate
	// Refunding is what was refunded in a period against what was sold in it, in one currency.
	Refunding = report.Refunding
	// ReasonRefunds is the refunds that were given one reason.
	ReasonRefunds = report.ReasonRefunds
	// ProductRefunds is what came back of one product, against its sales.
	ProductRefunds = report.ProductRefunds
)

// Report sums the actions proposed or decided since a time, or all of them if it is zero. The backlog is always whole.
// Sales, refunds and conversations count from the start of that day in UTC.
//
// It reads totals that are kept by the day. A time that doesn't start a day in UTC makes it read every action too.
func (g *Gate) Report(ctx context.Context, since time.Time) (Report, error) {
	return report.Since(ctx, g.store, since, g.Now())
}
