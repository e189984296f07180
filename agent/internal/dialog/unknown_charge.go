package dialog

import (
	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
)

var unknownCharge = intent{
	Row:   read.Row{Name: "unknown_charge", Label: "unrecognised", About: "doesn't recognise a charge", Role: read.Reason},
	offer: "Look into a charge that I don't recognise",
	do: func(d *dialog, t *task) {
		const recent = 3
		d.note("orders")
		if picks := t.match.Picks; picks != nil {
			for i, pick := range picks {
				picks[i] = resolve.Pick{Invoice: pick.Invoice}
			}
			d.show(picks)
		} else {
			shown := d.tell(tools.GetInvoices, tools.Args{Limit: recent})
			d.listed(wholes(shown.Orders[:shown.Found]))
		}
		d.say("If you didn't make the charge, a person should look at it.")
		d.offerPerson(t.Said)
	},
}
