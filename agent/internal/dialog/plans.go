package dialog

import (
	"fmt"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/word"
)

var plans = intent{
	Row: read.Row{Name: "plans", Label: "tiers", About: "asks what subscription plans there are, or what they cost", Role: read.General},
	as:  "account", offer: "See the plans and their prices", needs: (*dialog).hasPlans, standIn: "shop_question",
	do: func(d *dialog, t *task) {
		if plan, named, _ := resolve.Plan(t.words, d.offer.Plans, d.account.CurrentPlan.ID); named {
			d.next.Plan = plan.ID
			d.say("%s", word.Price(plan))
		} else {
			var all []string
			for _, p := range d.offer.Plans {
				all = append(all, fmt.Sprintf("%s (%s a month)", p.Name, p.Currency.Format(p.Monthly)))
			}
			d.say("Our plans are %s.", word.Join(all, "and"))
		}
		d.say("%s", word.Plan(d.account))
	},
}

func (d *dialog) hasPlans() bool { return len(d.offer.Plans) > 0 }
