// Package report says how the desk is doing, from the totals that package index keeps by the day.
package report

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/index"
	"countersign/store"
)

// Report is how the desk is doing.
type Report struct {
	// Backlog is what is waiting now, by age, the youngest first.
	Backlog []Band
	// Reviewed counts the holds that people decided, and Unchanged those that they approved as proposed.
	Reviewed, Unchanged int
	// The waits are from proposal to decision, less the time that the customer took to answer questions. They are
	// within a second, or 2%.
	MedianWait, P90Wait time.Duration
	// Days are in order. The others have the most proposed first. An action counts under each rule that fired on it.
	Days, Reasons, Rules, Reviewers []Tally
	// RubberStamps are the rules whose holds are nearly always approved unchanged.
	RubberStamps []RuleRate
	// Refunding has each currency's refunds against its sales, the one with the most orders first.
	Refunding []Refunding
	// Conversations counts those that customers began, and Alone those of them that raised no hold and no handoff.
	Conversations, Alone int
}

// Band is the holds of one age.
type Band struct {
	Age   string     `json:"age"`
	Count int        `json:"count"`
	Money store.Sums `json:"money"`
}

// Tally is the money under one heading, in one currency.
type Tally struct {
	Key      string         `json:"key"`
	Currency store.Currency `json:"currency"`
	Count    int            `json:"count"`
	Proposed store.Cents    `json:"proposed_cents"`
	Paid     store.Cents    `json:"paid_cents"`
	// Trimmed was taken off by an edit, Refused was rejected or voided, and Blocked never reached a person.
	Trimmed store.Cents `json:"trimmed_cents"`
	Refused store.Cents `json:"refused_cents"`
	Blocked store.Cents `json:"blocked_cents"`
}

// RuleRate is how a rule's holds were decided.
type RuleRate struct {
	Rule      store.RuleID `json:"rule"`
	Reviewed  int          `json:"reviewed"`
	Unchanged int          `json:"unchanged"`
}

// A rule is a rubber stamp once it has enough decisions to tell, and this many in a hundred went through unchanged.
const (
	stampDecisions = 10
	stampPercent   = 95
)

var bands = []struct {
	name  string
	below time.Duration
}{
	{"under 1h", time.Hour}, {"1h to 4h", 4 * time.Hour}, {"4h to 1d", 24 * time.Hour}, {"1d to 3d", 72 * time.Hour}, {"over 3d", 1<<63 - 1},
}

// Since sums the actions proposed or decided since a time, or all of them if it is zero.
func Since(ctx context.Context, s *store.Store, since, now time.Time) (report Report, err error) {
	leaveOutEarlier := func(*store.Tx) {}
	if !since.Equal(since.Truncate(24 * time.Hour)) {
		if leaveOutEarlier, err = index.Earlier(ctx, s, since); err != nil {
			return Report{}, err
		}
	}
	err = index.Read(ctx, s, func(tx *store.Tx) error {
		leaveOutEarlier(tx)
		index.Suppose(tx, lapsed(tx, now))
		report = store.Prefetched(tx, 2, func(tx *store.Tx) Report { return newReporter(tx, since).report(now) })
		return nil
	})
	return report, err
}

// lapsed lists the holds that are past their time, and not yet recorded as expired.
func lapsed(tx *store.Tx, now time.Time) (expired []store.Action) {
	for _, id := range store.Expiries.Through(books.QueueKey(now.Add(time.Second), store.Action{})).All(tx) {
		a, _ := store.Actions.Get(tx, id)
		expired = append(expired, books.Current(a, now))
	}
	return expired
}

type reporter struct {
	tx    *store.Tx
	since time.Time
	// finer has the currencies that were converted from whole units, whose earlier totals must be too.
	finer map[store.Currency]bool
}

func newReporter(tx *store.Tx, since time.Time) reporter {
	r := reporter{tx, since, map[store.Currency]bool{}}
	for _, series := range []index.Series{index.Asked, index.Sales} {
		for cell := range series.Since(tx, time.Time{}) {
			r.finer[cell.Currency] = cell.Currency != cell.Currency.Whole()
		}
	}
	return r
}

