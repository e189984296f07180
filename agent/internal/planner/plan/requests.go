package plan

import (
	"slices"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

func (d *dialog) requests() (requests guard.Requests) {
	if d.err == nil {
		requests, d.err = d.turn.Records.Requests()
	}
	return requests
}

func isHeld(a store.Action) bool { return a.Status == store.Held }

// status answers from the books, and never raises anything: asking after a request is not a new one.
func (d *dialog) status(intent understand.Intent) {
	all := d.call(tools.GetRequests, tools.Args{})
	requests, match := d.requests(), d.find(intent.Text)
	id, byID := resolve.RequestID(intent.Text)
	byPurchase := len(match.Picks) > 0 && !match.Implied && !match.Guess
	d.next.Raised, d.next.Fresh, d.next.HandedOff = d.before.Raised, d.before.Fresh, d.before.HandedOff
	switch about := onPurchases(requests, match.Picks); {
	case byID:
		d.statusOf(id, requests)
	case match.Outcome == resolve.NotTheirs && !match.Guess:
		d.notTheirs(match)
	case byPurchase && len(about.Actions)+len(about.Earlier) > 0:
		d.say("%s", word.Requests(about, d.account))
	case byPurchase && len(match.Picks) == 1:
		d.say("There is no refund or request on invoice %s.", match.Picks[0].Invoice)
		d.offerRefund(match.Picks, "")
	case says(intent.Text, "how much, total") && d.givenBack() != nil:
		d.say("In all, %s has been given back to you.", d.givenBack())
		d.say("%s", all.Text)
	default:
		d.say("%s", all.Text)
	}
	if says(intent.Text, "how long, when, how soon") && slices.ContainsFunc(requests.Actions, isHeld) {
		d.say("I can't promise a time, but you'll hear here as soon as they decide.")
	}
}

func (d *dialog) statusOf(id string, requests guard.Requests) {
	if i := slices.IndexFunc(requests.Actions, func(a store.Action) bool { return string(a.ID) == id }); i >= 0 {
		d.say("%s", guard.Tell(requests.Actions[i]))
		return
	}
	d.say("I can't find that request on your account.")
}

func onPurchases(requests guard.Requests, picks []resolve.Pick) guard.Requests {
	picked := func(id store.InvoiceID) bool {
		return slices.ContainsFunc(picks, func(p resolve.Pick) bool { return p.Invoice == id })
	}
	return guard.Requests{
		Actions: keep(requests.Actions, func(a store.Action) bool { return picked(a.Invoice) }),
		Earlier: keep(requests.Earlier, func(r store.PastRefund) bool { return picked(r.Invoice) }),
	}
}

func (d *dialog) givenBack() (sums store.Sums) {
	for _, invoice := range d.invoices {
		if invoice.Refunded > 0 {
			sums.Add(invoice.Refunded, invoice.Currency)
		}
	}
	return sums
}

func (d *dialog) policy(intent understand.Intent) {
	match := d.find(intent.Text)
	named := len(match.Picks) == 1 && (!match.Implied || d.before.Fresh) && !d.asks(classify.RefundRequest)
	if named && len(d.invoice(match.Picks[0].Invoice).Claims) == 0 {
		d.explainRefund(match.Picks)
		return
	}
	d.next.Raised, d.next.Fresh = d.before.Raised, d.before.Fresh
	d.say("You can ask for a refund on a whole invoice or on single items, normally within %d days of buying. %s",
		d.offer.RefundWindowDays, howRefundsGo)
}

const howRefundsGo = "A colleague reviews every request, and if they approve it, the money goes back to your original payment method."

// explainRefund answers "could I…?" about a purchase, and offers to ask.
func (d *dialog) explainRefund(picks []resolve.Pick) {
	invoice, window := d.invoice(picks[0].Invoice), d.offer.RefundWindowDays
	if invoice.Date.AddDate(0, 0, window).Before(d.turn.Now()) {
		d.say("You can ask, though invoice %s is from %s and we normally refund within %d days. %s",
			invoice.ID, word.Date(invoice.Date), window, howRefundsGo)
	} else {
		d.say("Yes, you can ask: invoice %s is within our %d days. %s", invoice.ID, window, howRefundsGo)
	}
	d.offerRefund(picks, "")
}

// withdraw hears a change of mind about a request. Only a person can take one back.
func (d *dialog) withdraw() bool {
	held := keep(d.requests().Actions, func(a store.Action) bool {
		return isHeld(a) && (d.before.Raised || a.Invoice != "" && a.Invoice == d.before.Focus.Invoice)
	})
	if d.before.Focus.Invoice != "" && d.before.Topic == classify.RefundRequest {
		held = keep(held, func(a store.Action) bool { return a.Invoice == d.before.Focus.Invoice })
	}
	if len(held) > 0 {
		d.say("Your earlier request (%s) is with a colleague already, and I can't withdraw it myself.", held[0].ID)
		d.ask(question{About: classify.Handoff, Need: needConsent, Said: "Wants to withdraw " + string(held[0].ID) + ": " + d.turn.Message},
			"Shall I tell %s that you no longer want it?", word.RepName(d.account))
	}
	return len(held) > 0
}

func (d *dialog) declined() {
	if !d.refuses(classify.RefundRequest) || !d.withdraw() {
		d.say("Understood, I won't ask for that. What can I do for you instead?")
	}
}
