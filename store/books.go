package store

import "time"

type (
	// DisputeID is such as D-3.
	DisputeID string
	// GrantID is a ticket such as EXC-1001, or for a token O-2, which is not the token.
	GrantID string
	// HandoffID is such as T-5.
	HandoffID string
)

// SetupKey is the key of the one row in Settings.
const SetupKey = "setup"

// Setup is what holds for the whole store.
type Setup struct {
	Demo       bool       `json:"demo"`
	Policy     PolicyHash `json:"policy"`
	PolicyText Seal       `json:"policy_text"`
	PolicyBy   Name       `json:"policy_by"`
	PolicyAt   time.Time  `json:"policy_at"`
	// DataAsOf is when the latest imported file of orders was saved.
	DataAsOf time.Time `json:"data_as_of,omitzero"`
	// LossIn is the latest record that restored a backup and gave up what came after it.
	LossIn int64 `json:"loss_in,omitempty"`
	// BlindAt is when a restore gave up records that it couldn't read. Only a later export shows what they paid.
	BlindAt time.Time `json:"blind_at,omitzero"`
	// Format is that of the books. It is 0 for format 1.
	Format int `json:"format,omitempty"`
	// WholeUnits are the currencies that it counts in whole units although they have decimals.
	WholeUnits Packed[[]Currency] `json:"whole_units,omitzero"`
	// Parcels says that an import has had orders that are shipped.
	Parcels bool `json:"parcels,omitempty"`
	// Pages are the owner's documents other than the policy.
	Pages Packed[map[PageName]Page] `json:"pages,omitzero"`
}

// PageName names one of the owner's documents, such as the help page.
type PageName string

// Page is one of the owner's documents. Its seal changes whenever it is applied, and is empty if it never was.
type Page struct {
	Seal Seal      `json:"text"`
	By   Name      `json:"by"`
	At   time.Time `json:"at"`
	Text string    `json:"-"`
}

// Counter is a family of running totals, kept so that nothing has to scan history.
type Counter string

// The families, with what each is keyed by.
const (
	CountIssued    Counter = "issued"    // the sort of id
	CountOpen      Counter = "open"      // the sort of row
	CountHeldCents Counter = "held"      // currency
	CountPaidCents Counter = "paid"      // day, currency and agent
	CountFired     Counter = "fired"     // rule
	CountOverruled Counter = "overruled" // rule
)

// IssuedBatches is the key of the last committed import batch.
const IssuedBatches = "batches"

// LedgerEntry is money moved.
type LedgerEntry struct {
	Action   ActionID   `json:"action"`
	Customer CustomerID `json:"customer"`
	Invoice  InvoiceID  `json:"invoice"`
	Kind     Kind       `json:"kind"`
	Amount   Cents      `json:"amount_cents"`
	Currency Currency   `json:"currency"`
	At       time.Time  `json:"at"`
	Settled  bool       `json:"settled"`
}

// KeyUse is the first result under an idempotency key, and the proposal that had it.
type KeyUse struct {
	Action   ActionID `json:"action"`
	Evidence Seal     `json:"evidence"`
}

// Account is what the gate has done to a customer, with the recent history that rules read.
type Account struct {
	Plan        PlanID             `json:"plan,omitempty"` // empty until the gate changes it
	Credit      map[Currency]Cents `json:"credit,omitempty"`
	Disputes    []Dispute          `json:"disputes,omitempty"` // open ones
	Refunds     []Mark             `json:"refunds,omitempty"`
	AutoCredits []Mark             `json:"auto_credits,omitempty"` // applied with no person
	Refusals    []Mark             `json:"refusals,omitempty"`     // rejections and edits, but for those on an invoice
}

// Mark is an action in an account's recent history.
type Mark struct {
	Action ActionID  `json:"action"`
	At     time.Time `json:"at"`
	Money
	Plan PlanID `json:"plan,omitempty"`
	Kind Kind   `json:"kind,omitempty"` // only for a kind that the gate doesn't know
}

// Claim is one action's hold on an invoice.
type Claim struct {
	Action ActionID `json:"action"`
	Status Status   `json:"status"`
	Amount Cents    `json:"amount_cents"`
	Lines  []LineID `json:"lines,omitempty"`
	Asked  []LineID `json:"asked,omitempty"`
	Stands bool     `json:"stands,omitempty"`

	// A claim in Balances has none of the rest.
	Customer   CustomerID     `json:"customer,omitempty"`
	Invoice    InvoiceID      `json:"invoice,omitempty"`
	Kind       Kind           `json:"kind,omitempty"`
	OnOrder    bool           `json:"on_order,omitempty"`
	Currency   Currency       `json:"currency,omitempty"`
	Units      map[LineID]int `json:"units,omitempty"`
	AskedUnits map[LineID]int `json:"asked_units,omitempty"`
	// Applied is when it was, and Payout is what has happened since.
	Applied Moment `json:"applied,omitzero"`
	Payout  Payout `json:"payout,omitzero"`
	// Lost marks a payment in records that a restore gave up.
	Lost bool `json:"lost,omitempty"`
}

// Dispute is a charge that a customer has contested with their bank.
type Dispute struct {
	ID       DisputeID  `json:"id"`
	Customer CustomerID `json:"customer"`
	Invoice  InvoiceID  `json:"invoice,omitempty"`
	OpenedAt time.Time  `json:"opened_at"`
	ClosedAt time.Time  `json:"closed_at,omitzero"`
	// Lost says that the bank took the Amount back, or with none the whole payment.
	Lost     bool     `json:"lost,omitempty"`
	Amount   Cents    `json:"amount_cents,omitempty"`
	Currency Currency `json:"currency,omitempty"`
}

// GrantKind is what a lead can grant for one customer.
type GrantKind string

// An override lifts one block once. An exception permits terms outside policy.
const (
	GrantOverride  GrantKind = "override"
	GrantException GrantKind = "exception"
)

// Grant is an override token or an exception ticket.
type Grant struct {
	ID        GrantID   `json:"id"`
	Kind      GrantKind `json:"kind"`
	TokenHash string    `json:"token_hash,omitempty"`
	UsedBy    ActionID  `json:"used_by,omitempty"`
}

// Urgency is how soon a handoff needs a person.
type Urgency string

// The urgencies.
const (
	UrgencyLow    Urgency = "low"
	UrgencyNormal Urgency = "normal"
	UrgencyHigh   Urgency = "high"
)

// Handoff is a conversation passed to a person.
type Handoff struct {
	ID         HandoffID  `json:"id"`
	Customer   CustomerID `json:"customer"`
	Thread     ThreadID   `json:"thread"`
	Urgency    Urgency    `json:"urgency"`
	At         time.Time  `json:"at"`
	Summary    Seal       `json:"summary,omitempty"`
	AnsweredBy Name       `json:"answered_by,omitempty"`
	ClosedAt   time.Time  `json:"closed_at,omitzero"`
}

// Role is what an actor may do.
type Role string

// People's roles, then those that only appear on the trail.
const (
	RoleTrainee  Role = "trainee"
	RoleReviewer Role = "reviewer"
	RoleLead     Role = "lead"
	RoleAuditor  Role = "auditor"
	RoleAgent    Role = "agent"
	RoleCustomer Role = "customer"
	RoleSystem   Role = "system"
)

// Reviewer is a person known to the store.
type Reviewer struct {
	Name      Name   `json:"name"`
	Role      Role   `json:"role"`
	PublicKey string `json:"public_key,omitempty"` // SSH, without its comment
}

// Context is runtime state that rules read, such as the shift.
type Context map[string]string
