package plan

import (
	"slices"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
)

const supportWords cue = "refund*, money, credit, compensat*, charged, fee, person, human, agent, someone, somebody, speak, talk, " +
	"my account, my plan, subscription, password"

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

// doubt asks which of the likeliest readings was meant, unless one of them is safe to go by.
func (d *dialog) doubt(guesses []classify.Label, partly bool) {
	if partly || !d.settle(guesses) {
		d.askWhich(guesses, partly)
	}
}

func (d *dialog) askWhich(guesses []classify.Label, partly bool) {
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

// settle answers an unclear message where being wrong costs the customer less than a question would, or where the
// readings come to the same thing.
func (d *dialog) settle(guesses []classify.Label) bool {
	if business := keep(guesses, classify.Label.Business); business != nil && says(d.text, dealingWords+", "+ourWords) && says(d.text, shopWords) {
		guesses = business
	}
	likeliest := d.reconsider(understand.Intent{Label: guesses[0], Text: d.text, Confidence: classify.Sure, Unfamiliar: d.plan.Unfamiliar})
	label, match := likeliest.Label, d.find(d.text)
	among := func(l classify.Label) bool { return slices.Contains(guesses, l) }
	switch {
	case d.plan.Foreign && label == classify.OutOfScope:
		return false
	case label == classify.OtherCustomer && len(guesses) == 1, d.namesSomeoneElse(d.text),
		among(classify.OtherCustomer) && says(withoutTitles(d.text), ruleWords+", his, her"):
		d.otherCustomer(likeliest)
	case label != guesses[0] && !label.Raises(), label == classify.Complaint:
		d.handle(likeliest)
	case label.Business() && match.Outcome == resolve.NotTheirs && !match.Guess && resolve.InvoiceNumbers(d.text) != nil:
		d.notTheirs(match)
	case label == classify.FeeWaiver && among(label) && d.namesFee(d.text) && !slices.ContainsFunc(guesses, classify.Label.Lookup):
		d.handle(likeliest)
	case d.offerLikeliest(label):
	case among(classify.RefundRequest) && d.unsure(likeliest) && says(d.text, "refund*, return*, money back"):
		likeliest.Label = classify.RefundPolicy // whoever is wondering about a refund wants to know how it would go
		d.handle(likeliest)
	case d.quotesTotal(d.text) && !among(classify.DuplicateCharge) && !label.Money():
		if label != classify.UnrecognisedCharge {
			likeliest.Label = classify.InvoiceDetail
		}
		d.handle(likeliest)
	case among(classify.DuplicateCharge) && says(d.text, "two, twice, double*, duplicat*, same"):
		likeliest.Label = classify.DuplicateCharge
		d.handle(likeliest)
	case label == classify.RefundRequest && len(match.Picks) == 1 && !match.Implied:
		d.offerRefund(match.Picks, "")
	case (among(classify.OutOfScope) || d.plan.Unfamiliar) && !says(d.text, shopWords+", "+supportWords) && !d.namesOwn(d.text):
		d.outOfScope(likeliest)
	case label == classify.UnrecognisedCharge && len(match.Picks) > 0,
		label.Business() && !label.Problem() && label != classify.OtherCustomer && !slices.ContainsFunc(guesses, classify.Label.Raises):
		d.handle(likeliest)
	default:
		return false
	}
	return true
}

// offerLikeliest puts the request itself to the customer where the message has its details, which saves them a question.
func (d *dialog) offerLikeliest(label classify.Label) bool {
	plan, hasPlan := resolve.Plan(d.text, d.offer.Plans, d.account.CurrentPlan.ID)
	amount, hasAmount := d.amount(d.text, false)
	switch {
	case label == classify.PlanChange && hasPlan && plan.ID != d.account.CurrentPlan.ID:
		d.offerPlan(plan, 0)
	case label == classify.CreditRequest && hasAmount:
		d.offerCredit(amount)
	case label == classify.AccountMatter && !hasAmount && !says(d.text, remedyWords):
		d.offerAccountHandoff()
	default:
		return false
	}
	return true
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
