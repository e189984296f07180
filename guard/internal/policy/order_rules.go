package policy

import (
	"slices"
	"strings"

	"countersign/store"
)

// Rules about the state of an order. The colon keeps their ids apart from any that a policy file can have.
const (
	RuleShipped   store.RuleID = "order:shipped"
	RuleCancelled store.RuleID = "order:cancelled"
	RuleDoubt     store.RuleID = "order:doubt"

	ruleUnverified store.RuleID = "order:unverified"
)

const beforeShipping = `changes_order and kind != "replacement" and invoice_known`

var orderRules = []Rule{
	{
		ID: RuleDoubt, Then: store.Held, When: `left_doubt != ""`,
		Says: "Where the shop's files allow two readings, only a lead may pay beyond the lower.",
		card: "{left} or {left_at_most} is left: {left_doubt}",
	}, {
		ID: ruleUnverified, Then: store.Held, When: `unverified != ""`,
		Says: "An order whose figures can't be relied on needs a closer look.", card: "its figures may be wrong: {unverified}",
	}, {
		ID: "order:price", Then: store.Blocked, When: `amount > lines_worth and amount <= left_at_most`,
		Says: "A line gives back no more than it costs.", card: "{amount} asked for, and its lines now cost {lines_worth}",
	}, {
		ID: RuleShipped, Then: store.Blocked, When: beforeShipping + ` and fulfilment != "unfulfilled"`,
		Says: "An order is cancelled or sent elsewhere only before it ships.", card: "the order has shipped",
	}, {
		ID: RuleCancelled, Then: store.Blocked, When: `changes_order and cancelled`,
		Says: "An order that is cancelled isn't changed.", card: "the order is already cancelled",
	}, {
		ID: "restore:key", Then: store.Blocked, When: `key_lost`,
		Says: "A key that was paid in records that a restore gave up doesn't pay again.",
		card: "its key was applied in records that a restore gave up",
	}, {
		ID: "caller:supervised", Then: store.Held, When: `supervised and kind != "refund" and not changes_order`,
		Says: "What staff raise, and what comes from a client whose replies can't be checked, needs a person.",
		card: "all that comes this way needs a person",
	},
}

// kindRules hold the kinds that change an order. Each has its kind's id, as the rule for refunds does.
func (p *Policy) kindRules() (rules []Rule) {
	for _, kind := range []store.Kind{store.AddressChange, store.Replacement} {
		if !slices.Contains(p.requireHumanFor, string(kind)) {
			rules = append(rules, Rule{
				ID: store.RuleID(kind), Then: store.Held, When: `changes_order and kind == "` + string(kind) + `"`, shared: true,
				Says: "Every " + strings.ReplaceAll(string(kind), "_", " ") + " needs a person.",
			})
		}
	}
	return rules
}

// Passing says whether a finding is about a state of affairs, and so leaves the card when that ends.
func Passing(f store.Finding) bool {
	passing := []store.RuleID{RuleDoubt, ruleUnverified, RuleShipped, "invoice_unchecked", "no_limits"}
	return slices.Contains(passing, f.Rule) || strings.HasSuffix(f.Doubt, unknown.doubt) || strings.HasSuffix(f.Text, noLimits)
}
