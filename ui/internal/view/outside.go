package view

import (
	"countersign/guard"
	"countersign/store"
)

// FollowedJSON is an action as the outside agent that follows it sees it, over HTTP and MCP.
type FollowedJSON struct {
	ActionJSON
	// Question is a reviewer's, while it is unanswered.
	Question string `json:"question,omitempty"`
	// Tell says where it stands, in words that are true and fit for the customer.
	Tell string `json:"tell_customer"`
	// PayoutKey is there once it is applied, for the agent that is to carry it out.
	PayoutKey string `json:"payout_key,omitempty"`
	// Stop says why that agent must not carry it out now.
	Stop string `json:"stop,omitempty"`
}

// Followed gives an action the shape that its agent sees.
func Followed(f guard.Followed) FollowedJSON {
	return FollowedJSON{Action(f.Action), f.Question, f.Tell, f.PayoutKey, f.Stop}
}

// ActionsJSON is a page of an agent's actions.
type ActionsJSON struct {
	Actions []FollowedJSON `json:"actions"`
	// Next is the `before` that gives the following page, if there may be one.
	Next store.ActionID `json:"next,omitempty"`
}

// Actions gives a page of actions its public shape.
func Actions(page []guard.Followed, next store.ActionID) ActionsJSON {
	out := ActionsJSON{[]FollowedJSON{}, next}
	for _, f := range page {
		out.Actions = append(out.Actions, Followed(f))
	}
	return out
}

// RequestJSON is an action as its customer sees it: no rule or reviewer is named in it.
type RequestJSON struct {
	ID             store.ActionID       `json:"id"`
	Version        int                  `json:"version"`
	Kind           store.Kind           `json:"kind"`
	Customer       store.CustomerID     `json:"customer"`
	Invoice        store.InvoiceID      `json:"invoice"`
	Lines          []store.LineID       `json:"lines"`
	Units          map[store.LineID]int `json:"units,omitempty"`
	Amount         store.Cents          `json:"amount_cents"`
	Currency       string               `json:"currency"`
	Decimals       int                  `json:"decimals"`
	Status         store.Status         `json:"status"`
	AwaitingReturn bool                 `json:"awaiting_return,omitempty"`
	Settled        bool                 `json:"settled"`
}

// Request gives an action the shape that its customer sees.
func Request(a store.Action) RequestJSON {
	return RequestJSON{
		ID: a.ID, Version: a.Version, Kind: a.Kind, Customer: a.Customer, Invoice: a.Invoice,
		Lines: append([]store.LineID{}, a.Lines...), Units: a.Units, Amount: a.Amount, Currency: a.Currency.Code(),
		Decimals: a.Currency.Decimals(), Status: a.Status, AwaitingReturn: a.AwaitingReturn, Settled: a.Settled(),
	}
}
