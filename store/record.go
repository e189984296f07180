package store

import "time"

// RecordVersion is the version of the trail records that this build writes.
const RecordVersion = 2

// Event is the type of a trail record.
type Event string

// The events in an action's life.
const (
	EventProposed      Event = "proposed"
	EventRepeated      Event = "repeated" // asked again, and answered with the same action
	EventRechecked     Event = "rechecked"
	EventVoted         Event = "voted"
	EventApproved      Event = "approved"
	EventRejected      Event = "rejected"
	EventEscalated     Event = "escalated"
	EventExpired       Event = "expired"
	EventReopened      Event = "reopened"
	EventDropped       Event = "dropped"   // parked, but no longer fit for the queue
	EventSuspended     Event = "suspended" // open in a backup, and perhaps decided in records that were lost
	EventNoted         Event = "noted"
	EventClaimed       Event = "claimed"
	EventReleased      Event = "released"
	EventAsked         Event = "asked" // a reviewer's question to the customer, which pauses the clock
	EventAnswered      Event = "answered"
	EventPayoutStarted Event = "payout_started"
	EventPayoutFailed  Event = "payout_failed"
	EventPayoutUnknown Event = "payout_unknown"
	EventSettled       Event = "settled"
	EventVoided        Event = "voided"
	// EventAwaiting is an approval that is carried out when the goods come back, which EventApproved then records.
	EventAwaiting      Event = "awaiting_return"
	EventPayoutStopped Event = "payout_stopped"
	EventPayoutPending Event = "payout_pending"
	EventPayoutRetried Event = "payout_retried" // a lead let a stopped payout go on
)

// The other events.
const (
	EventCreated         Event = "store_created"
	EventImported        Event = "imported"
	EventPolicyApplied   Event = "policy_applied"
	EventContextChanged  Event = "context_changed"
	EventReviewerSet     Event = "reviewer_set"
	EventReviewerRemoved Event = "reviewer_removed"
	EventDisputeOpened   Event = "dispute_opened"
	EventDisputeClosed   Event = "dispute_closed"
	EventGranted         Event = "granted"
	EventPersonaPicked   Event = "persona_picked"
	EventHandedOff       Event = "handed_off"
	EventHandoffAnswered Event = "handoff_answered"
	EventHandoffClosed   Event = "handoff_closed"
	EventTurnAborted     Event = "turn_aborted"
	EventReplyWithheld   Event = "reply_withheld"
	EventRestored        Event = "restored"
	EventErased          Event = "erased"
	EventTokenIssued     Event = "token_issued"
	EventTokenRevoked    Event = "token_revoked"
	EventPageApplied     Event = "page_applied"
	EventConfirmed       Event = "order_confirmed" // a lead said which of two figures is left on an order
	EventUpgraded        Event = "store_upgraded"
	EventConverted       Event = "currency_converted"
)

// Record is one entry of the trail. It holds ids, amounts and facts; free text is in the side record that Text seals.
// Which of the optional parts it has depends on its Type.
type Record struct {
	Version  int        `json:"v"`
	N        int64      `json:"n"`
	Type     Event      `json:"type"`
	At       time.Time  `json:"at"`
	Actor    Name       `json:"actor"`
	Role     Role       `json:"role"`
	Customer CustomerID `json:"customer,omitempty"`
	Action   ActionID   `json:"action,omitempty"`
	Thread   ThreadID   `json:"thread,omitempty"`
	Text     Seal       `json:"text,omitempty"`

	Terms  *Terms   `json:"terms,omitempty"`
	Origin *Origin  `json:"origin,omitempty"`
	Ruling *Ruling  `json:"ruling,omitempty"`
	Reason Reason   `json:"reason,omitempty"`
	Causes []string `json:"causes,omitempty"`
	// Until is when a claim lapses, or when a hold expires if a question goes unanswered.
	Until time.Time `json:"until,omitzero"`
	// OnReturn marks a vote to pay only when the goods come back.
	OnReturn bool `json:"on_return,omitempty"`

	Creation *Creation      `json:"creation,omitempty"`
	Import   *Import        `json:"import,omitempty"`
	Policy   PolicyHash     `json:"policy,omitempty"`
	Context  *ContextChange `json:"context,omitempty"`
	Reviewer *Reviewer      `json:"reviewer,omitempty"`
	Dispute  *Dispute       `json:"dispute,omitempty"`
	Grant    *Grant         `json:"grant,omitempty"`
	Handoff  *Handoff       `json:"handoff,omitempty"`
	Restore  *Restore       `json:"restore,omitempty"`
	Token    *Token         `json:"token,omitempty"`
	Page     PageName       `json:"page,omitempty"`

	Confirmation *Confirmation `json:"confirmation,omitempty"`
	Upgrade      *Upgrade      `json:"upgrade,omitempty"`
	// Converted is a currency that is no longer counted in whole units.
	Converted Currency `json:"converted,omitempty"`
}

// PolicyHash is the SHA-256 of a policy's text, in hex.
type PolicyHash string

// Ruling is one evaluation of every rule.
type Ruling struct {
	Policy   PolicyHash `json:"policy"`
	Facts    Facts      `json:"facts"`
	Findings []Finding  `json:"findings,omitempty"`
	Verdict  Status     `json:"verdict"`
	// Lifted are rules on the card that were about a state of affairs, which has passed.
	Lifted []RuleID `json:"lifted,omitempty"`
	// Override is the token that this ruling used up.
	Override  GrantID   `json:"override,omitempty"`
	External  bool      `json:"external,omitempty"`
	DueAt     time.Time `json:"due_at,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// Creation opens every trail.
type Creation struct {
	Demo      bool   `json:"demo"`
	PublicKey string `json:"public_key"`
}

// ContextChange sets and removes runtime context, for every agent or for one.
type ContextChange struct {
	Agent Name     `json:"agent,omitempty"`
	Set   Context  `json:"set,omitempty"`
	Unset []string `json:"unset,omitempty"`
}

// Restore says that the trail before it came from a backup.
type Restore struct {
	// Lost is how many later records were known to have been signed, and were given up.
	Lost int64 `json:"lost,omitempty"`
	// Skipped is how many action ids are passed over, since lost records may have given them out. It is 0 only if
	// nothing was lost.
	Skipped int64 `json:"skipped,omitempty"`
	// Paid is what the lost records paid on orders, or may have, and Keys are the idempotency keys of all that they applied.
	// Both are read from the store that was replaced. Blind says that it couldn't be.
	Paid  Packed[[]Claim]   `json:"paid,omitzero"`
	Keys  Packed[[]KeyHash] `json:"keys,omitzero"`
	Blind bool              `json:"blind,omitempty"`
}
