package dialog

import (
	"fmt"
	"slices"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/word"
	"countersign/store"
)

var planChange = intent{
	Row: read.Row{
		Name: "plan_change", Label: "subscription", About: "wants to upgrade, downgrade or end their subscription plan", Writes: true,
		Covers: []string{"credit", "discount"},
	},
	offer: "Change my plan", topic: "your plan", needs: (*dialog).hasPlans,
	kind: store.PlanChange, verbs: "UPGRADE CHANGE CANCEL UNSUBSCRIBE put_me sign_me drop_me",
	slots: []slot{planSlot},
	proposal: func(d *dialog, t *task) string {
		plan := d.plan(t.Plan)
		if plan.Monthly == 0 {
			return fmt.Sprintf("end your %s subscription and move you to the %s plan, which costs nothing", d.account.CurrentPlan.Name, plan.Name)
		}
		return fmt.Sprintf("move you to the %s plan, at %s a month", plan.Name, plan.Currency.Format(plan.Monthly))
	},
	do: func(d *dialog, t *task) {
		args := tools.Args{Plan: string(t.Plan), Reason: "the customer asks to change plan"}
		if t.Amount > 0 {
			args.Credit = d.account.Currency.Plain(t.Amount)
		}
		d.raise(t, tools.ChangePlan, args)
	},
}

var planSlot = slot{
	about: []store.About{store.AboutText},
	take: func(d *dialog, t *task, asked bool) bool {
		if t.words.Has("CREDIT off") {
			t.Amount = resolve.Amount(t.words, d.account.Currency, false)
		}
		current := d.account.CurrentPlan
		plan, named, ok := resolve.Plan(t.words, d.offer.Plans, current.ID)
		if !ok && t.Plan == "" && !asked && d.before.Plan != "" { // "how much is Premium?", "upgrade me"
			plan, ok = d.plan(d.before.Plan), true
		}
		if ok { // no person sees a downgrade, so one that was only inferred is confirmed first
			t.Plan, t.Unsure = plan.ID, t.Unsure && !asked || !named && plan.Monthly <= current.Monthly
		}
		return ok
	},
	ready: func(d *dialog, t *task) bool {
		var options []option
		for _, plan := range d.offer.Plans {
			if plan.ID != d.account.CurrentPlan.ID {
				options = append(options, option{Plan: plan.ID, Choice: store.Choice{Text: plan.Name + ", " + plan.Currency.Format(plan.Monthly) + " a month"}})
			}
		}
		switch {
		case options == nil:
			d.say("%s I have no other plans on offer here, so I can't make that change.", word.Plan(d.account))
			d.offerPerson(t.Said)
		case t.Plan == "":
			d.ask(question{About: store.AboutText, Task: *t, Options: options}, "%s Which would you like instead?", word.Plan(d.account))
		case t.Plan == d.account.CurrentPlan.ID:
			d.say("You are already on the %s plan.", d.account.CurrentPlan.Name)
		default:
			return true
		}
		return false
	},
}

func (d *dialog) plan(id store.PlanID) store.Plan {
	if i := slices.IndexFunc(d.offer.Plans, func(p store.Plan) bool { return p.ID == id }); i >= 0 {
		return d.offer.Plans[i]
	}
	return store.Plan{ID: id, Name: string(id), Currency: d.account.Currency}
}
