package guard_test

import (
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func TestNoticesSayWhatTheRecordSays(t *testing.T) {
	mug := store.Terms{Kind: store.Refund, Invoice: "#1001", Lines: []store.LineID{"a"}, Units: map[store.LineID]int{"a": 2}, Amount: 3000}
	change := func(kind store.Kind, amount store.Cents) store.Terms {
		return store.Terms{Kind: kind, Invoice: "#1001", OnOrder: true, Amount: amount}
	}
	replacement := mug
	replacement.Kind, replacement.OnOrder, replacement.Amount = store.Replacement, true, 0
	applied, owed := store.Action{Status: store.Applied}, store.Action{Status: store.Applied, Payout: store.Payout{State: store.PayoutOwed}}
	card := guard.Card{Bill: &guard.Invoice{Invoice: store.Invoice{
		ID: "#1001", PaymentMethod: "PayPal", Lines: []store.Line{{ID: "a", Kind: store.LineItem, Title: "{id} Mug", Quantity: 3}},
	}}}
	for _, c := range []struct {
		terms  store.Terms
		action store.Action
		want   string
	}{
		{mug, applied, "We have refunded $30.00 for 2 × {id} Mug on order #1001 to your original payment method, PayPal (H-1)."},
		{mug, owed, "We approved a refund of $30.00 for 2 × {id} Mug on order #1001 (H-1). Our billing system has yet"},
		{mug, store.Action{Status: store.Held, AwaitingReturn: true}, "(H-1), and will carry it out when your return reaches us."},
		{mug, store.Action{Status: store.Applied, Payout: store.Payout{State: store.PayoutFailed, Reversed: true}},
			"but it failed on its way to you. You are still owed it"},
		{change(store.Cancellation, 4500), applied, "We have cancelled order #1001, and refunded $45.00 to"},
		{change(store.Cancellation, 0), applied, "on which there was nothing to refund"},
		{change(store.AddressChange, 0), owed, "We approved a change of address on order #1001 (H-1), and will tell you"},
		{change(store.AddressChange, 0), store.Action{Status: store.Rejected}, "was declined, and the order stays as it was."},
		{replacement, applied, "We have arranged a replacement for 2 × {id} Mug on order #1001"},
		{replacement, store.Action{Status: store.Expired}, "and nothing will be sent."},
		{store.Terms{Kind: store.Replacement}, applied, `We have carried out "replacement"`}, // a script's own kind
	} {
		a := c.action
		c.terms.Currency = store.USD
		a.ID, a.Terms, a.Asked = "H-1", c.terms, c.terms
		says(t, card.Tell(a), c.want)
	}
}

func TestTheOwnersWordingIsUsedAndTheRecordFillsIt(t *testing.T) {
	d := newDesk(t)
	page := must(d.WordingPage()).Text
	d.ok(d.ApplyWording(lead, page))
	d.ok(d.ApplyWording(lead, strings.Replace(page, `refunded = "We have {outcome} ({id})."`,
		`refunded = "Good news: we've { Outcome }. Look for {amount} in 3 days. Ref {id}"`, 1)+`
[[reason]]
code = "Made to order"
to = "Refuse"
told = "It was made for you."`))
	d.approve(d.hold(refund(ada, "101", "a")))
	says(t, d.told(ada), "Good news: we've refunded $10.00 on invoice 101", "Look for $10.00 in 3 days")

	for _, reason := range []store.Reason{"made-to-order", "goodwill"} { // a released code is accepted, whichever menu has it
		a := d.hold(refund(bob, "201", map[store.Reason]store.LineID{"made-to-order": "a", "goodwill": "b"}[reason]))
		must(d.Decide(lead, guard.Decision{Action: a.ID, Choice: guard.Reject, Reason: reason, Message: "Sorry, Bob."}))
		says(t, d.told(bob), "Sorry, Bob.")
		if reason == "made-to-order" {
			says(t, d.told(bob), "was declined, and nothing was paid. It was made for you.")
		}
	}
	d.verifies()
}

func TestWordingWithAMistakeIsRefused(t *testing.T) {
	for page, want := range map[string]string{
		`notices.approved = "We have refunded {request} ({id})."`: "must keep {outcome}",
		`notices.done = "We have {outcome} ({id}), {custmer}."`:   `unknown placeholder "custmer"`,
		`notices.done = "We have {outcome} ({id}), and $5 more."`: "an amount of its own",
		`notices.done = "We have {outcome} ({id}). {order"`:       "no partner",
		`notices.refnded = "We have {outcome} ({id})."`:           `did you mean "refunded"`,
		`reason = [{code = "abuse", to = "refuse"}]`:              "already",
		`reason = [{code = "late"}]`:                              `to = "pay"`,
		`reply = [{name = "Hi", text = "Dear {name}"}]`:           "word for word",
		"\nreplies = []": `line 2: there is no field "replies"`,
		`notices.done = “We have {outcome} ({id}).”`:                "straight double quotes",
		strings.Repeat("# a long comment\n", guard.MaxWording/16+1): "over the limit",
	} {
		refused(t, errOf(guard.ParseWording(page)), want)
	}
}
