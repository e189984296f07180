package store

import (
	"cmp"
	"maps"
	"strings"
	"time"
)

type (
	// ActionID is such as H-12, whatever the action's status.
	ActionID string
	// RuleID is a rule's id in the policy.
	RuleID string
	// Name is a reviewer's or an agent's name.
	Name string
	// KeyHash is the SHA-256 of a proposer's name and idempotency key, so that the key's text is never stored.
	KeyHash string
	// Reason is the code that a reviewer gives for a decision.
	Reason string
)

// Folded is the name as it is compared: letter case makes no difference.
func (n Name) Folded() Name { return Name(strings.ToLower(strings.TrimSpace(string(n)))) }

// Kind is what an action does. Outside agents may name kinds of their own.
type Kind string

// The kinds that the gate knows how to apply.
const (
	Refund     Kind = "refund"
	Credit     Kind = "credit"
	PlanChange Kind = "plan_change"
	FeeWaiver  Kind = "fee_waiver"
)

// The kinds that change an order. Scripts may use the same names for kinds of their own, so test for one with [Terms.Is].
const (
	Cancellation  Kind = "cancellation"
	AddressChange Kind = "address_change"
	Replacement   Kind = "replacement"
)

// ChangesOrder says whether it is the name of one of the kinds that change an order.
func (k Kind) ChangesOrder() bool { return k == Cancellation || k == AddressChange || k == Replacement }

// Known says whether it is one of the four kinds whose names always have the gate's meaning.
func (k Kind) Known() bool { return k == Credit || k == PlanChange || k.OnInvoice() }

// OnInvoice says whether the kind gives back part of an invoice.
func (k Kind) OnInvoice() bool { return k == Refund || k == FeeWaiver }

// Status is where an action stands.
type Status string

// The statuses. A voided action counts as rejected.
const (
	Applied  Status = "applied"
	Held     Status = "held"
	Blocked  Status = "blocked"
	Rejected Status = "rejected"
	Expired  Status = "expired"
)

// Terms say exactly what an action would do.
type Terms struct {
	Kind     Kind      `json:"kind"`
	Invoice  InvoiceID `json:"invoice,omitempty"`
	Lines    []LineID  `json:"lines,omitempty"` // none if only an amount was asked for
	Amount   Cents     `json:"amount_cents"`
	Currency Currency  `json:"currency"`
	Plan     PlanID    `json:"plan,omitempty"`
	// Units says how many units it takes of each line that has more than one. A line that isn't in it is taken whole.
	Units map[LineID]int `json:"units,omitempty"`
	// OnOrder says that a kind that changes an order has the gate's meaning.
	OnOrder bool `json:"on_order,omitempty"`
}

// Is says whether the terms are of one of the gate's kinds, and not of a script's own kind of that name.
func (t Terms) Is(kind Kind) bool { return t.Kind == kind && (t.OnOrder || !kind.ChangesOrder()) }

// Refunds says whether it sends a payment back: a refund or a cancellation.
func (t Terms) Refunds() bool { return t.Kind == Refund || t.Is(Cancellation) }

// Draws says whether an invoice's rules apply to it: it gives back or changes part of one, or names one and carries money.
func (t Terms) Draws() bool {
	return t.Kind.OnInvoice() || t.OnOrder || t.Invoice != "" && t.Amount > 0
}

// UnitsOf is how many units it takes of one of its lines.
func (t Terms) UnitsOf(line Line) int { return cmp.Or(t.Units[line.ID], line.Units()) }

// Money is the amount with its currency.
func (t Terms) Money() Money { return Money{t.Amount, t.Currency} }

// Origin says where an action came from.
type Origin struct {
	Agent   Name     `json:"agent"`
	Key     KeyHash  `json:"key,omitempty"`
	Thread  ThreadID `json:"thread,omitempty"`
	Reopens ActionID `json:"reopens,omitempty"` // the edited or voided action whose unpaid part this is
	// RaisedBy is the reviewer who proposed it in their own name.
	RaisedBy Name `json:"raised_by,omitempty"`
	// TypedBy is the reviewer who typed as the customer. If Remote, they did so over SSH, and can't approve it.
	TypedBy Name `json:"typed_by,omitempty"`
	Remote  bool `json:"remote,omitempty"`
	// Token says that its agent hears of the decision by itself, and may then carry it out.
	Token bool `json:"token,omitempty"`
}

