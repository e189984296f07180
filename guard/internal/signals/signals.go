// Package signals looks up what a careful reviewer would before deciding a hold.
package signals

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/index"
	"countersign/guard/internal/notice"
	"countersign/store"
)

// Signal is a fact from the store that a careful reviewer would look up before deciding. It is no finding: it holds and
// blocks nothing, and isn't on the trail.
type Signal struct {
	Topic Topic  `json:"topic"`
	Text  string `json:"text"`
	// Warning says in a word or two why it keeps the card from being routine, and is empty if it doesn't.
	Warning string `json:"warning,omitempty"`
}

// Topic is what a signal is about.
type Topic string

// The topics.
const (
	TopicEarlier Topic = "earlier_refunds"
	TopicOutside Topic = "outside_refund"
	TopicBank    Topic = "chargeback"
	TopicRisk    Topic = "risk"
	TopicProduct Topic = "product"
	TopicSimilar Topic = "similar"
)

// Order is one of the customer's orders, with what has gone back on it outside the gate.
type Order struct {
	store.Invoice
	Outside     []store.PastRefund
	ChargedBack store.Cents
}

// Reader looks into holds, within one transaction.
type Reader struct {
	tx  *store.Tx
	now time.Time
	// decided is the team's latest decisions.
	decided []store.Action
	// indexed is set once the index has been read.
	indexed *store.Tx
}

// NewReader reads what all holds are compared with.
func NewReader(tx *store.Tx, now time.Time) *Reader {
	return &Reader{tx: tx, now: now, decided: latestDecided(tx)}
}

// Memo keeps the team's latest decisions between readers, since every console reads its card again at each change to the
// store, and few changes are decisions. It is safe for concurrent use.
type Memo struct{ last atomic.Pointer[remembered] }

type remembered struct {
	queue   queueState
	decided []store.Action
}

// queueState changes with each decision. The holds alone would miss one that was raised and decided between two readers.
type queueState struct{ actions, holds, payouts int64 }

// Reader is [NewReader], but reads the decisions again only if the queue has changed. tx must not be a prefetch's.
func (m *Memo) Reader(tx *store.Tx, now time.Time) *Reader {
	queue := queueState{
		actions: books.Count(tx, store.CountIssued, books.Actions),
		holds:   books.Count(tx, store.CountOpen, books.Holds),
		payouts: books.Count(tx, store.CountOpen, books.Payouts),
	}
	last := m.last.Load()
	if last == nil || last.queue != queue {
		last = &remembered{queue, latestDecided(tx)}
		m.last.Store(last)
	}
	return &Reader{tx: tx, now: now, decided: last.decided}
}

// In is the same reader for one pass of a prefetch.
func (r *Reader) In(tx *store.Tx) *Reader { return &Reader{tx: tx, now: r.now, decided: r.decided} }

// Of lists a hold's signals, given its customer's orders.
func (r *Reader) Of(a store.Action, orders []Order) []Signal {
	if a.Status != store.Held {
		return nil
	}
	signals := []Signal{r.earlierRefunds(a, orders), r.sameSizeOutside(a, orders), chargeback(orders)}
	if i := slices.IndexFunc(orders, func(o Order) bool { return o.ID == a.Invoice }); i >= 0 {
		signals = append(signals, highRisk(a, orders[i]))
		signals = append(signals, r.returnRates(a, orders[i].Lines)...)
	}
	signals = append(signals, precedents(a, r.decided))
	return slices.DeleteFunc(signals, func(s Signal) bool { return s.Text == "" })
}

// When a signal warns. One earlier refund, or one return of a product, is ordinary in any shop.
const (
	earlierDays      = 90
	manyEarlier      = 2
	manyReturns      = 3
	highReturnRate   = 0.15
	enoughPrecedents = 3
)

// What is read for signals, so that their cost doesn't grow with the store.
const (
	requestsRead   = 50
	itemsRead      = 20
	precedentsRead = 100
	precedentsKept = 10
)

func (r *Reader) isRecent(at time.Time) bool { return r.now.Sub(at) <= earlierDays*24*time.Hour }

