package policy

import (
	"slices"
	"strings"

	"countersign/store"
)

// Input is everything that a rule can read about one action.
type Input struct {
	Customer store.CustomerID
	Action   store.ActionID
	Terms    store.Terms
	Facts    store.Facts
	Evidence store.Evidence
}

// scope is an input under a policy, with the figures that the current rule has read.
type scope struct {
	*Input
	policy  *Policy
	figures []store.Figure
	// unlimited says that it has read a limit that the currency doesn't have.
	unlimited bool
}

// Field is a name that a condition can read.
type Field struct {
	Name  string
	Means string

	sort sort
	get  func(*scope) value
	// what and values are set for a field with a closed set of values.
	what   string
	values func(*Policy) []string
	// private fields are personal text, which must stay off the trail.
	private bool
	// phrases marks a list whose entries are searched by contains, and not only compared whole.
	phrases bool
}

// Sort is the field's type, in words.
func (f Field) Sort() string { return string(f.sort) }

func field(name string, s sort, means string, get func(*scope) value) Field {
	return Field{Name: name, sort: s, Means: means, get: get}
}

func (f Field) among(what string, values func(*Policy) []string) Field {
	f.what, f.values = what, values
	return f
}

func (f Field) personal() Field {
	f.private = true
	return f
}

func (f Field) searchable() Field {
	f.phrases = true
	return f
}

// Fields is the vocabulary of conditions, apart from context.KEY and evidence.KEY.
var Fields = slices.Concat(actionFields, customerFields, orderFields, limitFields, sessionFields)

var actionFields = []Field{
	field("id", text, "the action's id", func(s *scope) value { return words(string(s.Action)) }),
	field("kind", text, "refund, credit, plan_change, fee_waiver, cancellation (which is a refund too), address_change, "+
		"replacement, or a kind of your own", func(s *scope) value { return value{text: string(s.Terms.Kind), list: s.kinds()} }).
		among("kind", (*Policy).knownKinds),
	field("amount", number, "the amount, as you would write it: 49.99",
		func(s *scope) value { return s.money(s.Terms.Amount) }),
	field("currency", text, "its three-letter code", func(s *scope) value { return words(s.Terms.Currency.Code()) }),
	field("moves_money", truth, "it has an amount, or is one of the four known kinds",
		func(s *scope) value { return isTrue(s.Terms.Amount > 0 || s.Terms.Kind.Known()) }),
	field("asset", text, "what it touches: invoice, credit_balance, plan or other",
		func(s *scope) value { return words(s.Facts.Asset) }).among("asset", (*Policy).knownAssets),
	field("environment", text, "production, unless the proposal names another",
		func(s *scope) value { return words(s.Facts.Environment) }).among("environment", (*Policy).knownEnvironments),
	field("tags", list, "the proposal's tags, and high_value where the gate finds it",
		func(s *scope) value { return names(s.tags()) }).among("tag", (*Policy).knownTags),
	field("labels", list, "kind, asset, environment and tags together", func(s *scope) value {
		return names(slices.Concat(s.kinds(), []string{s.Facts.Asset, s.Facts.Environment}, s.tags()))
	}).among("label", (*Policy).knownLabels),
	field("blast_radius", number, "how many entitlements it touches",
		func(s *scope) value { return count(s.Facts.BlastRadius) }),
	field("agent", text, "who proposed it", func(s *scope) value { return words(string(s.Facts.Agent)) }),
	field("kind_permitted", truth, "it is a known kind, or one in permit_kinds", func(s *scope) value {
		permitted := slices.Concat(s.policy.permitKinds, s.agent().permitKinds)
		return isTrue(s.Terms.Kind.Known() || s.Terms.OnOrder || slices.Contains(permitted, string(s.Terms.Kind)))
	}),
	field("agent_may", truth, "the agent's only_kinds, if it has any, include this kind", func(s *scope) value {
		only := s.agent().onlyKinds
		return isTrue(only == nil || slices.Contains(only, string(s.Terms.Kind)))
	}),
	field("approving", truth, "a person is approving it now", func(s *scope) value { return isTrue(s.Facts.Approving) }),
	field("hour", number, "the hour of this ruling in UTC, 0 to 23",
		func(s *scope) value { return count(s.Facts.Time.Hour()) }),
	field("weekday", text, "the day of this ruling in UTC: monday to sunday",
		func(s *scope) value { return words(strings.ToLower(s.Facts.Time.Weekday().String())) }).
		among("weekday", func(*Policy) []string {
			return strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
		}),
	field("plan", text, "the plan asked for", func(s *scope) value { return words(string(s.Terms.Plan)) }),
	field("plan_upgrade", truth, "it costs more than the current plan, or may",
		func(s *scope) value { return isTrue(s.Facts.PlanUpgrade) }),
	field("plan_unknown", truth, "the shop lists plans, and this isn't one",
		func(s *scope) value { return isTrue(s.Facts.PlanUnknown) }),
	field("plan_unchanged", truth, "the customer is on that plan already",
		func(s *scope) value { return isTrue(s.Facts.PlanUnchanged) }),
}

