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
