package store

import "time"

// Facts are what the gate knew when it ruled, apart from the action's terms and free text. None depends on the
// policy, so a draft policy can be replayed on them. A nil pointer is an absent fact, which is not zero.
type Facts struct {
	Time        time.Time `json:"time"`
	Agent       Name      `json:"agent"`
	Asset       string    `json:"asset"`
	Environment string    `json:"environment"`
	Tags        []string  `json:"tags,omitempty"`
	BlastRadius int       `json:"blast_radius"`
	// Approving is set when a person is about to approve, and not when the action is first proposed.
	Approving bool `json:"approving,omitempty"`

	CustomerKnown      bool `json:"customer_known"`
	DaysSinceFirstSeen *int `json:"days_since_first_seen,omitempty"`
	OpenDisputes       int  `json:"open_disputes"`
	Refunds30Days      int  `json:"refunds_30_days"`

	InvoiceKnown    bool   `json:"invoice_known"`
	InvoiceForeign  bool   `json:"invoice_foreign,omitempty"`
	InvoiceAgeDays  *int   `json:"invoice_age_days,omitempty"`
	InvoiceDisputed bool   `json:"invoice_disputed,omitempty"`
	Left            *Cents `json:"left_cents,omitempty"`
	LinesTaken      bool   `json:"lines_taken,omitempty"`
	NoFee           bool   `json:"no_fee,omitempty"`
	// LeftAtMost is set, with Doubt, where the files allow a second reading that leaves more.
	LeftAtMost *Cents `json:"left_at_most_cents,omitempty"`
	Doubt      string `json:"doubt,omitempty"`
	// Unverified says why the order's figures can't be relied on at all.
	Unverified string `json:"unverified,omitempty"`
	// LinesWorth is the most that the lines named now cost.
	LinesWorth *Cents `json:"lines_worth_cents,omitempty"`
	// InvoiceAwaited says that the invoice isn't in the store, and may be in the shop's next export.
	InvoiceAwaited     bool       `json:"invoice_awaited,omitempty"`
	Units              int        `json:"units,omitempty"`
	Fulfilment         Fulfilment `json:"fulfilment,omitempty"`
	DaysSinceFulfilled *int       `json:"days_since_fulfilled,omitempty"`
	Cancelled          bool       `json:"cancelled,omitempty"`
	Risk               Risk       `json:"risk,omitempty"`
	// KeyLost says that its key was applied in records that a restore gave up.
	KeyLost bool `json:"key_lost,omitempty"`
	// Supervised says that it comes from a caller all of whose proposals wait for a person.
	Supervised bool `json:"supervised,omitempty"`
	// Standing is an earlier rejection or edit that covers this request.
	Standing ActionID `json:"standing,omitempty"`

	PlanUnknown   bool `json:"plan_unknown,omitempty"`
	PlanUpgrade   bool `json:"plan_upgrade,omitempty"`
	PlanUnchanged bool `json:"plan_unchanged,omitempty"`

	AutoCredits30Days Cents   `json:"auto_credits_30_days_cents"`
	PaidToday         Cents   `json:"paid_today_cents"`
	AgentPaidToday    Cents   `json:"agent_paid_today_cents"`
	Context           Context `json:"context,omitempty"`
	AgentContext      Context `json:"agent_context,omitempty"`

	NonStandardTerms  bool    `json:"non_standard_terms,omitempty"`
	Exception         GrantID `json:"exception,omitempty"` // only if it is valid for this customer
	Override          GrantID `json:"override,omitempty"`  // likewise, and unused
	References        int     `json:"references,omitempty"`
	UnknownReferences int     `json:"unknown_references,omitempty"`

	// What the proposer stated, which can only tighten a verdict.
	Ceiling           *Cents   `json:"ceiling_cents,omitempty"`
	Confidence        *float64 `json:"confidence,omitempty"`
	VerificationScore *float64 `json:"verification_score,omitempty"`
}
