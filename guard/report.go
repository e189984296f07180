package guard

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"countersign/store"
)

// Report is how the desk is doing.
type Report struct {
	// Backlog is what is waiting now, by age, the youngest first.
	Backlog []Band
	// Reviewed counts the holds that people decided, and Unchanged those that they approved as proposed.
	Reviewed, Unchanged int
	// The waits are from proposal to decision, less the time that the customer took to answer questions.
	MedianWait, P90Wait time.Duration
	// Days are in order. The others have the most proposed first. An action counts under each rule that fired on it.
	Days, Reasons, Rules, Reviewers []Tally
	// RubberStamps are the rules whose holds are nearly always approved unchanged.
	RubberStamps []RuleRate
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

// Report sums the actions proposed or decided since a time, or all of them if it is zero. The backlog is always whole.
// It reads every action, a page at a time.
func (g *Gate) Report(ctx context.Context, since time.Time) (Report, error) {
	r := reporter{since: since, now: g.Now(), rates: map[store.RuleID]RuleRate{}}
	r.days, r.reasons, r.rules, r.reviewers = tallies{}, tallies{}, tallies{}, tallies{}
	for _, band := range bands {
		r.Backlog = append(r.Backlog, Band{Age: band.name, Money: store.Sums{}})
	}
	for a, err := range paged(g, store.Actions, func(_ *store.Tx, _ store.ActionID, a store.Action) (store.Action, bool) { return a, true }) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return Report{}, err
		}
		r.add(current(a, r.now))
	}
	return r.finish(), nil
}

type reporter struct {
	Report
	since, now                      time.Time
	waits                           []time.Duration
	rates                           map[store.RuleID]RuleRate
	days, reasons, rules, reviewers tallies
}

func (r *reporter) add(a store.Action) {
	for i, band := range bands {
		if a.Status == store.Held && r.now.Sub(a.ProposedAt) < band.below {
			r.Backlog[i].Count++
			r.Backlog[i].Money.Add(a.Amount, a.Currency)
			break
		}
	}
	asked, outcome := split(a)
	if !a.ProposedAt.Before(r.since) {
		r.days.add(a.ProposedAt.Format(time.DateOnly), asked)
	} else if a.DecidedAt.Before(r.since) {
		return
	}
	if a.Status != store.Held {
		r.days.add(a.DecidedAt.Format(time.DateOnly), outcome)
	}
	for _, f := range a.Findings {
		r.rules.add(string(f.Rule), asked, outcome)
	}
	if a.DecidedBy != "" {
		r.reasons.add(cmp.Or(string(a.Reason), "none given"), asked, outcome)
		r.reviewers.add(string(a.DecidedBy), asked, outcome)
		r.reviewed(a)
	}
}

// split gives an action's proposal and its outcome, which can fall on different days. Money that was reopened counts
// once: as proposed by the first action, and under the outcome of the last.
func split(a store.Action) (asked, outcome Tally) {
	asked, outcome = Tally{Currency: a.Currency, Count: 1}, Tally{Currency: a.Currency}
	if a.Reopens == "" {
		asked.Proposed = a.Asked.Amount
	}
	switch {
	case a.Status == store.Blocked:
		outcome.Blocked = a.Amount
	case a.Status == store.Rejected && a.Stands():
		outcome.Refused = a.Asked.Amount
	case a.Status == store.Applied && a.Stands():
		outcome.Paid, outcome.Trimmed = a.Amount, a.Asked.Amount-a.Amount
	case a.Status == store.Applied:
		outcome.Paid = a.Amount
	}
	return asked, outcome
}

func (r *reporter) reviewed(a store.Action) {
	unchanged := 0
	if a.Status == store.Applied && !a.Edited() {
		unchanged = 1
	}
	r.Reviewed, r.Unchanged = r.Reviewed+1, r.Unchanged+unchanged
	r.waits = append(r.waits, a.DecidedAt.Sub(a.ProposedAt)-a.Paused)
	for _, f := range a.Findings {
		rate := r.rates[f.Rule]
		r.rates[f.Rule] = RuleRate{f.Rule, rate.Reviewed + 1, rate.Unchanged + unchanged}
	}
}

func (r *reporter) finish() Report {
	if slices.Sort(r.waits); r.waits != nil {
		rank := func(percent int) time.Duration { return r.waits[(len(r.waits)*percent+99)/100-1] }
		r.MedianWait, r.P90Wait = rank(50), rank(90)
	}
	byMoney := func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.Currency, b.Currency), cmp.Compare(b.Proposed, a.Proposed))
	}
	r.Days = r.days.sorted(func(Tally, Tally) int { return 0 })
	r.Reasons, r.Rules, r.Reviewers = r.reasons.sorted(byMoney), r.rules.sorted(byMoney), r.reviewers.sorted(byMoney)
	for _, rule := range slices.Sorted(maps.Keys(r.rates)) {
		if rate := r.rates[rule]; rate.Reviewed >= stampDecisions && rate.Unchanged*100 >= rate.Reviewed*stampPercent {
			r.RubberStamps = append(r.RubberStamps, rate)
		}
	}
	return r.Report
}

type tallies map[[2]string]Tally

func (t tallies) add(key string, parts ...Tally) {
	for _, part := range parts {
		id := [2]string{key, string(part.Currency)}
		sum := t[id]
		t[id] = Tally{
			key, part.Currency, sum.Count + part.Count, sum.Proposed + part.Proposed, sum.Paid + part.Paid,
			sum.Trimmed + part.Trimmed, sum.Refused + part.Refused, sum.Blocked + part.Blocked,
		}
	}
}

func (t tallies) sorted(first func(a, b Tally) int) []Tally {
	return slices.SortedFunc(maps.Values(t), func(a, b Tally) int {
		return cmp.Or(first(a, b), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Currency, b.Currency))
	})
}
