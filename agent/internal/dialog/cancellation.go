package dialog

import (
	"fmt"
	"slices"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

var cancellation = intent{
	Row: read.Row{
		Name: "cancellation", Label: "cancel", About: "wants to cancel or stop an order", Writes: true,
		Covers: []string{"refund", "order_status"},
	},
	offer: "Cancel an order", topic: "cancelling", needs: (*dialog).ships, standIn: "refund",
	kind: store.Cancellation, verbs: "CANCEL",
	slots: []slot{orderSlot("would you like to cancel", unshipped), cancellable},
	proposal: func(d *dialog, t *task) string {
		order := d.order(t.Picks[0].Invoice)
		return fmt.Sprintf("ask to cancel all of %s (%s, %s)", d.shop.Name(order), word.Items(order.Lines, 3), d.cost(t.Picks[0]))
	},
	do: func(d *dialog, t *task) {
		d.focus(t.Picks[0])
		d.raise(t, tools.Cancel, tools.Args{Invoice: t.Picks[0].Invoice, Reason: "the customer asks to cancel the order"})
	},
}

// unshipped says whether an order may still be changed. If the shop doesn't record shipping, a reviewer checks.
func unshipped(order guard.Invoice) bool { return !order.Cancelled && !order.Shipped() }

// cancellable stops at an order that has left, and asks what is meant when only some of its items are named.
var cancellable = slot{
	ready: func(d *dialog, t *task) bool {
		pick, order := t.Picks[0], d.order(t.Picks[0].Invoice)
		goods := slices.DeleteFunc(slices.Clone(order.Lines), func(l store.Line) bool { return l.Kind != store.LineItem })
		switch {
		case !unshipped(order):
			d.tooLate(t, "cancel it", "refund")
			return false
		case t.words != nil && pick.Lines != nil && (len(pick.Lines) < len(goods) || len(pick.Units) > 0):
			whole, part := d.intentOption("cancellation"), d.intentOption("refund")
			whole.Text, part.Text = "Cancel all of "+d.shop.Name(order), "Ask for a refund of only "+d.items(pick)
			t.Guess, t.Unsure = false, false
			d.ask(question{About: store.AboutIntent, Task: *t, Options: []option{whole, part}},
				"That is only part of %s, and only a whole order can be cancelled. What would you like?", d.shop.Name(order))
			return false
		}
		t.Picks = []resolve.Pick{{Invoice: order.ID}}
		return true
	},
}

// tooLate explains why an order can't be changed, and offers a person and what else can be done.
func (d *dialog) tooLate(t *task, change string, instead ...string) {
	order := d.order(t.Picks[0].Invoice)
	d.focus(resolve.Pick{Invoice: order.ID})
	if d.tell(tools.GetStatus, tools.Args{Invoice: order.ID}); order.Cancelled {
		return
	}
	d.say("Since it has already shipped, I can't %s.", change)
	if len(instead) == 0 || order.Left == 0 {
		d.offerPerson(t.Said)
		return
	}
	t.Guess, t.Unsure = true, false
	d.ask(question{About: store.AboutIntent, Task: *t, Options: []option{d.intentOption(instead[0]), d.intentOption("handoff")}},
		"Would either of these help?")
}
