package plan

import (
	"fmt"
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
	"countersign/store"
)

// recent is how many invoices a "which one?" offers.
const recent = 5

func (d *dialog) refund(intent understand.Intent) {
	match := d.findFor(intent)
	doubled := intent.Because == classify.DuplicateCharge || match.Outcome == resolve.Nothing && says(intent.Text, "duplicate*")
	if doubled && len(match.Picks) != 1 {
		d.duplicate(intent)
		return
	}
	if own, ok := d.besideUnknown(intent.Text, match); ok {
		d.say("I can't find one of those invoices on your account.")
		match = own
	}
	d.refundMatch(intent, match)
	corrected := d.before.Raised && d.next.Raised && says(withoutTitles(d.text), "meant, instead, wrong one, wrong invoice")
	if corrected && d.next.Focus.Invoice != d.before.Focus.Invoice {
		d.withdraw()
	}
}

// besideUnknown finds the customer's own purchases in a list that also has an invoice number which isn't theirs.
func (d *dialog) besideUnknown(text string, match resolve.Match) (resolve.Match, bool) {
	if match.Outcome != resolve.NotTheirs || match.Guess || resolve.InvoiceNumbers("invoice "+match.Unknown) == nil || !says(text, "and") {
		return match, false
	}
	own := d.find(strings.Replace(text, match.Unknown, "", 1))
	return own, (own.Outcome == resolve.Whole || own.Outcome == resolve.Several) && !own.Implied
}

// refundMatch raises a refund only when the words leave no doubt about what it is for. Otherwise it asks.
func (d *dialog) refundMatch(intent understand.Intent, match resolve.Match) {
	if match.Outcome == resolve.Nothing && d.asks(classify.OtherCustomer) {
		return
	}
	if match.Outcome == resolve.Nothing && d.before.Fresh && !d.before.Raised && d.answering == nil {
		// Straight after a purchase was shown, "I want a refund" is probably about it.
		match = resolve.Match{Outcome: resolve.Whole, Picks: []resolve.Pick{d.before.Focus}, Guess: true, Implied: true}
	}
	if match.Outcome == resolve.Nothing && len(d.invoices) == 1 {
		match = resolve.Match{Outcome: resolve.Whole, Picks: wholes(d.invoices), Guess: len(d.invoices[0].Lines) > 1 || !says(intent.Text, "bought, it, that")}
	}
	which := question{About: classify.RefundRequest, Need: needPurchase, Because: intent.Because}
	if !d.settled(match, which, "Which purchase would you like a refund for? You can give an invoice number or a title.") {
		return
	}
	_, total := d.lines(match.Picks[0])
	amount, named := d.amount(intent.Text, false)
	switch {
	case named && len(match.Picks) == 1 && match.Picks[0].Lines == nil && amount < total.Amount:
		d.focus(match.Picks[0])
		d.tell(tools.GetInvoice, tools.Args{Invoice: match.Picks[0].Invoice})
		d.ask(which, "I can ask for a refund by the item, or for the whole invoice. Which items is it for?")
	case d.retracts():
		d.say("All right, I haven't asked for anything. Tell me if you change your mind.")
	case d.unsure(intent) && !d.asks(classify.OtherCustomer) && !d.plan.Foreign:
		d.explainRefund(match.Picks)
	case d.unsure(intent), d.answering != nil && d.answering.Aside && !says(d.text, "yes, that one, this one"):
		d.offerRefund(match.Picks, intent.Because)
	case match.Guess, match.Implied && !d.before.Fresh && !d.next.Fresh, len(match.Picks) > 2:
		d.offerRefund(match.Picks, intent.Because)
	default:
		d.raiseRefunds(match.Picks, intent.Because)
	}
}

// settled reports whether a match picks out purchases. If it doesn't, the customer is told why and asked.
func (d *dialog) settled(match resolve.Match, q question, asking string) bool {
	switch match.Outcome {
	case resolve.Whole, resolve.Lines, resolve.Several:
		return true
	case resolve.WhichInvoice, resolve.WhichLines:
		q.Offered = match.Picks[:min(len(match.Picks), listed)]
		d.call(tools.GetInvoices, tools.Args{})
		d.ask(q, "%s", word.List("More than one purchase fits. Which do you mean?", d.briefs(match.Picks)))
		return false
	case resolve.NotTheirs:
		d.notTheirs(match)
		d.ask(q, "Could you check the number or the title? I can also list your invoices.")
		return false
	}
	if len(d.invoices) == 0 {
		d.tell(tools.GetInvoices, tools.Args{})
		return false
	}
	latest := d.invoices[:min(len(d.invoices), recent)]
	q.Offered = wholes(latest)
	d.call(tools.GetInvoices, tools.Args{Limit: recent})
	d.ask(q, "%s", word.Invoices(asking+" Your latest:", latest))
	return false
}

func (d *dialog) offerRefund(picks []resolve.Pick, because classify.Label) {
	if d.refuses(classify.RefundRequest) {
		return
	}
	var parts []string
	for _, pick := range picks {
		lines, total := d.lines(pick)
		if d.focus(pick); pick.Lines == nil {
			parts = append(parts, fmt.Sprintf("all of invoice %s from %s (%s)", pick.Invoice, word.Date(d.invoice(pick.Invoice).Date), total))
		} else {
			parts = append(parts, fmt.Sprintf("%s on invoice %s (%s)", word.Items(lines, 3), pick.Invoice, total))
		}
	}
	d.ask(question{About: classify.RefundRequest, Need: needConsent, Picks: picks, Because: because},
		"Shall I ask for a refund of %s?", word.Join(parts, "and"))
}

// grounds words the problem behind a request, for the reviewer.
var grounds = map[classify.Label]string{
	classify.ItemProblem:        ", which they say is faulty",
	classify.DuplicateCharge:    ", which they say was charged twice",
	classify.UnrecognisedCharge: ", which they say they didn't buy",
}

func (d *dialog) raiseRefunds(picks []resolve.Pick, because classify.Label) {
	for _, pick := range picks {
		d.focus(pick)
		// Reading the invoice first puts what the agent saw on the card.
		d.call(tools.GetInvoice, tools.Args{Invoice: pick.Invoice})
		invoice := d.invoice(pick.Invoice)
		free := slices.DeleteFunc(slices.Clone(pick.Lines), func(id store.LineID) bool {
			_, claimed := invoice.Claims[id]
			return claimed
		})
		if len(free) > 0 {
			pick.Lines = free
		}
		what := "the whole invoice"
		if pick.Lines != nil {
			what = fmt.Sprintf("%d of %s", len(pick.Lines), word.Count(len(invoice.Lines), "line"))
		}
		result := d.tell(tools.Refund, tools.Args{
			Invoice: pick.Invoice, Lines: pick.Lines, Reason: "the customer asks for a refund of " + what + grounds[because],
		})
		if r := result.Raised; r != nil && !r.Repeat && r.Action.Status == store.Held && (len(r.Action.Lines) < len(invoice.Lines) || len(invoice.Lines) == 1) {
			lines, _ := d.lines(resolve.Pick{Invoice: pick.Invoice, Lines: r.Action.Lines})
			d.say("It covers %s.", word.Items(lines, 4))
		}
	}
}
