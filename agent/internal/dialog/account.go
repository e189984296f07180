package dialog

import (
	"fmt"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/word"
)

var account = intent{
	Row:   read.Row{Name: "account", Label: "balance", About: "asks about their own plan, credit balance, support rep or details"},
	offer: "Look at my account",
	do: func(d *dialog, t *task) {
		a, answered := d.account, false
		plan, named, _ := resolve.Plan(t.words, d.offer.Plans, a.CurrentPlan.ID)
		if named && plan.ID != a.CurrentPlan.ID {
			d.say("%s", word.Price(plan))
			d.next.Plan, answered = plan.ID, true
		}
		var plans []string
		for _, p := range d.offer.Plans {
			plans = append(plans, fmt.Sprintf("%s (%s a month)", p.Name, p.Currency.Format(p.Monthly)))
		}
		known := func(what, value string) string {
			if value == "" {
				return "I don't have your " + what + " here."
			}
			return "We have your " + what + " as " + value + "."
		}
		for _, fact := range []struct {
			words, answer string
			missing       bool
		}{
			{words: "PLAN TIER month monthly", answer: word.Plan(a)},
			{"plans tiers options cheaper UPGRADE CANCEL compare difference", "Our plans are " + word.Join(plans, "and") + ".", plans == nil},
			{words: "CREDIT BALANCE owe", answer: word.Credit(a)},
			{words: "HUMAN contact looks_after handles", answer: "Your account is looked after by " + word.Rep(a) + "."},
			{"since HOWLONG join joined become signed_up", "You have been a customer since " + word.Date(a.Since) + ".", a.Since.IsZero()},
			{words: "DISPUTE disputes", answer: word.Disputes(a)},
			{words: "my_email what_email which_email", answer: known("email", a.Details.Email)},
			{words: "my_name what_name", answer: known("name", a.Details.Name)},
			{words: "country live", answer: known("country", a.Details.Country)},
			{words: "what_address which_address my_address", answer: known("latest delivery address", d.latestAddress())},
			{words: "customer_number customer_id account_number", answer: known("customer number", string(a.ID))},
			{words: "currency", answer: known("currency", a.Currency.Code())},
			{words: "CARD phone", answer: "I can't see your card or phone details from here."},
		} {
			if !fact.missing && t.words.Has(fact.words) {
				d.say("%s", fact.answer)
				answered = true
			}
		}
		if !answered {
			if len(plans) > 0 {
				d.say("%s", word.Plan(a))
			}
			d.say("%s Your account is looked after by %s.", word.Credit(a), word.Rep(a))
		}
	},
}

func (d *dialog) latestAddress() string {
	for _, order := range d.orders {
		if order.Text.Address != "" {
			return order.Text.Address
		}
	}
	return ""
}
