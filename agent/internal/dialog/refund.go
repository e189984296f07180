package dialog

import (
	"fmt"
	"slices"
	"strings"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

var refund = intent{
	Row: read.Row{
		Name: "refund", Label: "refund", About: "wants their money back, or to return something", Writes: true,
		Covers: []string{"refund_policy"},
	},
	offer: "Ask for a refund", topic: "refunds", kind: store.Refund, verbs: "REFUND REFUNDED RETURN BACK CANCEL",
	slots: []slot{secondCharge, orderSlot("is the refund for", hasMoneyLeft), linesSlot("should I ask to refund")},
	proposal: func(d *dialog, t *task) string {
		return fmt.Sprintf("ask for a refund of %s for %s", d.refundable(t.Picks[0]), d.items(t.Picks[0]))
	},
	do: func(d *dialog, t *task) {
		if unpaid(d.order(t.Picks[0].Invoice)) {
			d.nothingLeft(t)
			return
		}
		if lines := d.lines(t.Picks[0]); len(lines) == 1 && lines[0].Kind == store.LineFee { // a fee is given back by waiving it
			d.become(t, "fee_waiver")
			return
		}
		d.raiseOnLines(t, tools.Refund, "a refund")
	},
}

func hasMoneyLeft(order guard.Invoice) bool { return order.Left > 0 }

func unpaid(order guard.Invoice) bool { return order.Captured == 0 && order.Total > 0 }

// nothingLeft says why a pick has no money to give back: it was never paid for, or has been asked for or refunded.
func (d *dialog) nothingLeft(t *task) {
	order := d.order(t.Picks[0].Invoice)
	if unpaid(order) {
		d.say("Nothing has been charged for %s, so there is nothing to refund.", d.shop.Name(order))
		if unshipped(order) {
			t.Unsure = true
			d.become(t, "cancellation")
		}
		return
	}
	d.next.Raised = true
	if about := onOrders(d.call(tools.GetRequests, tools.Args{}).Requests, t.Picks); len(about.Actions)+len(about.Earlier) > 0 {
		d.say("That is covered already. %s", d.shop.Requests(about, d.account))
		return
	}
	d.say("There is nothing left to refund on %s.", d.shop.Name(order))
	d.offerPerson(t.Said)
}

// secondCharge is the later of two like charges, for "refund the duplicate".
var secondCharge = slot{
	ready: func(d *dialog, t *task) bool {
		if t.words.Has("TWICE") && (len(t.Picks) != 1 || t.Picks[0].Open) {
			if pick, ok := d.repeatedCharge(t); ok {
				t.Picks, t.Either, t.Guess = []resolve.Pick{pick}, false, false
			}
		}
		return true
	},
}

// raiseOnLines asks for a refund or a replacement, and says which items it covers.
func (d *dialog) raiseOnLines(t *task, tool tools.Name, what string) {
	pick := t.Picks[0]
	// Reading the order first puts what the agent saw on the card.
	seen := d.call(tools.GetInvoice, tools.Args{Invoice: pick.Invoice}).Orders
	if len(seen) == 0 {
		return
	}
	reason := "the customer asks for " + what + " of the whole " + d.shop.Noun
	if pick.Lines != nil {
		reason = fmt.Sprintf("the customer asks for %s of %d of %s", what, len(pick.Lines), word.Count(len(seen[0].Lines), "line"))
	}
	if t.Faulty {
		reason += ", and says that something is wrong with it"
		d.apologise(t)
	}
	d.focus(pick)
	args := tools.Args{Invoice: pick.Invoice, Lines: pick.Lines, Units: pick.Units, Wanted: t.Text, Reason: reason}
	result := d.raise(t, tool, args)
	if r := result.Raised; r != nil && !r.Repeat && r.Action.Status == store.Held && (pick.Lines != nil || len(seen[0].Lines) == 1) {
		unnamed := slices.ContainsFunc(d.lines(pick), func(line store.Line) bool { return !strings.Contains(result.Text, line.Title) })
		if unnamed {
			d.say("It covers %s.", d.items(pick))
		}
	}
}
