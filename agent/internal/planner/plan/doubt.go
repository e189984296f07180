package plan

import (
	"slices"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
)

// wishes words each label as something that a customer might want.
var wishes = map[classify.Label]string{
	classify.Invoices: "see your invoices", classify.InvoiceDetail: "look up a purchase",
	classify.Spend: "know how much you've spent", classify.Recommend: "get a recommendation",
	classify.Account: "check your account", classify.RefundRequest: "ask for a refund",
	classify.RefundStatus: "check on a request you've made", classify.RefundPolicy: "know how refunds work",
	classify.CreditRequest: "ask for store credit", classify.PlanChange: "change your plan",
	classify.FeeWaiver: "have a fee waived", classify.DuplicateCharge: "report a double charge",
	classify.UnrecognisedCharge: "query a charge", classify.ItemProblem: "report something that won't play",
	classify.Handoff: "talk to a person", classify.AccountMatter: "have a person help with your account",
	classify.Complaint: "make a complaint",
}

// doubt asks which of the likeliest readings was meant. Where all of them only read the records, it costs the customer
// less to be given the likeliest.
func (d *dialog) doubt(guesses []classify.Label, partly bool) {
	harmless := keep(guesses, func(l classify.Label) bool { return l.Raises() || l.Problem() }) == nil
	if first := guesses[0]; harmless && !partly && first.Business() && first != classify.OtherCustomer {
		d.handle(d.reconsider(understand.Intent{Label: first, Text: d.text, Confidence: classify.Sure}))
		return
	}
	if intent := d.resume(question{About: classify.RefundPolicy}, d.text); !partly && slices.Contains(guesses, classify.RefundRequest) && d.unsure(intent) {
		d.handle(intent) // whoever is wondering about a refund wants to know how it would go
		return
	}
	var options []classify.Label
	var words []string
	for _, label := range guesses {
		if wish := wishes[label]; wish != "" && len(options) < 2 && !d.asks(label) {
			options, words = append(options, label), append(words, wish)
		}
	}
	q := question{Need: needChoice, Options: options, Said: d.text}
	switch {
	case options != nil && partly:
		d.ask(q, "Did you also want to %s?", word.Join(words, "or"))
	case options != nil:
		d.ask(q, "I want to get this right. Would you like to %s?", word.Join(words, "or"))
	case !partly:
		d.puzzled()
	}
}

// choose takes the answer to "this or that?", and goes on with the message that was in doubt.
func (d *dialog) choose(q question, reply resolve.Reply) bool {
	chosen := classify.Label("")
	switch {
	case len(q.Options) == 1 && reply.Polarity == resolve.Yes, says(d.text, firstWords):
		chosen = q.Options[0]
	case says(d.text, lastWords):
		chosen = q.Options[len(q.Options)-1]
	case reply.Polarity == resolve.Yes && !reply.More:
		d.ask(q, "Which one: to %s, or to %s?", wishes[q.Options[0]], wishes[q.Options[1]])
		return true
	}
	for _, option := range q.Options {
		if len(d.plan.Intents) == 1 && d.asks(option) || chosen == "" && len(d.plan.Doubt) > 0 && d.plan.Doubt[0] == option && !option.Money() {
			chosen = option
		}
	}
	if chosen == "" {
		return false
	}
	q.About = chosen
	text := q.Said
	if d.asks(chosen) {
		text += ". " + d.text
	}
	d.handle(d.resume(q, text))
	return true
}
