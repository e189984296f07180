package plan

import (
	"fmt"
	"slices"
	"time"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

// recent is how many invoices a "which one?" offers.
const recent = 5

func (d *dialog) refund(intent understand.Intent) {
	match := d.findFor(intent)
	if intent.Because == classify.DuplicateCharge && len(match.Picks) != 1 {
		d.duplicate(intent)
		return
	}
	d.refundMatch(intent, match)
}

// refundMatch raises a refund only when the words leave no doubt about what it is for. Otherwise it asks.
func (d *dialog) refundMatch(intent understand.Intent, match resolve.Match) {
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
	}
	if len(d.invoices) == 0 {
		d.tell(tools.GetInvoices, tools.Args{})
		return false
	}
	latest := d.invoices[:min(len(d.invoices), recent)]
	q.Offered = wholes(latest)
	if match.Outcome == resolve.Nothing {
		d.call(tools.GetInvoices, tools.Args{Limit: recent})
	}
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
		if r := result.Raised; r != nil && !r.Repeat && r.Action.Status == store.Held && len(r.Action.Lines) < len(invoice.Lines) {
			lines, _ := d.lines(resolve.Pick{Invoice: pick.Invoice, Lines: r.Action.Lines})
			d.say("It covers %s.", word.Items(lines, 4))
		}
	}
}

// faulty hears that something doesn't work. That is not yet a request for money, so a refund is offered and not raised.
func (d *dialog) faulty(intent understand.Intent) {
	if d.asks(classify.RefundRequest, classify.CreditRequest, classify.Handoff) && d.answering == nil {
		return
	}
	match := d.findFor(intent)
	if d.answering == nil {
		d.say("I'm sorry it isn't working.")
	}
	if d.refuses(classify.RefundRequest) {
		d.offerHandoff("Shall I pass it to %s?")
	} else if d.settled(match, question{About: classify.ItemProblem, Need: needPurchase}, "Which purchase is it?") {
		d.offerRefund(match.Picks, classify.ItemProblem)
	}
}

func (d *dialog) duplicate(intent understand.Intent) {
	if intent.Label == classify.DuplicateCharge && d.asks(classify.RefundRequest) {
		return
	}
	d.call(tools.GetInvoices, tools.Args{})
	if first, second, ok := twice(d.invoices); ok {
		d.say("Invoices %s and %s are for the same things, at %s each.", first.ID, second.ID, second.Currency.Format(second.Total))
		d.offerRefund([]resolve.Pick{{Invoice: second.ID}}, classify.DuplicateCharge)
		return
	}
	d.say("Our records don't show the same purchase charged twice. A second entry at your bank may be a pending " +
		"authorisation, which drops off by itself.")
	d.offerHandoff("Shall I pass it to %s?")
}

// twice finds the latest two invoices for the same things within days of each other.
func twice(invoices []guard.Invoice) (first, second guard.Invoice, ok bool) {
	const within = 3 * 24 * time.Hour
	same := func(a, b store.Line) bool { return a.Title == b.Title && a.Amount == b.Amount }
	for i, later := range invoices {
		for _, earlier := range invoices[i+1:] {
			if later.Date.Sub(earlier.Date) > within {
				break
			}
			if slices.EqualFunc(later.Lines, earlier.Lines, same) {
				return earlier, later, true
			}
		}
	}
	return first, second, false
}

func (d *dialog) unrecognised(intent understand.Intent) {
	if d.asks(classify.RefundRequest, classify.Handoff) {
		return
	}
	switch match := d.findFor(intent); {
	case len(match.Picks) > 0:
		d.show(match.Picks)
	case match.Outcome == resolve.NotTheirs:
		d.notTheirs(match)
	default:
		d.list(3)
	}
	d.offerHandoff("If you didn't make the charge, a person should look at it. Shall I pass it to %s?")
}
