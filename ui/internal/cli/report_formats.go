package cli

import (
	"fmt"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

type reportJSON struct {
	Backlog       []guard.Band     `json:"backlog"`
	Reviewed      int              `json:"reviewed"`
	Unchanged     int              `json:"unchanged"`
	MedianWait    int64            `json:"median_wait_seconds"`
	P90Wait       int64            `json:"p90_wait_seconds"`
	Days          []tallyJSON      `json:"by_day"`
	Reasons       []tallyJSON      `json:"by_reason"`
	Rules         []tallyJSON      `json:"by_rule"`
	Reviewers     []tallyJSON      `json:"by_reviewer"`
	RubberStamps  []guard.RuleRate `json:"nearly_always_approved"`
	Conversations int              `json:"conversations"`
	Alone         int              `json:"finished_alone"`
	Refunding     []refundingJSON  `json:"refunds"`
}

type tallyJSON struct {
	guard.Tally
	Decimals int `json:"decimals"`
}

type refundingJSON struct {
	Currency string      `json:"currency"`
	Decimals int         `json:"decimals"`
	Orders   int         `json:"orders"`
	Sold     store.Cents `json:"sold_cents"`
	Refunds  int         `json:"refunds"`
	Refunded store.Cents `json:"refunded_cents"`
	// Rate is null if nothing was sold.
	Rate         *float64               `json:"rate"`
	Products     []guard.ProductRefunds `json:"by_product"`
	MoreProducts int                    `json:"more_products"`
	Reasons      []guard.ReasonRefunds  `json:"by_reason"`
}

func reportOf(r guard.Report) reportJSON {
	out := reportJSON{
		Reviewed: r.Reviewed, Unchanged: r.Unchanged, MedianWait: int64(r.MedianWait.Seconds()), P90Wait: int64(r.P90Wait.Seconds()),
		Days: talliesOf(r.Days), Reasons: talliesOf(r.Reasons), Rules: talliesOf(r.Rules), Reviewers: talliesOf(r.Reviewers),
		RubberStamps: orEmpty(r.RubberStamps), Conversations: r.Conversations, Alone: r.Alone, Refunding: []refundingJSON{},
	}
	for _, band := range r.Backlog {
		band.Money = byCode(band.Money)
		out.Backlog = append(out.Backlog, band)
	}
	for _, sum := range r.Refunding {
		var rate *float64
		if sum.Sold > 0 {
			rate = new(float64(sum.Refunded) / float64(sum.Sold))
		}
		out.Refunding = append(out.Refunding, refundingJSON{
			sum.Currency.Code(), sum.Currency.Decimals(), sum.Orders, sum.Sold, sum.Refunds, sum.Refunded, rate,
			orEmpty(sum.Products), sum.MoreProducts, orEmpty(sum.Reasons),
		})
	}
	return out
}

func talliesOf(tallies []guard.Tally) []tallyJSON {
	out := []tallyJSON{}
	for _, t := range tallies {
		decimals := t.Currency.Decimals()
		t.Currency = store.Currency(t.Currency.Code())
		out = append(out, tallyJSON{t, decimals})
	}
	return out
}

// byCode gives sums as JSON has them, with bare currency codes.
func byCode(sums store.Sums) store.Sums {
	out := store.Sums{}
	for _, money := range sums {
		out = append(out, store.Money{Amount: money.Amount, Currency: store.Currency(money.Currency.Code())})
	}
	return out
}

// orEmpty makes JSON say [] and not null.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

// reportCSV is one table, so that a spreadsheet can filter and pivot it. A figure that isn't money is in count. In the
// sections on sales and refunds, the money is in paid_cents.
func reportCSV(r guard.Report) [][]string {
	rows := [][]string{{"section", "key", "count", "currency", "proposed_cents", "paid_cents", "trimmed_cents", "refused_cents", "blocked_cents"}}
	add := func(section, key string, count int, currency store.Currency, amounts ...store.Cents) {
		row := make([]string, len(rows[0]))
		row[0], row[1], row[2], row[3] = section, view.Cell(key), fmt.Sprint(count), currency.Code()
		for i, amount := range amounts {
			row[4+i] = fmt.Sprint(amount)
		}
		rows = append(rows, row)
	}
	addPaid := func(section, key string, count int, currency store.Currency, amount store.Cents) {
		add(section, key, count, currency)
		rows[len(rows)-1][5] = fmt.Sprint(amount)
	}
	add("summary", "reviewed", r.Reviewed, "")
	add("summary", "unchanged", r.Unchanged, "")
	add("summary", "median_wait_seconds", int(r.MedianWait.Seconds()), "")
	add("summary", "p90_wait_seconds", int(r.P90Wait.Seconds()), "")
	add("summary", "conversations", r.Conversations, "")
	add("summary", "finished_alone", r.Alone, "")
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
	for _, sum := range r.Refunding {
		addPaid("sales", "all", sum.Orders, sum.Currency, sum.Sold)
		addPaid("refunds", "all", sum.Refunds, sum.Currency, sum.Refunded)
		for _, reason := range sum.Reasons {
			addPaid("refunds_by_reason", reason.Reason, reason.Refunds, sum.Currency, reason.Refunded)
		}
		for _, p := range sum.Products {
			addPaid("sales_by_product", view.Product(p), p.UnitsSold, sum.Currency, p.Sold)
			addPaid("refunds_by_product", view.Product(p), p.UnitsBack, sum.Currency, p.Refunded)
		}
	}
	return rows
}