// Action is a change to an account that someone proposed, with what has become of it.
type Action struct {
	ID       ActionID   `json:"id"`
	Version  int        `json:"version"` // grows with every change, so that a decision can name what it saw
	Customer CustomerID `json:"customer"`
	Terms
	Origin
	Asked    Terms     `json:"asked"` // the terms before any edit
	Status   Status    `json:"status"`
	Findings []Finding `json:"findings,omitempty"`
	Evidence Seal      `json:"evidence"`
	Override GrantID   `json:"override,omitempty"`
	Parked   bool      `json:"parked,omitempty"`
	// Suspended is set on a blocked action that a restore took out of the queue, until it is reopened.
	Suspended bool `json:"suspended,omitempty"`

	ProposedIn int64     `json:"proposed_in"` // the trail record
	ProposedAt time.Time `json:"proposed_at"`
	DueAt      time.Time `json:"due_at,omitzero"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`

	ClaimedBy    Name      `json:"claimed_by,omitempty"`
	ClaimedUntil time.Time `json:"claimed_until,omitzero"`
	// PausedAt is set while a question to the customer is open. Paused is the time spent so on earlier questions.
	PausedAt time.Time     `json:"paused_at,omitzero"`
	Paused   time.Duration `json:"paused_ns,omitempty"`

	// AwaitingReturn is set on a hold that has been approved, to be paid when the goods come back. Its clock is stopped.
	AwaitingReturn bool `json:"awaiting_return,omitempty"`
	// OnReturn says that one of its votes was to wait for the goods.
	OnReturn bool `json:"on_return,omitempty"`

	Votes       []Name    `json:"votes,omitempty"`
	EscalatedBy []Name    `json:"escalated_by,omitempty"`
	DecidedBy   Name      `json:"decided_by,omitempty"` // empty if the gate decided alone
	DecidedAt   time.Time `json:"decided_at,omitzero"`
	Reason      Reason    `json:"reason,omitempty"`
	Note        Seal      `json:"note,omitempty"`
	ReopenedAs  ActionID  `json:"reopened_as,omitempty"`

	AppliedIn int64  `json:"applied_in,omitempty"` // the trail record
	Payout    Payout `json:"payout,omitzero"`
}

// Edited says whether a reviewer lowered it.
func (a Action) Edited() bool {
	return a.Amount != a.Asked.Amount || len(a.Lines) != len(a.Asked.Lines) || !maps.Equal(a.Units, a.Asked.Units)
}

// Stands says whether it carries a person's refusal, in whole or part, or a suspension, that nobody has reopened.
func (a Action) Stands() bool {
	return a.ReopenedAs == "" && (a.Suspended || a.Status == Rejected || a.Status == Applied && a.Edited())
}

// Settled says whether it has really been carried out.
func (a Action) Settled() bool {
	return a.Status == Applied && (a.Payout.State == "" || a.Payout.State == PayoutSettled)
}

// Finding is a rule that fired, with the figures that made it.
type Finding struct {
	Rule    RuleID   `json:"rule"`
	Effect  Status   `json:"effect"` // Held or Blocked
	Text    string   `json:"text"`
	Figures []Figure `json:"figures,omitempty"`
	// Doubt says why the rule could not be decided, if that is why it fired.
	Doubt string `json:"doubt,omitempty"`
	// Softened says what turned the rule's block into a hold.
	Softened string `json:"softened,omitempty"`
	// Temporary marks a block that time or a lead will lift.
	Temporary bool `json:"temporary,omitempty"`
}

// Figure is a fact's value as a rule read it.
type Figure struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// PayoutState is how far the shop's own billing system has got. It is empty where our ledger is the books.
type PayoutState string

// The states of a payout. It is unknown from the start of an attempt until a result is recorded.
const (
	PayoutOwed    PayoutState = "owed"
	PayoutUnknown PayoutState = "unknown"
	PayoutFailed  PayoutState = "failed"
	PayoutSettled PayoutState = "settled"
	PayoutVoided  PayoutState = "voided"
)

// Payout follows an applied action into the shop's billing system.
type Payout struct {
	State    PayoutState `json:"state"`
	Attempts int         `json:"attempts,omitempty"`
	// Uncertain stays set once an attempt has ended with no known outcome, since a later failure doesn't undo it.
	Uncertain bool `json:"uncertain,omitempty"`
	Result    Seal `json:"result,omitempty"` // the reference, or the last failure, or why it was stopped
	// Stopped says that it waits for a person, for the reason in Result.
	Stopped bool `json:"stopped,omitempty"`
	// Pending says that the billing system has taken it, and has yet to say that the money moved.
	Pending bool `json:"pending,omitempty"`
	// Reversed says that it failed after it was settled, so the customer has been told that it was paid.
	Reversed bool `json:"reversed,omitempty"`
	// Causes lists, with commas, why it is stopped. Cleared lists those that a lead has let it go on in spite of.
	Causes  string `json:"causes,omitempty"`
	Cleared string `json:"cleared,omitempty"`
	// Sent is when the first attempt began that may have moved money, or else when it was settled by hand.
	Sent      Moment    `json:"sent,omitzero"`
	SettledAt time.Time `json:"settled_at,omitzero"`
	// ByHand says that it was settled with no attempt of ours, so the money may have left at any time since approval.
	ByHand bool `json:"by_hand,omitempty"`
	// BareKey says that it was attempted in format 1, under the action's id, which must then stay its key.
	BareKey bool `json:"bare_key,omitempty"`
}

// MayHaveLeft says whether an attempt has no known outcome.
func (p Payout) MayHaveLeft() bool {
	return p.State == PayoutUnknown || p.Uncertain && p.State != PayoutSettled
}
