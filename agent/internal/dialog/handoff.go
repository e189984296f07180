package dialog

import (
	"cmp"

	"countersign/agent/internal/read"
	"countersign/agent/internal/text"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/word"
	"countersign/store"
)

var handoff = intent{
	Row: read.Row{
		Name: "handoff", Label: "human", About: "wants to talk to a person or a manager", Writes: true, Covers: []string{"account_change"},
	},
	offer: "Talk to a person", kind: "handoff", verbs: "HUMAN SOMEONE ESCALATE TALK",
	slots:    []slot{subjectSlot},
	proposal: func(d *dialog, _ *task) string { return "pass this to " + word.Rep(d.account) },
	do:       (*dialog).handOver,
}

// subjectSlot is what to tell the person. It is asked for once, if neither the message nor the thread says.
var subjectSlot = slot{
	about: []store.About{store.AboutText},
	take: func(d *dialog, t *task, asked bool) bool {
		const terse = 12
		switch {
		case asked:
			t.Text, t.Unsure = t.Said+" … "+d.turn.Message, false
		case t.Text != "":
		case t.Unsure, d.before.Topic != "", len(d.requests) > 1, t.Faulty, len(t.words) > terse, t.match.Named, t.words.Urgent(),
			t.words.Has("about because regarding my REFUND INVOICE CHARGE BAD UPSET COMPLAIN now again"):
			t.Text = d.turn.Message
		}
		return asked
	},
	ready: func(d *dialog, t *task) bool {
		if t.Text == "" {
			d.ask(question{About: store.AboutText, Task: *t}, "Of course. What is it about, so that I can tell %s?", word.Rep(d.account))
		}
		return t.Text != ""
	},
}

// handOver writes the handoff in the customer's own words, once for a turn and once for a repeated demand.
func (d *dialog) handOver(t *task) {
	switch {
	case d.next.HandedOff != "":
	case d.before.HandedOff != "" && t.Intent == "handoff":
		d.next.HandedOff = d.before.HandedOff
		d.say("This conversation is with %s (%s), who will see what you have added.", word.Rep(d.account), d.before.HandedOff)
	default:
		args := tools.Args{Summary: cmp.Or(t.Text, t.Said, d.turn.Message), Urgency: store.UrgencyNormal}
		if text.Split(args.Summary).Urgent() {
			args.Urgency = store.UrgencyHigh
		}
		if result := d.tell(tools.Escalate, args); result.Handoff != nil {
			d.next.HandedOff = result.Handoff.ID
		}
	}
}
