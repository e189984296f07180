package view

import (
	"time"

	"countersign/store"
)

// ActionJSON is an action as scripts see it. Its fields are a promise: they can be added to, never changed.
type ActionJSON struct {
	ID       store.ActionID   `json:"id"`
	Version  int              `json:"version"`
	Kind     store.Kind       `json:"kind"`
	Customer store.CustomerID `json:"customer"`
	Invoice  store.InvoiceID  `json:"invoice"`
	Lines    []store.LineID   `json:"lines"`
	Amount   store.Cents      `json:"amount_cents"`
	Currency string           `json:"currency"`
	Status   store.Status     `json:"status"`
	Rules    []store.RuleID   `json:"rules"`

	Findings   []store.Finding   `json:"findings"`
	Proposed   store.Cents       `json:"proposed_cents"`
	Plan       store.PlanID      `json:"plan,omitempty"`
	Agent      store.Name        `json:"agent"`
	Thread     store.ThreadID    `json:"thread,omitempty"`
	ProposedAt time.Time         `json:"proposed_at"`
	DueAt      time.Time         `json:"due_at,omitzero"`
	Votes      []store.Name      `json:"votes,omitempty"`
	Escalated  bool              `json:"escalated,omitempty"`
	ClaimedBy  store.Name        `json:"claimed_by,omitempty"`
	Paused     bool              `json:"paused,omitempty"`
	DecidedBy  store.Name        `json:"decided_by,omitempty"`
	Reason     store.Reason      `json:"reason,omitempty"`
	Reopens    store.ActionID    `json:"reopens,omitempty"`
	Settled    bool              `json:"settled"`
	Payout     store.PayoutState `json:"payout,omitempty"`
	Attempts   int               `json:"attempts,omitempty"`

	Decimals       int                  `json:"decimals"`
	Units          map[store.LineID]int `json:"units,omitempty"`
	AwaitingReturn bool                 `json:"awaiting_return,omitempty"`
	Stopped        bool                 `json:"stopped,omitempty"`
	Pending        bool                 `json:"pending,omitempty"`
	RaisedBy       store.Name           `json:"raised_by,omitempty"`
	TypedBy        store.Name           `json:"typed_by,omitempty"`
}

// Action gives an action its public shape.
func Action(a store.Action) ActionJSON {
	out := ActionJSON{
		ID: a.ID, Version: a.Version, Kind: a.Kind, Customer: a.Customer, Invoice: a.Invoice,
		Lines: append([]store.LineID{}, a.Lines...), Amount: a.Amount, Currency: a.Currency.Code(), Status: a.Status,
		Rules: []store.RuleID{}, Findings: append([]store.Finding{}, a.Findings...), Proposed: a.Asked.Amount, Plan: a.Plan,
		Agent: a.Agent, Thread: a.Thread, ProposedAt: a.ProposedAt, DueAt: a.DueAt, Votes: a.Votes,
		Escalated: len(a.EscalatedBy) > 0, DecidedBy: a.DecidedBy, Reason: a.Reason, Reopens: a.Reopens,
		ClaimedBy: a.ClaimedBy, Paused: !a.PausedAt.IsZero(), Settled: a.Settled(), Payout: a.Payout.State, Attempts: a.Payout.Attempts,
		Decimals: a.Currency.Decimals(), Units: a.Units, AwaitingReturn: a.AwaitingReturn, Stopped: a.Payout.Stopped, Pending: a.Payout.Pending,
		RaisedBy: a.RaisedBy, TypedBy: a.TypedBy,
	}
	if a.AwaitingReturn { // its clock is stopped
		out.DueAt = time.Time{}
	}
	for _, f := range a.Findings {
		out.Rules = append(out.Rules, f.Rule)
	}
	return out
}
