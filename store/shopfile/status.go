package shopfile

import (
	"cmp"
	"fmt"
	"strings"

	"countersign/store"
)

// state is what an order's status says. Its zero value is "paid".
type state struct {
	payment    store.Payment
	refunded   extent
	fulfilment store.Fulfilment
	cancelled  bool
}

type extent int

const (
	inPart extent = iota + 1
	inFull
)

// meanings gives each of some words, which are separated by spaces, its meaning.
func meanings[T comparable](words map[T]string) map[string]T {
	all := map[string]T{}
	for meaning, list := range words {
		for word := range strings.SplitSeq(list, " ") {
			all[word] = meaning
		}
	}
	return all
}

var (
	states = meanings(map[state]string{
		{}:                              "paid complete completed succeeded success successful settled captured fullypaid",
		{refunded: inPart}:              "partiallyrefunded partlyrefunded partialrefund",
		{refunded: inFull}:              "refunded fullyrefunded",
		{fulfilment: store.Fulfilled}:   "shipped dispatched delivered fulfilled",
		{fulfilment: store.Unfulfilled}: "processing",
		{payment: store.PaymentPartial}: "partiallypaid partlypaid partpaid",
		{payment: store.PaymentVoided}:  "voided void expired failed declined uncollectible",
		{payment: store.PaymentVoided, cancelled: true}: "cancelled canceled",
		{payment: store.PaymentUnpaid}: "pending pendingpayment paymentpending awaitingpayment authorized authorised unpaid notpaid " +
			"notcharged due overdue open draft checkoutdraft onhold",
	})
	// An empty word, before a leading space, stands for an empty cell.
	fulfilments = meanings(map[store.Fulfilment]string{
		"":                    " noteligible notrequired na null",
		store.Fulfilled:       "fulfilled shipped dispatched delivered intransit sent complete completed returned yes true",
		store.PartlyFulfilled: "partial partiallyfulfilled partiallyshipped partlyshipped",
		store.Unfulfilled: "unfulfilled unshipped notshipped pending pendingfulfillment processing inprogress open onhold scheduled " +
			"restocked cancelled canceled no false",
	})
	risks = meanings(map[store.Risk]string{
		"": " none pending notassessed unknown", store.RiskLow: "low normal", store.RiskMedium: "medium elevated", store.RiskHigh: "high highest",
	})
)

func (f *format) stateOf(status string) (state, bool) {
	word := squeeze(status)
	if s, ok := f.statuses[word]; ok {
		return s, true
	}
	s, ok := states[word]
	return s, ok
}

// state reads an order's statuses. Where one column is about the payment and another about the order, the first says
// whether it was paid, and the second adds what has happened since. Without either, every order was paid.
func (f *orderFile) state(o *order, head *cells) (state, error) {
	column := status
	if !f.has(status) && head[status] == "" {
		column = orderStatus
	}
	s, known := f.stateOf(head[column])
	if !known && f.has(column) {
		return s, fmt.Errorf("the status %q doesn't say whether it was paid: write paid or unpaid", head[column])
	}
	if column == status && squeeze(head[status]) == "processing" { // of a payment, it means that the money hasn't come
		s = state{payment: store.PaymentUnpaid}
	}
	if column == orderStatus || head[orderStatus] == "" {
		return s, nil
	}
	since, known := f.stateOf(head[orderStatus])
	if !known {
		o.note(columnConcern(f.title(orderStatus), "has a status whose meaning isn't known"))
	}
	s.refunded, s.fulfilment, s.cancelled = max(s.refunded, since.refunded), cmp.Or(s.fulfilment, since.fulfilment), s.cancelled || since.cancelled
	return s, nil
}

type outcome struct{ closed, lost bool }

var disputeOutcomes = meanings(map[outcome]string{
	{}:                         " open opened reopened pending needsresponse underreview warningneedsresponse warningunderreview",
	{closed: true}:             "closed won resolved withdrawn warningclosed chargerefunded prevented",
	{closed: true, lost: true}: "lost accepted chargedback",
})

func disputeOutcome(d *store.Listing, status string) error {
	said, known := disputeOutcomes[squeeze(status)]
	if !known {
		return fmt.Errorf("the status %q doesn't say whether it is over: write open, won or lost", status)
	}
	d.Closed, d.Lost = said.closed, said.lost
	return nil
}

// refundFailed says, for each status of a refund, whether the money never reached the customer.
var refundFailed = meanings(map[bool]string{
	false: " succeeded success successful complete completed paid refunded partiallyrefunded settled processed issued approved " +
		"pending processing requiresaction",
	true: "failed failure error cancelled canceled void voided expired declined rejected denied reversed",
})
