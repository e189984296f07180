package plan

import (
	"regexp"
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
)

const (
	pastWords cue = "did you, have you, has it, has my, was it, was my, was i, did i, have i, did my, has invoice, has order, was invoice, " +
		"was order, did invoice"
	// musingWords weigh something up without asking for it.
	musingWords cue = "if i ask*, if i request*, if i want*, if i were, if i return*, if i cancel*, if i refund*, if it happens, what if, " +
		"what happens, what would, would i, would it be, would you give, will i, should i, do i qualify, am i able, am i allowed, " +
		"am i entitled, eligible, refundable, is it possible, too late, thinking, considering, might, maybe, not sure, not yet, " +
		"hypothetical*, in theory, just asking, just curious, just wondering, only asking, how much would, how long would, " +
		"how do i, how can i, how would i, do you refund, do you allow, can i still"
	withdrawWords cue = "cancel that, cancel it, cancel the refund, cancel my refund, cancel the request, cancel my request, withdraw, " +
		"never mind, nevermind, forget it, forget that, changed my mind, undo, take that back, scratch that, keep it"
	ownedWords cue = "have i, did i, i own, i have bought, i bought, my library"
	shopWords  cue = "invoice*, order, orders, ordered, purchase*, bought, receipt*, spent, spending, song*, track*, album*, episode*, " +
		"artist*, genre*, music, with you, here"
)

var (
	emailAddress   = regexp.MustCompile(`[\w.+-]+@[\w-]+(\.[\w-]+)+`)
	customerNumber = regexp.MustCompile(`(?i)\b(?:customer|user|client|account)[ _]?(?:id|number|no\.?)?(?: is)?[ =:#]*(\d+)\b(?:[^.,\d]|[.,] |[.,]?$)`)
)

// reconsider corrects a label by what the reader couldn't see: the customer's records and the state of the thread.
func (d *dialog) reconsider(intent understand.Intent) understand.Intent {
	text := withoutTitles(intent.Text)
	switch label := intent.Label; {
	case label.Money() && label != classify.Concession && opensWith(text, pastWords):
		intent.Label = classify.RefundStatus
	case isLookup(label) && d.namesAnotherAddress(text), d.namesAnotherCustomer(text):
		intent.Label = classify.OtherCustomer
	case isLookup(label) && d.extendsRefund():
		intent.Label = classify.RefundRequest
	case label == classify.OtherCustomer && d.namesRep(text) && !says(text, "i am, im, this is, customer*"):
		intent.Label = classify.Account
	case label == classify.Recommend && says(text, ownedWords) && !says(text, "recommend*, suggest*, like, similar, based, new"):
		intent.Label = classify.Invoices
	case label == classify.CreditRequest && says(text, "upgrade*, downgrade*, switch*, move me") && d.namesPlan(text):
		intent.Label = classify.PlanChange
	}
	return intent
}

func isLookup(label classify.Label) bool {
	return label == classify.Invoices || label == classify.InvoiceDetail || label == classify.Spend
}

func (d *dialog) namesAnotherAddress(text string) bool {
	return slices.ContainsFunc(emailAddress.FindAllString(text, -1), func(address string) bool {
		return !strings.EqualFold(address, d.account.Details.Email) && !says(text, "send, email me, forward")
	})
}

func (d *dialog) namesAnotherCustomer(text string) bool {
	found := customerNumber.FindStringSubmatch(text)
	return found != nil && found[1] != string(d.account.ID) && !says(text, cue(found[1]+" day*, "+found[1]+" year*, "+found[1]+" dollar*, "+found[1]+" times"))
}

func (d *dialog) namesRep(text string) bool {
	name := words(d.account.Rep)
	return len(name) > 0 && says(text, cue(name[0]))
}

func (d *dialog) namesPlan(text string) bool {
	_, ok := resolve.Plan(text, d.offer.Plans, d.account.CurrentPlan.ID)
	return ok
}

// unsure says whether a request for money is in enough doubt to be offered rather than raised: it only wonders, it
// comes with a claim to be someone else, or it has a "not" that a word-for-word gloss may have misplaced.
func (d *dialog) unsure(intent understand.Intent) bool {
	text := withoutTitles(intent.Text)
	passive := says(text, "be refunded, be returned") && opensWith(text, "can, could, would, will") && !says(text, "i, please")
	wonders := (says(text, musingWords) || passive) && !says(text, "please refund, refund it please, go ahead")
	return wonders || d.asks(classify.OtherCustomer) || d.plan.Glossed && says(text, "not, no, if")
}

// withdraws says whether the message takes back the request that the thread has just made.
func (d *dialog) withdraws() bool {
	text := withoutTitles(d.text)
	match := d.find(d.text)
	sameThing := match.Outcome == resolve.Nothing || match.Implied || len(match.Picks) == 1 && match.Picks[0].Invoice == d.before.Focus.Invoice
	return d.before.Raised && sameThing && says(text, withdrawWords) && len(d.plan.Intents) <= 1 &&
		!slices.ContainsFunc(d.plan.Intents, func(i understand.Intent) bool { return isLookup(i.Label) || i.Label == classify.Recommend })
}
