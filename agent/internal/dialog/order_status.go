package dialog

import (
	"slices"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/guard"
)

var orderStatus = intent{
	Row:   read.Row{Name: "order_status", Label: "tracking", About: "asks where their order is, if it has shipped, or when it will come"},
	offer: "Find out where an order is", topic: "deliveries", needs: (*dialog).ships, standIn: "orders",
	do: func(d *dialog, t *task) {
		orders := d.tellDelivery(t)
		switch {
		case slices.ContainsFunc(orders, func(order guard.Invoice) bool { return order.Fulfilment == "" }):
			d.offerPerson(t.Said)
		case len(orders) > 0 && t.words.Has("NOT STILL LATE MISSING WAIT"):
			d.say("If it doesn't turn up, tell me: I can ask for a replacement or a refund, or pass you to a person.")
		}
	},
}

// tellDelivery says where the named orders are, or else those that are under way, and returns them.
func (d *dialog) tellDelivery(t *task) (orders []guard.Invoice) {
	const most = 3
	picks := d.subject(t)
	if t.match.Unknown != "" {
		d.tell(tools.GetStatus, tools.Args{Invoice: t.match.Unknown})
	} else if len(picks) == 0 {
		orders = d.tell(tools.GetStatus, tools.Args{}).Orders
	}
	// Of several orders with the item, those that have yet to come are the ones in question.
	coming := slices.DeleteFunc(slices.Clone(picks), func(p resolve.Pick) bool { return !d.order(p.Invoice).DeliveredAt.IsZero() })
	if t.match.Either && len(coming) > 0 {
		picks = coming
	}
	for _, pick := range picks[:min(len(picks), most)] {
		orders = append(orders, d.tell(tools.GetStatus, tools.Args{Invoice: pick.Invoice}).Orders...)
	}
	if len(picks) == 0 {
		picks = wholes(orders)
	}
	d.listed(picks)
	return orders
}
