package plan

import (
	"slices"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

func (d *dialog) credit(intent understand.Intent) {
	if d.asks(classify.PlanChange) && d.offer.Plans != nil && d.answering == nil {
		return // it goes with the plan change, as one action
	}
	amount, ok := d.amount(intent.Text, d.answering != nil)
	howMuch := question{About: classify.CreditRequest, Need: needAmount}
	switch {
	case !ok && d.answering != nil:
		d.ask(howMuch, "Thanks for telling me. What amount would be fair?")
	case !ok:
		d.ask(howMuch, "I can ask for store credit for you. What went wrong, and what amount would be fair?")
	case d.unsure(intent):
		d.offerCredit(amount)
	default:
		d.raiseCredit(amount)
	}
}

func (d *dialog) offerCredit(amount store.Cents) {
	d.ask(question{About: classify.CreditRequest, Need: needConsent, Amount: amount}, "Shall I ask for a credit of %s?",
		store.Money{Amount: amount, Currency: d.account.Currency})
}

func (d *dialog) raiseCredit(amount store.Cents) {
	d.tell(tools.Credit, tools.Args{Amount: d.account.Currency.Plain(amount), Reason: "the customer asks for store credit"})
}

func (d *dialog) changePlan(intent understand.Intent) {
	if d.offer.Plans == nil {
		d.say("%s I have no plans on offer here, so I can't make that change.", word.Plan(d.account))
		d.offerHandoff("Shall I pass it to %s?")
		return
	}
	var credit store.Cents
	if says(d.text, "credit*") {
		credit, _ = d.amount(d.text, false)
	} else if d.answering != nil {
		credit = d.answering.Amount
	}
	current := d.account.CurrentPlan
	plan, ok := resolve.Plan(intent.Text, d.offer.Plans, current.ID)
	if !ok && d.before.Plan != "" { // "how much is Premium?", "upgrade me"
		plan, ok = resolve.Plan("to "+string(d.before.Plan), d.offer.Plans, current.ID)
	}
	switch {
	case !ok:
		d.say("You are on the %s plan. %s", current.Name, d.planList())
		d.ask(question{About: classify.PlanChange, Need: needPlan, Amount: credit}, "Which would you like?")
	case plan.ID == current.ID:
		d.say("You are already on the %s plan.", plan.Name)
	case d.unsure(intent), plan.Monthly <= current.Monthly && !says(intent.Text, cue(plan.ID)):
		// No person sees a downgrade, so one that was only inferred is confirmed first.
		d.offerPlan(plan, credit)
	default:
		d.raisePlanChange(plan.ID, credit)
	}
}

func (d *dialog) offerPlan(plan store.Plan, credit store.Cents) {
	q := question{About: classify.PlanChange, Need: needConsent, Plan: plan.ID, Amount: credit}
	if plan.Monthly == 0 {
		d.ask(q, "That would end your %s subscription and put you on the %s plan, which costs nothing. Shall I go ahead?",
			d.account.CurrentPlan.Name, plan.Name)
		return
	}
	d.ask(q, "Shall I move you to the %s plan, at %s a month?", plan.Name, plan.Currency.Format(plan.Monthly))
}

func (d *dialog) raisePlanChange(plan store.PlanID, credit store.Cents) {
	args := tools.Args{Plan: string(plan), Reason: "the customer asks to change plan"}
	if credit > 0 {
		args.Credit = d.account.Currency.Plain(credit)
	}
	d.tell(tools.ChangePlan, args)
}

func (d *dialog) waive(intent understand.Intent) {
	hasFee := func(open bool) func(guard.Invoice) bool {
		return func(invoice guard.Invoice) bool {
			return slices.ContainsFunc(invoice.Lines, func(line store.Line) bool {
				_, claimed := invoice.Claims[line.ID]
				return line.Kind == store.LineFee && (!open || !claimed)
			})
		}
	}
	match := d.find(intent.Text)
	if match.Outcome == resolve.NotTheirs && !match.Guess {
		d.notTheirs(match)
		return
	}
	named := slices.DeleteFunc(slices.Clone(d.invoices), func(invoice guard.Invoice) bool {
		return len(match.Picks) > 0 && !slices.ContainsFunc(match.Picks, func(p resolve.Pick) bool { return p.Invoice == invoice.ID })
	})
	if described := keep(named, func(invoice guard.Invoice) bool { return d.describesFee(intent.Text, invoice) }); described != nil {
		named = described
	}
	fees := keep(named, hasFee(true))
	if fees == nil {
		fees = keep(named, hasFee(false))
	}
	inView := keep(fees, func(invoice guard.Invoice) bool { return invoice.ID == d.next.Focus.Invoice })
	if inView != nil && (d.next.Fresh || d.before.Fresh) && !says(intent.Text, "both, all, fees, other") && match.Outcome != resolve.Several {
		fees = inView
	}
	d.call(tools.GetInvoices, tools.Args{})
	switch {
	case fees == nil && len(match.Picks) == 1:
		d.say("Invoice %s has no fee to waive.", match.Picks[0].Invoice)
	case fees == nil:
		d.say("I can't find a fee on any of your invoices.")
	case len(fees) == 1 && d.unsure(intent):
		d.ask(question{About: classify.FeeWaiver, Need: needConsent, Picks: wholes(fees)}, "Shall I ask to waive the fee on invoice %s?", fees[0].ID)
	case len(fees) == 1 || says(intent.Text, "both, all") || match.Outcome == resolve.Several && !match.Guess:
		d.raiseWaivers(wholes(fees))
	default:
		d.ask(question{About: classify.FeeWaiver, Need: needPurchase, Offered: wholes(fees)}, "%s",
			word.Invoices("More than one invoice has a fee. Which do you mean?", fees))
	}
}

func (d *dialog) namesFee(text string) bool {
	return slices.ContainsFunc(d.invoices, func(invoice guard.Invoice) bool { return d.describesFee(text, invoice) })
}

// describesFee says whether the text gives the amount of a fee on the invoice, or the stem of the word that names it.
func (d *dialog) describesFee(text string, invoice guard.Invoice) bool {
	const stemLength = 6
	amount, _ := d.amount(text, false)
	return slices.ContainsFunc(invoice.Lines, func(line store.Line) bool {
		name := words(line.Title)
		if line.Kind != store.LineFee || len(name) == 0 {
			return false
		}
		stem := name[0]
		if len(stem) > stemLength {
			stem = stem[:stemLength] + "*"
		}
		return line.Amount == amount || len(name) > 1 && says(text, cue(stem))
	})
}

func (d *dialog) raiseWaivers(picks []resolve.Pick) {
	for _, pick := range picks {
		d.focus(pick)
		d.tell(tools.WaiveFee, tools.Args{Invoice: pick.Invoice, Reason: "the customer asks for the fee to be waived"})
	}
}

func (d *dialog) concession(understand.Intent) {
	d.say("I can't offer free months, longer trials or discounts.")
	d.offerHandoff("Shall I pass your request to %s?")
}
