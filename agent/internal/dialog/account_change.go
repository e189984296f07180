package dialog

import (
	"countersign/agent/internal/read"
	"countersign/agent/internal/word"
)

var accountChange = intent{
	Row: read.Row{
		Name: "account_change", Label: "login", About: "can't sign in, or wants their email, card, password or data changed or deleted",
		Writes: true,
	},
	as: "handoff", offer: "Get help with my account", kind: "handoff",
	// It has no verbs, since the customer didn't ask for a person: so one is offered, and never sent for unasked.
	proposal: func(d *dialog, _ *task) string {
		return "pass this to " + word.Rep(d.account) + ", as I can't change account details myself"
	},
	do: (*dialog).handOver,
}
