package plan

import (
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

// faulty hears that something doesn't work. That is not yet a request for money, so a refund is offered and not raised.
func (d *dialog) faulty(intent understand.Intent) {
	if d.asks(classify.RefundRequest, classify.CreditRequest, classify.Handoff) && d.answering == nil {
		return
	}
	match := d.findFor(intent)
	if d.answering == nil && !match.Implied && !aboutMedia(intent) && !d.namesOwn(intent.Text) {
		d.decline()
		return
	}
	if d.answering == nil {
		d.say("I'm sorry it isn't working.")
	}
	if d.refuses(classify.RefundRequest) {
		d.offerHandoff("Shall I pass it to %s?")
	} else if d.settled(match, question{About: classify.ItemProblem, Need: needPurchase}, "Which purchase is it?") {
		d.offerRefund(match.Picks, classify.ItemProblem)
	}
}

// aboutMedia says whether what is faulty could have come from this shop.
func aboutMedia(intent understand.Intent) bool {
	if says(intent.Text, "song*, track*, album*, episode*, invoice*, my order, last order, purchase*, bought, download*") {
		return true
	}
	return intent.Text != withoutTitles(intent.Text) || !intent.Strange && says(intent.Text, "not play, play, playback, stream*, skip*, buffer*") ||
		!intent.Unfamiliar && says(intent.Text, "it, they, nothing, something, music, file*, video*, audio, sound")
}

func (d *dialog) duplicate(intent understand.Intent) {
	if intent.Label == classify.DuplicateCharge && d.asks(classify.RefundRequest) {
		return
	}
	d.call(tools.GetInvoices, tools.Args{})
	if first, second, ok := twice(d.invoices); ok {
		d.say("Yes, invoices %s and %s are for the same things, at %s each.", first.ID, second.ID, second.Currency.Format(second.Total))
		d.refundCopy(intent, resolve.Pick{Invoice: second.ID})
		return
	}
	if copies := d.copies(d.findFor(intent)); copies != nil {
		d.say("%s", word.List("Yes, that title is on your invoices more than once:", d.briefs(copies)))
		d.refundCopy(intent, copies[len(copies)-1])
		return
	}
	d.say("Our records don't show the same purchase charged twice. A second entry at your bank may be a pending " +
		"authorisation, which drops off by itself.")
	d.offerHandoff("Shall I pass it to %s?")
}

// refundCopy raises a refund of the second charge if one was asked for, and otherwise offers it.
func (d *dialog) refundCopy(intent understand.Intent, pick resolve.Pick) {
	if intent.Label == classify.RefundRequest && !d.unsure(intent) {
		d.raiseRefunds([]resolve.Pick{pick}, classify.DuplicateCharge)
	} else {
		d.offerRefund([]resolve.Pick{pick}, classify.DuplicateCharge)
	}
}

// copies finds lines with one title and artist, among what the customer named or else among all that they bought.
func (d *dialog) copies(match resolve.Match) []resolve.Pick {
	picks := match.Picks
	if match.Outcome == resolve.Nothing {
		picks = wholes(d.invoices)
	}
	seen := map[string]resolve.Pick{}
	for _, pick := range d.singly(picks) {
		lines, _ := d.lines(pick)
		if other, ok := seen[word.Item(lines[0])]; ok && lines[0].Kind == store.LineItem {
			if other.Invoice != pick.Invoice { // invoices run newest first
				return []resolve.Pick{pick, other}
			}
			return []resolve.Pick{other, pick}
		}
		seen[word.Item(lines[0])] = pick
	}
	return nil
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
		d.itemise(match.Picks)
	case match.Outcome == resolve.NotTheirs:
		d.notTheirs(match)
	case intent.Strange && !says(intent.Text, shopWords+", charge*, payment*, transaction*"):
		d.decline()
		return
	default:
		d.list(3)
	}
	d.offerHandoff("If you didn't make the charge, a person should look at it. Shall I pass it to %s?")
}
