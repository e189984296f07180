package policy

import (
	"fmt"
	"slices"

	"countersign/store"
)

// fixedRules are the rules that keep the books sound and enforce the policy's settings.
func (p *Policy) fixedRules() []Rule {
	var rules []Rule
	for _, label := range p.requireHumanFor {
		rules = append(rules, needsPerson(label))
	}
	for _, label := range p.alwaysBlock {
		rules = append(rules, Rule{
			ID: store.RuleID("always_block:" + label), Then: store.Blocked, When: fmt.Sprintf("%q in labels", label),
			Says: fmt.Sprintf("Anything labelled %s is blocked.", label),
		})
	}
	rules = slices.Concat(rules, p.kindRules(), []Rule{p.creditCap()}, gateRules, orderRules)
	for i := range rules {
		rules[i].Fixed = true
		if wrong := p.compile(&rules[i]); wrong != nil {
			rules[i].condition = constant(doubtful(wrong.message))
		}
	}
	return rules
}

func needsPerson(label string) Rule {
	rule := Rule{
		ID: store.RuleID(label), Then: store.Held, When: fmt.Sprintf("%q in labels", label),
		Says: fmt.Sprintf("Anything labelled %s needs a person.", label),
	}
	switch label {
	case string(store.Refund):
		rule.Says, rule.card = "Every refund needs a person.", "every refund needs a person"
	case highValue:
		rule.Says = "A plan upgrade, or a credit or waiver over auto_credit, needs a person."
		rule.card = "an upgrade, or over {auto_credit}, needs a person"
	}
	return rule
}

func (p *Policy) creditCap() Rule {
	rule := Rule{
		ID: "auto_credit_cap", Then: store.Held,
		When: `kind != "refund" and amount > 0 and has_limits and not approving and auto_credits_30_days + amount > auto_credit_cap`,
		Says: "What one customer gets without a person in 30 days is capped.",
		card: "{auto_credits_30_days} in 30 days without a person, plus {amount}, is over {auto_credit_cap}",
	}
	if slices.Contains(p.requireHumanFor, highValue) {
		// It goes to a person anyway, and a second reason would be noise on the card.
		rule.When += ` and "high_value" not in tags`
	}
	return rule
}

// Rules whose blocks a customer can be told the cause of.
const (
	RuleStands      store.RuleID = "decision_stands"
	RuleLinesTaken  store.RuleID = "lines_taken"
	RuleOverBalance store.RuleID = "over_balance"
	RuleSamePlan    store.RuleID = "same_plan"
)

var gateRules = []Rule{
	{
		ID: "max_blast_radius", Then: store.Held, When: `blast_radius > max_blast_radius`,
		Says: "An action that touches more entitlements than max_blast_radius needs a person.",
		card: "touches {blast_radius} entitlements; the limit is {max_blast_radius}",
	}, {
		ID: "verification_score", Then: store.Held,
		When: `require_verification_score > 0 and not (verification_score >= require_verification_score)`,
		Says: "Where a verification score is required, a lower one or none needs a person.",
		card: "the verification score is {verification_score}; {require_verification_score} is required",
	}, {
		ID: "unknown_kind", Then: store.Held, When: `not kind_permitted`,
		Says: "A kind that the policy doesn't permit needs a person.", card: "the policy doesn't permit {kind}",
	}, {
		ID: "no_limits", Then: store.Held, When: `amount > 0 and not has_limits`,
		Says: "Money in a currency without limits needs a lead.", card: "the policy has no limits for {currency}",
	}, {
		ID: "agent_kinds", Then: store.Blocked, When: `not agent_may`,
		Says: "An agent with only_kinds may propose nothing else.", card: "{agent} may not propose {kind}",
	}, {
		ID: "agent_budget", Then: store.Blocked, temporary: true,
		When: `amount > 0 and agent_paid_today + amount > agent_daily_budget`,
		Says: "An agent with a daily budget of its own stays within it.",
		card: "{agent_paid_today} paid for {agent} today plus {amount} is over its budget of {agent_daily_budget}",
	}, {
		ID: RuleStands, Then: store.Blocked, When: `standing_decision != ""`,
		Says: "A rejection or an edit stands until a reviewer reopens it.",
		card: "the decision on {standing_decision} stands",
	}, {
		ID: "not_their_invoice", Then: store.Blocked,
		When: `on_invoice and not invoice_known and (customer_known and not invoice_awaited or invoice_foreign and approving)`,
		Says: "Money goes back only on the customer's own invoice.", card: "this customer has no invoice {invoice}",
	}, {
		ID: "invoice_unchecked", Then: store.Held, When: `on_invoice and not invoice_known and (not customer_known or invoice_awaited)`,
		Says: "Money back on an invoice that isn't in the store needs a person.",
		card: "invoice {invoice} can't be checked against the store",
	}, {
		ID: RuleLinesTaken, Then: store.Blocked, When: `lines_taken`,
		Says: "A line is refunded once.", card: "a line is already refunded or replaced, or in another hold",
	}, {
		ID: RuleOverBalance, Then: store.Blocked,
		When: `invoice_known and (amount > left_at_most or amount == 0 and not changes_order)`,
		Says: "An invoice never gives back more than was paid for it.", card: "{amount} asked for, with {left} left",
	}, {
		ID: "no_fee", Then: store.Held, When: `no_fee`,
		Says: "A waiver on an invoice with no fee is really a refund, and needs a person.",
		card: "invoice {invoice} has no fee, so this is really a refund",
	}, {
		ID: "unknown_plan", Then: store.Held, When: `plan_unknown`,
		Says: "A plan that the shop doesn't list needs a person.", card: "the shop lists no plan {plan}",
	}, {
		ID: RuleSamePlan, Then: store.Blocked, When: `plan_unchanged`,
		Says: "A plan change changes the plan.", card: "the customer is already on {plan}",
	},
}