// scaled gives a total in the scale that the store now counts its currency in.
func (r reporter) scaled(currency store.Currency, total index.Total) (store.Currency, index.Total) {
	to := currency.ISO()
	if to == currency || !r.finer[to] {
		return currency, total
	}
	for _, amount := range []*store.Cents{&total.Amount, &total.Paid, &total.Trimmed, &total.Refused, &total.Blocked} {
		*amount = to.Convert(*amount, currency)
	}
	return to, total
}

// sum adds up totals by name and currency, and with byDay by their day too.
func (r reporter) sum(totals iter.Seq2[index.Cell, index.Total], byDay bool) map[index.Cell]index.Total {
	sums := map[index.Cell]index.Total{}
	for cell, total := range totals {
		if cell.Currency, total = r.scaled(cell.Currency, total); !byDay {
			cell.Day = ""
		}
		sum := sums[cell]
		sum.Add(total, 1)
		sums[cell] = sum
	}
	return sums
}

func (r reporter) totals(series index.Series) map[index.Cell]index.Total {
	return r.sum(series.Since(r.tx, r.since), false)
}

func (r reporter) report(now time.Time) Report {
	chats := r.totals(index.Chats)[index.Cell{}]
	report := Report{
		Backlog: r.backlog(now), Days: tallies(r.sum(index.Asked.Daily(r.tx, r.since), true)),
		Reasons: r.largestFirst(index.Reasons), Rules: r.largestFirst(index.Rules), Reviewers: r.largestFirst(index.Reviewers),
		RubberStamps: r.rubberStamps(), Refunding: r.refunding(), Conversations: chats.Count, Alone: chats.Count - chats.Part,
	}
	waits := r.totals(index.Waits)
	for _, total := range waits {
		report.Reviewed, report.Unchanged = report.Reviewed+total.Count, report.Unchanged+total.Part
	}
	report.MedianWait, report.P90Wait = rank(waits, (report.Reviewed+1)/2), rank(waits, (report.Reviewed*90+99)/100)
	return report
}

// rank is the mean of the range of waits that has the nth shortest.
func rank(waits map[index.Cell]index.Total, n int) time.Duration {
	for _, cell := range slices.SortedFunc(maps.Keys(waits), func(a, b index.Cell) int { return cmp.Compare(a.Name, b.Name) }) {
		total := waits[cell]
		if n -= total.Count; n <= 0 && total.Count > 0 {
			return time.Duration(total.Millis/int64(total.Count)) * time.Millisecond
		}
	}
	return 0
}

func (r reporter) backlog(now time.Time) (backlog []Band) {
	var younger map[store.Currency]index.Total
	for _, age := range bands {
		band, below := Band{Age: age.name, Money: store.Sums{}}, index.WaitingSince(r.tx, now.Add(-age.below))
		for _, currency := range slices.Sorted(maps.Keys(below)) {
			total := below[currency]
			total.Add(younger[currency], -1)
			if currency, total = r.scaled(currency, total); total.Count > 0 {
				band.Count += total.Count
				band.Money.Add(total.Amount, currency)
			}
		}
		backlog, younger = append(backlog, band), below
	}
	return backlog
}

func (r reporter) rubberStamps() (stamps []RuleRate) {
	for cell, rate := range r.totals(index.RuleRates) {
		if rate.Count >= stampDecisions && rate.Part*100 >= rate.Count*stampPercent {
			stamps = append(stamps, RuleRate{store.RuleID(cell.Name), rate.Count, rate.Part})
		}
	}
	slices.SortFunc(stamps, func(a, b RuleRate) int { return cmp.Compare(a.Rule, b.Rule) })
	return stamps
}

// tallies are in the order of their keys.
func tallies(totals map[index.Cell]index.Total) (list []Tally) {
	for cell, t := range totals {
		list = append(list, Tally{cell.Day + cell.Name, cell.Currency, t.Count, t.Amount, t.Paid, t.Trimmed, t.Refused, t.Blocked})
	}
	slices.SortFunc(list, func(a, b Tally) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Currency, b.Currency)) })
	return list
}

func (r reporter) largestFirst(series index.Series) []Tally {
	list := tallies(r.totals(series))
	slices.SortStableFunc(list, func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.Currency, b.Currency), cmp.Compare(b.Proposed, a.Proposed))
	})
	return list
}