func (r *Reader) earlierRefunds(a store.Action, orders []Order) Signal {
	var refunds, replacements int
	var sums store.Sums
	for _, id := range store.Requests.Of(a.Customer).Backward().List(r.tx, requestsRead) {
		switch earlier, _ := store.Actions.Get(r.tx, id); {
		case earlier.Status != store.Applied || !r.isRecent(earlier.DecidedAt):
		case earlier.Is(store.Replacement):
			replacements++
		case earlier.Refunds() && earlier.Amount > 0:
			refunds++
			sums.Add(earlier.Amount, earlier.Currency)
		}
	}
	for _, order := range orders {
		for _, refund := range order.Outside {
			if r.isRecent(refund.At) {
				refunds++
				sums.Add(refund.Amount, order.Currency)
			}
		}
	}
	var had []string
	if refunds > 0 {
		had = append(had, fmt.Sprintf("%s (%s)", counted(refunds, "earlier refund"), sums))
	}
	if replacements > 0 {
		had = append(had, counted(replacements, "replacement"))
	}
	if had == nil {
		return Signal{}
	}
	signal := Signal{Topic: TopicEarlier, Text: fmt.Sprintf("%s in the last %d days", notice.List(had), earlierDays)}
	if n := refunds + replacements; n >= manyEarlier && replacements == 0 {
		signal.Warning = counted(n, "earlier refund")
	} else if n >= manyEarlier {
		signal.Warning = counted(n, "earlier request")
	}
	return signal
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// sameSizeOutside finds a refund that someone may have made by hand for this very request.
func (r *Reader) sameSizeOutside(a store.Action, orders []Order) Signal {
	for _, order := range orders {
		for _, refund := range order.Outside {
			sameSize := a.Amount > 0 && refund.Amount == a.Amount && order.Currency == a.Currency
			if !sameSize || order.ID != a.Invoice && !r.isRecent(refund.At) {
				continue
			}
			where := "this order"
			if order.ID != a.Invoice {
				where = "order " + string(order.Name())
			}
			text := fmt.Sprintf("the same amount, %s, was refunded outside the console on %s", a.Money(), where)
			return Signal{Topic: TopicOutside, Text: text, Warning: "same amount outside"}
		}
	}
	return Signal{}
}

func chargeback(orders []Order) Signal {
	for _, order := range orders {
		if order.ChargedBack > 0 {
			text := fmt.Sprintf("their bank took back %s on order %s", order.Currency.Format(order.ChargedBack), order.Name())
			return Signal{Topic: TopicBank, Text: text, Warning: "chargeback"}
		}
	}
	return Signal{}
}

// highRisk says nothing if a rule has read the risk, since its finding is on the card already.
func highRisk(a store.Action, order Order) Signal {
	ruled := slices.ContainsFunc(a.Findings, func(f store.Finding) bool {
		return slices.ContainsFunc(f.Figures, func(figure store.Figure) bool { return figure.Name == "risk" })
	})
	if order.Risk != store.RiskHigh || ruled {
		return Signal{}
	}
	return Signal{Topic: TopicRisk, Text: "the platform rates this order a high risk of fraud", Warning: "high risk"}
}

func (r *Reader) returnRates(a store.Action, lines []store.Line) (signals []Signal) {
	if a.Kind != store.Refund && !a.Is(store.Replacement) {
		return nil
	}
	asked := a.Lines[:min(len(a.Lines), itemsRead)]
	for _, line := range lines {
		if line.Kind != store.LineItem || !slices.Contains(asked, line.ID) {
			continue
		}
		orders, returned := r.productReturns(line)
		if returned == 0 {
			continue
		}
		signal := Signal{Topic: TopicProduct, Text: fmt.Sprintf("%s came back in %d of %s", line.Title, returned, counted(orders, "order"))}
		if returned >= manyReturns && float64(returned) >= highReturnRate*float64(orders) {
			signal.Warning = "often comes back"
		}
		signals = append(signals, signal)
	}
	return signals
}

// productReturns counts the recent orders that had a line's product, and those of them in which it was refunded or replaced.
func (r *Reader) productReturns(line store.Line) (orders, returned int) {
	if index.Product(line) == "" {
		return 0, 0
	}
	if r.indexed == nil {
		r.indexed = index.Current(r.tx)
	}
	return index.RecentReturns(r.indexed, line)
}

// latestDecided is people's decisions among the newest actions, the latest first. A backlog could hide them all, so it
// also reads the actions from just before the oldest hold.
func latestDecided(tx *store.Tx) []store.Action {
	actions := store.Actions.Backward().List(tx, precedentsRead)
	if oldest := store.Expiries.List(tx, 1); oldest != nil && len(actions) == precedentsRead {
		from := actions[len(actions)-1]
		if hold, _ := store.Actions.Get(tx, oldest[0]); hold.ID != "" && hold.ProposedIn < from.ProposedIn {
			from = hold
		}
		actions = append(actions, store.Actions.Backward().After(from.ID).List(tx, precedentsRead)...)
	}
	actions = slices.DeleteFunc(actions, func(a store.Action) bool {
		return a.DecidedBy == "" || a.Status == store.Held || a.Payout.State == store.PayoutVoided
	})
	slices.SortStableFunc(actions, func(a, b store.Action) int { return b.DecidedAt.Compare(a.DecidedAt) })
	return actions
}

// similar says whether two requests are of one kind, were held by the same rules, and are within double of each other.
func similar(a, b store.Action) bool {
	rules := func(of store.Action) (ids []store.RuleID) {
		for _, f := range of.Findings {
			ids = append(ids, f.Rule)
		}
		slices.Sort(ids)
		return ids
	}
	near := a.Currency == b.Currency && a.Asked.Amount <= 2*b.Asked.Amount && b.Asked.Amount <= 2*a.Asked.Amount
	return a.Kind == b.Kind && near && slices.Equal(rules(a), rules(b))
}

func precedents(a store.Action, decided []store.Action) Signal {
	var whole, part, rejected int
	var latestRefusal store.Reason
	for _, other := range decided {
		switch {
		case whole+part+rejected == precedentsKept || !similar(a, other):
		case other.Status == store.Rejected:
			rejected++
			latestRefusal = cmp.Or(latestRefusal, other.Reason)
		case other.Edited():
			part++
		default:
			whole++
		}
	}
	total := whole + part + rejected
	if total < 2 {
		return Signal{}
	}
	var outcomes []string
	if whole > 0 {
		outcomes = append(outcomes, fmt.Sprint("approved ", whole))
	}
	if part > 0 {
		outcomes = append(outcomes, fmt.Sprint("lowered ", part))
	}
	if rejected > 0 {
		why := strings.ReplaceAll(string(latestRefusal), "_", " ")
		outcomes = append(outcomes, fmt.Sprintf("rejected %d (lately: %s)", rejected, why))
	}
	signal := Signal{Topic: TopicSimilar, Text: fmt.Sprintf("of the last %d like it, the team %s", total, notice.List(outcomes))}
	if total >= enoughPrecedents && 2*rejected > total {
		signal.Warning = "usually rejected"
	}
	return signal
}
