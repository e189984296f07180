package dialog

import (
	"slices"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/store"
)

var withdraw = intent{
	Row: read.Row{Name: "withdraw", Label: "never", About: "changed their mind, and doesn't want a refund or change after all", Role: read.Retraction},
	do: func(d *dialog, t *task) {
		var held []store.Action
		if d.before.Raised || t.match.Picks != nil {
			held = slices.DeleteFunc(d.call(tools.GetRequests, tools.Args{}).Requests.Actions, func(a store.Action) bool {
				named := slices.ContainsFunc(t.match.Picks, func(p resolve.Pick) bool { return p.Invoice == a.Invoice })
				return !isHeld(a) || t.match.Picks != nil && !named
			})
		}
		if len(held) == 0 {
			d.say("Understood, I won't ask for that. Tell me if there is anything else I can do.")
			return
		}
		d.say("Your request %s is with a colleague already, and I can't withdraw it myself.", held[0].ID)
		d.offerPerson("Wants to withdraw " + string(held[0].ID) + ": " + t.Said)
	},
}
