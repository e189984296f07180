package dialog

import "countersign/agent/internal/read"

var complaint = intent{
	Row: read.Row{Name: "complaint", Label: "angry", About: "is only angry, or wants to make a complaint", Role: read.Reason},
	do: func(d *dialog, t *task) {
		d.say("I'm sorry, that sounds frustrating.")
		switch {
		case len(d.requests) > 1:
		case d.before.HandedOff != "":
			t.Intent = "handoff"
			d.handOver(t)
		default:
			d.say("Tell me what went wrong, and I'll put it right if I can.")
			d.offerPerson(t.Said)
		}
	},
}
