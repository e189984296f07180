package dialog

import (
	"countersign/agent/internal/read"
	"countersign/agent/internal/word"
)

var refundPolicy = intent{
	Row:   read.Row{Name: "refund_policy", Label: "policy", About: "asks how refunds or returns work in general", Role: read.General},
	offer: "Learn how refunds work",
	do: func(d *dialog, t *task) {
		const how = "A colleague reviews every request, and if they approve it, the money goes back to your original payment method."
		picks, days := d.subject(t), d.offer.RefundWindowDays
		if len(picks) != 1 || t.match.Doubt || d.before.Raised || d.order(picks[0].Invoice).Left == 0 {
			d.next.Raised, d.next.Fresh = d.before.Raised, d.before.Fresh
			d.say("You can ask for a refund on a whole %s or on single items, normally within %d days of buying. %s", d.shop.Noun, days, how)
			return
		}
		if order := d.order(picks[0].Invoice); order.Date.AddDate(0, 0, days).Before(d.turn.Now()) {
			d.say("You can ask, though %s is from %s and we normally refund within %d days. %s", d.shop.Name(order), word.Date(order.Date), days, how)
		} else {
			d.say("Yes, you can ask: %s is within our %d days. %s", d.shop.Name(order), days, how)
		}
		t.Picks, t.Unsure = picks, true
		d.become(t, "refund")
	},
}
