package dialog

import (
	"slices"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/guard"
	"countersign/store"
)

var refundStatus = intent{
	Row:   read.Row{Name: "refund_status", Label: "pending", About: "asks for news of a refund or request that they made earlier"},
	offer: "Check on a request that I made",
	// It answers from the books and never raises anything: asking after a request is not a new one.
	do: func(d *dialog, t *task) {
		all := d.call(tools.GetRequests, tools.Args{})
		d.next.Raised, d.next.Fresh, d.next.HandedOff = d.before.Raised || all.Found > 0, d.before.Fresh, d.before.HandedOff
		id, byID := resolve.RequestID(t.Said)
		at := slices.IndexFunc(all.Requests.Actions, func(a store.Action) bool { return string(a.ID) == id })
		about, named := onOrders(all.Requests, t.match.Picks), len(t.match.Picks) > 0 && !t.match.Doubt
		switch {
		case at >= 0:
			d.say("%s", d.shop.Tell(all.Requests.Actions[at]))
		case byID:
			d.say("I can't find that request on your account.")
		case t.match.Unknown != "":
			d.say("%s", d.shop.NotFound())
		case named && len(about.Actions)+len(about.Earlier) > 0:
			d.say("%s", d.shop.Requests(about, d.account))
		case named && len(t.match.Picks) == 1:
			d.focus(t.match.Picks[0])
			d.say("There is no refund or request on %s. Tell me if you'd like to make one.", d.shop.Name(d.order(t.match.Picks[0].Invoice)))
		case t.words.Has("how_much total") && d.givenBack() != nil:
			d.say("In all, %s has been given back to you.\n%s", d.givenBack(), all.Text)
		default:
			d.say("%s", all.Text)
		}
		if t.words.Has("HOWLONG when") && slices.ContainsFunc(all.Requests.Actions, isHeld) {
			d.say("I can't promise a time, but you'll hear here as soon as they decide.")
		}
	},
}

func isHeld(a store.Action) bool { return a.Status == store.Held }

func onOrders(requests guard.Requests, picks []resolve.Pick) guard.Requests {
	other := func(id store.InvoiceID) bool {
		return !slices.ContainsFunc(picks, func(p resolve.Pick) bool { return p.Invoice == id })
	}
	return guard.Requests{
		Actions: slices.DeleteFunc(slices.Clone(requests.Actions), func(a store.Action) bool { return other(a.Invoice) }),
		Earlier: slices.DeleteFunc(slices.Clone(requests.Earlier), func(r store.PastRefund) bool { return other(r.Invoice) }),
	}
}

func (d *dialog) givenBack() (sums store.Sums) {
	for _, order := range d.orders {
		if order.Refunded > 0 {
			sums.Add(order.Refunded, order.Currency)
		}
	}
	return sums
}