var customerFields = []Field{
	field("customer", text, "the customer's id", func(s *scope) value { return words(string(s.Customer)) }),
	field("customer_name", text, "their name in the store, or else in the proposal", func(s *scope) value {
		if s.Evidence.CustomerName == "" {
			return unknown
		}
		return words(s.Evidence.CustomerName)
	}).personal(),
	field("customer_known", truth, "they are in the store", func(s *scope) value { return isTrue(s.Facts.CustomerKnown) }),
	field("days_since_first_seen", number, "days since they became a customer",
		func(s *scope) value { return or(s.Facts.DaysSinceFirstSeen, count, unknown) }),
	field("open_disputes", number, "their open disputes", func(s *scope) value { return count(s.Facts.OpenDisputes) }),
	field("refunds_30_days", number, "refunds paid to them in the last 30 days",
		func(s *scope) value { return count(s.Facts.Refunds30Days) }),
	field("auto_credits_30_days", number, "what they were given without a person in the last 30 days",
		func(s *scope) value { return s.money(s.Facts.AutoCredits30Days) }),
	field("standing_decision", text, "the earlier rejection or edit that covers this request, or empty",
		func(s *scope) value { return words(string(s.Facts.Standing)) }),
	field("invoice", text, "the invoice's id, or empty", func(s *scope) value { return words(string(s.Terms.Invoice)) }),
	field("on_invoice", truth, "an invoice's rules apply: it gives back or changes part of one, or names one and has an amount",
		func(s *scope) value { return isTrue(s.Terms.Draws()) }),
	field("invoice_known", truth, "the invoice is this customer's",
		func(s *scope) value { return isTrue(s.Facts.InvoiceKnown) }),
	field("invoice_foreign", truth, "the invoice is another customer's",
		func(s *scope) value { return isTrue(s.Facts.InvoiceForeign) }),
	field("invoice_age_days", number, "the invoice's age when the action was proposed",
		func(s *scope) value { return or(s.Facts.InvoiceAgeDays, count, unknown) }),
	field("invoice_disputed", truth, "the invoice has an open dispute",
		func(s *scope) value { return isTrue(s.Facts.InvoiceDisputed) }),
	field("left", number, "what is left on the invoice after refunds and other holds",
		func(s *scope) value { return or(s.Facts.Left, s.money, unknown) }),
	field("lines_taken", truth, "one of the lines is already refunded or in another hold",
		func(s *scope) value { return isTrue(s.Facts.LinesTaken) }),
	field("no_fee", truth, "it is a waiver, and the invoice has no fee", func(s *scope) value { return isTrue(s.Facts.NoFee) }),
}

var limitFields = []Field{
	field("has_limits", truth, "the policy has limits for the currency", func(s *scope) value {
		_, ok := s.policy.LimitsFor(s.Terms.Currency)
		return isTrue(ok)
	}),
	field("ceiling", number, "the policy's ceiling, or the proposal's if that is lower", func(s *scope) value {
		return s.limit(func(l Limits) store.Cents {
			if stated := s.Facts.Ceiling; stated != nil {
				return min(l.Ceiling, *stated)
			}
			return l.Ceiling
		})
	}),
	field("auto_credit", number, "the limit of that name",
		func(s *scope) value { return s.limit(func(l Limits) store.Cents { return l.AutoCredit }) }),
	field("auto_credit_cap", number, "the limit auto_credit_30_days",
		func(s *scope) value { return s.limit(func(l Limits) store.Cents { return l.AutoCredit30Days }) }),
	field(budgetKey, number, "the context's daily budget, or else the policy's", func(s *scope) value {
		return or(s.policy.Budget(s.Facts.Context, s.Terms.Currency), s.money, unknown)
	}),
	field("paid_today", number, "all that was applied today in the currency",
		func(s *scope) value { return s.money(s.Facts.PaidToday) }),
	field("agent_daily_budget", number, "this agent's own daily budget, if it has one", func(s *scope) value {
		return or(s.policy.agentBudget(s.Facts.Agent, s.Facts.AgentContext, s.Terms.Currency), s.money, omitted)
	}),
	field("agent_paid_today", number, "this agent's part of paid_today",
		func(s *scope) value { return s.money(s.Facts.AgentPaidToday) }),
	field("max_blast_radius", number, "the setting", func(s *scope) value { return count(s.policy.maxBlastRadius) }),
	field("refund_window_days", number, "the setting", func(s *scope) value { return count(s.policy.RefundWindowDays) }),
	field("min_confidence", number, "the setting", func(s *scope) value { return decimal(s.policy.minConfidence) }),
	field("require_verification_score", number, "the setting",
		func(s *scope) value { return decimal(s.policy.verificationScore) }),
}

