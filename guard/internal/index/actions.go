package index

import (
	"cmp"
	"context"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"time"

	"countersign/store"
)

// NoReason names the decisions and refunds for which nobody gave one.
const NoReason = "none given"

// summary is all that the totals take from an action.
type summary struct {
	Proposed time.Time      `json:"proposed"`
	Decided  time.Time      `json:"decided,omitzero"` // zero while it is held
	Currency store.Currency `json:"currency"`
	Waiting  store.Cents    `json:"waiting,omitempty"`
	Refund   bool           `json:"refund,omitempty"`
	Rules    []store.RuleID `json:"rules,omitempty"`
	By       store.Name     `json:"by,omitempty"`
	Reason   store.Reason   `json:"reason,omitempty"`
	// Total has what was asked for and its outcome, whether a person approved it unchanged, and how long that took.
	Total
}

var actions = store.NewDerived[summary]("index_actions")

func actionKey(id store.ActionID) string {
	return sortable(store.Number(strings.TrimPrefix(string(id), "H-")).Int())
}

// summarise counts money that was reopened once: as proposed by the first action, and under the outcome of the last.
func summarise(a store.Action) summary {
	s := summary{Proposed: a.ProposedAt, Decided: a.DecidedAt, Currency: a.Currency, By: a.DecidedBy, Reason: a.Reason}
	s.Refund = refunds(a)
	if a.Reopens == "" {
		s.Amount = a.Asked.Amount
	}
	switch {
	case a.Status == store.Held:
		s.Decided, s.By, s.Waiting = time.Time{}, "", a.Amount
	case a.Status == store.Blocked:
		s.Blocked = a.Amount
	case a.Status == store.Rejected && a.Stands():
		s.Refused = a.Asked.Amount
	case a.Status == store.Applied && a.Stands():
		s.Paid, s.Trimmed = a.Amount, a.Asked.Amount-a.Amount
	case a.Status == store.Applied:
		s.Paid = a.Amount
	}
	for _, f := range a.Findings {
		s.Rules = append(s.Rules, f.Rule)
	}
	if s.By != "" {
		s.Part = oneIf(a.Status == store.Applied && !a.Edited())
		s.Millis = max(a.DecidedAt.Sub(a.ProposedAt)-a.Paused, 0).Milliseconds()
	}
	return s
}

// refunds says whether an action has given back money that was paid for an order.
func refunds(a store.Action) bool {
	return a.Status == store.Applied && a.Amount > 0 && a.Draws() && a.Kind != store.Credit && a.Kind != store.PlanChange
}

func (s summary) postings() []posting {
	outcome := Total{Paid: s.Paid, Trimmed: s.Trimmed, Refused: s.Refused, Blocked: s.Blocked}
	whole := outcome
	whole.Count, whole.Amount = 1, s.Amount
	last := cmp.Or(s.Decided, s.Proposed)
	postings := []posting{
		{Asked, s.Proposed, "", s.Currency, Total{Count: 1, Amount: s.Amount}}, {Asked, last, "", s.Currency, outcome},
	}
	for _, rule := range s.Rules {
		postings = append(postings, posting{Rules, last, string(rule), s.Currency, whole})
	}
	reason := cmp.Or(string(s.Reason), NoReason)
	if s.Refund {
		postings = append(postings, posting{Refunds, last, reason, s.Currency, Total{Count: 1, Amount: s.Paid}})
	}
	if s.By == "" {
		return postings
	}
	for _, rule := range s.Rules {
		postings = append(postings, posting{RuleRates, last, string(rule), "", Total{Count: 1, Part: s.Part}})
	}
	return append(postings, posting{Reasons, last, reason, s.Currency, whole}, posting{Reviewers, last, string(s.By), s.Currency, whole},
		posting{Waits, last, waitRange(s.Millis), "", Total{Count: 1, Part: s.Part, Millis: s.Millis}})
}

// waitRange names the range that a wait falls in: a second wide at first, and from two minutes up under 2% of the wait.
func waitRange(millis int64) string {
	const keptBits = 7
	seconds := millis / 1000
	dropped := max(bits.Len64(uint64(seconds))-keptBits, 0) //nolint:gosec // a wait is never negative
	return sortable(seconds >> dropped << dropped)
}

// The holds that are waiting are totalled by the hour, minute and second of their proposal. Then those since any moment
// are a few seconds, a few minutes and some hours.
var waiting = []struct {
	series  Series
	seconds int64
}{{"waiting second", 1}, {"waiting minute", 60}, {"waiting hour", 3600}}

func (d delta) count(s summary, times int) {
	if s.Proposed.IsZero() {
		return
	}
	d.post(s.postings(), times)
	if s.Decided.IsZero() {
		for _, unit := range waiting {
			cell := Cell{Day: sortable(s.Proposed.Unix() / unit.seconds), Currency: s.Currency}
			d.add(unit.series, cell, Total{Count: 1, Amount: s.Waiting}, times)
		}
	}
}

// WaitingSince totals the holds that were proposed in a later second than a moment.
func WaitingSince(tx *store.Tx, moment time.Time) map[store.Currency]Total {
	sums, at := map[store.Currency]Total{}, max(moment.Unix(), 0)
	for i, unit := range waiting {
		for cell, total := range cells(totals.Forward(tx, keyOf(string(unit.series)), sortable(at/unit.seconds+1))) {
			if i+1 < len(waiting) && store.Number(cell.Day).Int()*unit.seconds/waiting[i+1].seconds > at/waiting[i+1].seconds {
				break // the next unit has the rest
			}
			sum := sums[cell.Currency]
			sum.Add(total, 1)
			sums[cell.Currency] = sum
		}
	}
	return sums
}

// Suppose changes the totals in an overlay as if the actions were stored as they are given.
func Suppose(tx *store.Tx, as []store.Action) {
	d := delta{}
	for _, a := range as {
		was, _ := actions.Get(tx, actionKey(a.ID))
		d.count(was, -1)
		d.count(summarise(a), 1)
	}
	d.write(tx, slices.Collect(maps.Keys(d)), 0)
}

// Earlier reads every action, to find those that count on the day of since and before it. It returns a function that
// takes them out of the totals in an overlay.
func Earlier(ctx context.Context, s *store.Store, since time.Time) (leaveOut func(*store.Tx), err error) {
	d := delta{}
	for last, more := store.ActionID(""), true; more && err == nil; {
		err = s.View(func(tx *store.Tx) error {
			page := store.Actions.After(last).List(tx, chunk)
			for _, a := range page {
				last = a.ID
				d.post(slices.DeleteFunc(summarise(a).postings(), func(p posting) bool {
					return p.Series == Refunds || Day(p.At) != Day(since) || !p.At.Before(since)
				}), -1)
			}
			more = len(page) == chunk
			return ctx.Err()
		})
	}
	return func(tx *store.Tx) { d.write(tx, slices.Collect(maps.Keys(d)), 0) }, err
}
