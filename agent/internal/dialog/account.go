package dialog

import (
	"countersign/agent/internal/read"
	"countersign/agent/internal/word"
)

var account = intent{
	Row:   read.Row{Name: "account", Label: "account", About: "asks about their own plan, credit balance, support rep or details"},
	offer: "Look at my account",
	do: func(d *dialog, t *task) {
		a, answered := d.account, false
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
			{"PLAN TIER month monthly", word.Plan(a), !d.hasPlans()},
			{words: "CREDIT BALANCE owe", answer: word.Credit(a)},
			{words: "HUMAN contact looks_after handles", answer: "Your account is looked after by " + word.Rep(a) + "."},
			{"since HOWLONG join joined become signed_up", "You have been a customer since " + word.Date(a.Since) + ".", a.Since.IsZero()},
			{words: "DISPUTE disputes", answer: word.Disputes(a)},
			{words: "email e_mail", answer: known("email", a.Details.Email)},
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
			if d.hasPlans() {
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