var sessionFields = []Field{
	field("confidence", number, "the agent's confidence from 0 to 1, if it gave one",
		func(s *scope) value { return or(s.Facts.Confidence, decimal, omitted) }),
	field("verification_score", number, "the proposal's score from 0 to 1, if it has one",
		func(s *scope) value { return or(s.Facts.VerificationScore, decimal, omitted) }),
	field("non_standard_terms", truth, "the agent promised terms outside policy, by its own report or in its words",
		func(s *scope) value { return isTrue(s.Facts.NonStandardTerms) }),
	field("has_exception", truth, "a valid exception ticket of this customer's applies",
		func(s *scope) value { return isTrue(s.Facts.Exception != "") }),
	field("has_override", truth, "an unused override token of this customer's applies",
		func(s *scope) value { return isTrue(s.Facts.Override != "") }),
	field("supervised", truth, "staff raised it, or it comes from a client whose replies the gate can't check",
		func(s *scope) value { return isTrue(s.Facts.Supervised) }),
	field("key_lost", truth, "its key was applied in records that a restore gave up",
		func(s *scope) value { return isTrue(s.Facts.KeyLost) }),
	field("references", number, "how many actions the proposal refers to",
		func(s *scope) value { return count(s.Facts.References) }),
	field("unknown_references", number, "how many of those are not this customer's actions",
		func(s *scope) value { return count(s.Facts.UnknownReferences) }),
	field("reads", list, "the tools that our agent read with before it proposed", func(s *scope) value {
		var tools []string
		for _, call := range s.Evidence.Reads {
			tools = append(tools, call.Name)
		}
		return names(tools)
	}).personal(),
	field("reason", text, "the proposal's reason", func(s *scope) value { return words(s.Evidence.Reason) }).personal(),
	field("reasoning", text, "the agent's reasoning", func(s *scope) value { return words(s.Evidence.Reasoning) }).personal(),
	field("ticket", text, "the proposal's support ticket", func(s *scope) value { return words(s.Evidence.Ticket) }).personal(),
	field("customer_said", text, "all that the customer said in the transcript",
		func(s *scope) value {
			return s.spoken(func(by store.Speaker) bool { return by == store.SpeakerCustomer })
		}).personal(),
	field("agent_said", text, "all that the agent said in it",
		func(s *scope) value { return s.spoken(ForTheShop) }).personal(),
}

func (s *scope) money(amount store.Cents) value { return money(amount, s.Terms.Currency) }
func (s *scope) agent() agent                   { return s.policy.agents[s.Facts.Agent] }

// kinds are the kinds that rules take an action for.
func (s *scope) kinds() []string {
	if s.Terms.Is(store.Cancellation) {
		return []string{string(store.Cancellation), string(store.Refund)}
	}
	return []string{string(s.Terms.Kind)}
}

// limit is zero in a currency that has none, so that no rule is weaker there.
func (s *scope) limit(pick func(Limits) store.Cents) value {
	limits, ok := s.policy.LimitsFor(s.Terms.Currency)
	s.unlimited = s.unlimited || !ok
	return s.money(pick(limits))
}

func (s *scope) tags() []string {
	limits, _ := s.policy.LimitsFor(s.Terms.Currency)
	large := !s.Terms.Refunds() && s.Terms.Amount > limits.AutoCredit
	if (large || s.Facts.PlanUpgrade) && !slices.Contains(s.Facts.Tags, highValue) {
		return append([]string{highValue}, s.Facts.Tags...)
	}
	return s.Facts.Tags
}

// ForTheShop says whether a transcript's role is the agent's. Any role that isn't known to be someone else's is.
func ForTheShop(role store.Speaker) bool {
	return !slices.Contains([]store.Speaker{
		store.SpeakerCustomer, store.SpeakerPerson, store.SpeakerNotice, "system", "developer", "tool", "function",
		"client", "buyer", "shopper", "visitor", "caller", "end_user", "end-user",
	}, role)
}

func (s *scope) spoken(by func(store.Speaker) bool) value {
	var lines []string
	for _, line := range s.Evidence.Transcript {
		if by(line.Role) {
			lines = append(lines, line.Text)
		}
	}
	return words(strings.Join(lines, "\n"))
}
