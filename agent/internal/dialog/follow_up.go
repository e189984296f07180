package dialog

import (
	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/text"
)

// followUp is words that ask for nothing by themselves, such as "and 2024?". They carry on the last request.
var followUp = intent{
	Row: read.Row{Name: "follow_up", Label: "more", About: "only a detail, such as a number, a year or a name", Role: read.Aside, Short: true},
	as:  unreported,
	do: func(d *dialog, t *task) {
		last := d.intent(d.before.Topic)
		_, genre := d.genre(t.words)
		_, plan, _ := resolve.Plan(t.words, d.offer.Plans, d.account.CurrentPlan.ID)
		_, request := resolve.RequestID(t.Said)
		answer, only := t.words.YesOrNo()
		detail := t.match.Named || t.words.Has("other_one") || genre || plan || resolve.Amount(t.words, d.account.Currency, false) > 0
		switch t.followUp = true; {
		case only && (answer != text.Neither || len(t.words) > 0):
			d.keepThread()
			d.say("All right. Tell me if there is anything else I can do.")
			return
		case request:
			t.Intent = "refund_status"
		case last != nil && last.Writes && last.slots != nil && last.Name != "handoff" && detail:
			t.Intent, t.Unsure = last.Name, true
		case last != nil && !last.Writes && last.Role == read.Request:
			t.Intent = last.Name
		case genre && !d.offer.Parcels:
			t.Intent = "recommend"
		case t.match.Named:
			t.Intent = "orders"
		case d.before.Raised || d.before.HandedOff != "":
			t.Intent = "refund_status"
		default:
			d.puzzled(t)
			return
		}
		d.start(t)
	},
}
