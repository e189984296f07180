package dialog

import (
	"strings"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/store"
)

var problem = intent{
	Row: read.Row{
		Name: "problem", Label: "broken", About: "says an item is damaged, faulty, wrong or missing, without saying what they want",
		Role: read.Reason,
	},
	offer: "Report a problem with something I bought",
	do: func(d *dialog, t *task) {
		t.Faulty = true
		d.apologise(t)
		if t.words != nil {
			d.takePurchase(t, false)
			takeWish(d, t, false)
		}
		// A fault isn't yet a request, so a remedy is offered and never raised unasked.
		if !d.ships() {
			t.Unsure = true
			d.become(t, "refund")
			return
		}
		if lost := t.words.Find("ARRIVE GOT DELIVERY came"); t.match.Unknown != "" || lost >= 0 && t.words.Negated(lost) || t.words.Has("lost stolen") {
			if orders := d.tellDelivery(t); len(orders) == 1 && len(t.Picks) == 0 {
				t.Picks, t.Guess = []resolve.Pick{{Invoice: orders[0].ID, Open: resolve.Partly(t.words)}}, true
			}
		}
		options := merged([]option{d.intentOption("replacement"), d.intentOption("refund")}, t.Others)
		d.ask(question{About: store.AboutIntent, Task: *t, Options: append(options, d.intentOption("handoff"))}, "How can I put it right?")
	},
}

// apologise acknowledges what went wrong, in the turn in which the customer says it.
func (d *dialog) apologise(t *task) {
	if t.words == nil || !strings.Contains(d.message, t.Said) {
		return
	}
	switch ws := t.words; {
	case ws.Has("FIT too_SIZE wrong_size"):
		d.say("I'm sorry that it doesn't fit.")
	case ws.Has("BROKEN") && d.ships():
		d.say("I'm sorry that it wasn't in good condition.")
	case ws.Has("BROKEN PLAY"):
		d.say("I'm sorry that it isn't working.")
	case ws.Has("MISSING never_ARRIVE never_came never_GOT"):
		d.say("I'm sorry that it hasn't reached you.")
	default:
		d.say("I'm sorry that it isn't right.")
	}
}
