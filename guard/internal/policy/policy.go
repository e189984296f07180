// Package policy reads a policy file and evaluates its rules. It touches no store and no model: all that it knows
// comes in as facts, so history can be replayed under any policy.
package policy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"countersign/store"
)

// Policy is a checked policy file. It never changes once parsed.
type Policy struct {
	Text string
	Hash store.PolicyHash

	External    bool
	Currency    store.Currency
	DueAfter    time.Duration
	ExpireAfter time.Duration
	// RefundWindowDays is also what the agent tells customers.
	RefundWindowDays int
	Limits           map[store.Currency]Limits
	// Rules has the gate's fixed rules, then the file's.
	Rules []Rule

	maxBlastRadius    int
	verificationScore float64
	minConfidence     float64
	requireHumanFor   []string
	alwaysBlock       []string
	permitKinds       []string
	kinds             []string
	ownKinds          []string
	tags              []string
	environments      []string
	context           map[string][]string
	agents            map[store.Name]agent
}

// Limits are the amounts that apply in one currency.
type Limits struct {
	Ceiling            store.Cents
	AutoCredit         store.Cents
	AutoCredit30Days   store.Cents
	DailyBudget        store.Cents
	Trainee            store.Cents
	Reviewer           store.Cents
	SecondApproverOver store.Cents
}

type agent struct {
	onlyKinds   []string // nil allows all
	permitKinds []string
	dailyBudget *store.Cents
}

// Rule holds or blocks an action. No rule can allow one, so adding a rule never loosens a policy.
type Rule struct {
	ID   store.RuleID
	Says string
	When string
	Ask  string
	Then store.Status
	// Fixed rules come with the gate. A policy's settings tune them, and no policy can remove them.
	Fixed bool

	ifNo         store.Status // empty if a "no" means that the rule doesn't fire
	ifUnanswered store.Status
	override     bool
	temporary    bool
	// shared marks a fixed rule whose id a policy file may have too, since files had it first.
	shared    bool
	card      string
	condition evaluator
	reads     []string
}

// Assets are what each known kind touches. Any other kind touches the asset "other".
var assets = map[store.Kind]string{
	store.Refund: "invoice", store.FeeWaiver: "invoice", store.Credit: "credit_balance", store.PlanChange: "plan",
}

const (
	otherAsset = "other"
	highValue  = "high_value"
	// DefaultEnvironment is that of a proposal that names none.
	DefaultEnvironment = "production"
)

// KindName is the one spelling of a kind, in a policy and in a proposal: Send-Receipt is send_receipt.
func KindName(written string) string { return kindSeparators.Replace(strings.ToLower(written)) }

var kindSeparators = strings.NewReplacer(" ", "_", "-", "_")

// Asset is what an action touches.
func Asset(t store.Terms) string {
	if t.OnOrder {
		return assets[store.Refund]
	}
	return cmp.Or(assets[t.Kind], otherAsset)
}

// Declares says whether the file has a kind as one of its own, which keeps that meaning even if the gate has the name too.
func (p *Policy) Declares(kind store.Kind) bool { return slices.Contains(p.ownKinds, string(kind)) }

// LimitsFor gives the limits for a currency in either of its scales. They are zero if it has none.
func (p *Policy) LimitsFor(currency store.Currency) (Limits, bool) {
	limits, ok := p.Limits[currency.ISO()]
	for _, amount := range []*store.Cents{
		&limits.Ceiling, &limits.AutoCredit, &limits.AutoCredit30Days, &limits.DailyBudget,
		&limits.Trainee, &limits.Reviewer, &limits.SecondApproverOver,
	} {
		*amount = currency.Convert(*amount, currency.ISO())
	}
	return limits, ok
}

// SecondApproverOver is the most that one person may approve. A currency without limits gets the figure of the policy's
// own, as if their units were worth the same.
func (p *Policy) SecondApproverOver(currency store.Currency) store.Cents {
	if limits, ok := p.LimitsFor(currency); ok {
		return limits.SecondApproverOver
	}
	const usual = 1000 // the default policy's
	if own, ok := p.Limits[p.Currency]; ok {
		return currency.Convert(own.SecondApproverOver, p.Currency)
	}
	return usual * currency.Unit()
}

func (p *Policy) knownAssets() []string {
	return []string{"invoice", "credit_balance", "plan", otherAsset}
}

func (p *Policy) knownKinds() []string        { return p.kinds }
func (p *Policy) knownEnvironments() []string { return p.environments }
func (p *Policy) knownTags() []string         { return append([]string{highValue}, p.tags...) }

func (p *Policy) knownLabels() []string {
	return slices.Concat(p.kinds, p.knownTags(), p.knownAssets(), p.environments)
}
