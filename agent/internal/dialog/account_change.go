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
	slots: []slot{notJustACard},
	proposal: func(d *dialog, _ *task) string {
		return "pass this to " + word.Rep(d.account) + ", as I can't change account details myself"
	},
	do: func(d *dialog, t *task) {
		d.say("That needs a person, as I can't do it from here.")
		d.handOver(t)
	},
}

// notJustACard has a message confirmed if a card number was taken out of it, since what is left says little.
var notJustACard = slot{
	take: func(d *dialog, t *task, _ bool) bool {
		t.Unsure = t.Unsure || d.hadCard
		return false
	},
	ready: func(*dialog, *task) bool { return true },
}
