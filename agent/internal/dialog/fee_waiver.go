package dialog

import (
	"fmt"
	"slices"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/guard"
	"countersign/store"
)

var feeWaiver = intent{
	Row: read.Row{
		Name: "fee_waiver", Label: "waive", About: "wants a late fee or other fee dropped", Writes: true, Covers: []string{"refund"},
	},
	offer: "Ask for a fee to be waived", kind: store.FeeWaiver, verbs: "WAIVE REMOVE REFUND RETURN CANCEL off", standIn: "refund",
	needs: func(d *dialog) bool { return !d.offer.Parcels || slices.ContainsFunc(d.orders, hasFee) },
	slots: []slot{feeSlot, orderSlot("has the fee that you mean", hasFee)},
	proposal: func(d *dialog, t *task) string {
		order := d.order(t.Picks[0].Invoice)
		return fmt.Sprintf("ask to waive the fee of %s on %s", d.refundable(fees(order)), d.shop.Name(order))
	},
	do: func(d *dialog, t *task) {
		d.focus(resolve.Pick{Invoice: t.Picks[0].Invoice})
		d.raise(t, tools.WaiveFee, tools.Args{Invoice: t.Picks[0].Invoice, Reason: "the customer asks for the fee to be waived"})
	},
}

func fees(order guard.Invoice) resolve.Pick {
	lines := slices.DeleteFunc(slices.Clone(order.Lines), func(l store.Line) bool { return l.Kind != store.LineFee })
	return resolve.Pick{Invoice: order.ID, Lines: ids(lines)}
}

func hasFee(order guard.Invoice) bool { return fees(order).Lines != nil }

// feeSlot narrows the picks to their fees.
var feeSlot = slot{
	ready: func(d *dialog, t *task) bool {
		if !slices.ContainsFunc(d.orders, hasFee) {
			d.reread()
			d.say("I can't find a fee on any of your %ss.", d.shop.Noun)
			return false
		}
		if len(t.Picks) == 0 && t.match.Unknown == "" {
			t.Picks = d.candidates(t, hasFee)
			t.Either, t.Guess = len(t.Picks) > 1, false
		}
		for i, pick := range t.Picks {
			t.Picks[i] = fees(d.order(pick.Invoice))
		}
		if t.Either && t.words.Has("both all") {
			t.Either = false
			d.advance(t)
			return false
		}
		return true
	},
}
