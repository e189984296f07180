package store

import "time"

// TokenID names a token for the HTTP routes. It is not the token.
type TokenID string

// Token is what the store knows of a signed token, which is for one customer or for one outside agent.
type Token struct {
	ID       TokenID    `json:"id"`
	Customer CustomerID `json:"customer,omitempty"`
	Agent    Name       `json:"agent,omitempty"`
	Expires  time.Time  `json:"expires"`
	Revoked  bool       `json:"revoked,omitempty"`
	Rights
}

// Rights are given when a token is issued, and never change. With the zero value it reads no orders, and has no caps.
type Rights struct {
	// Orders lets an agent read any order, and a customer's client call the support agent's tools.
	Orders bool `json:"orders,omitempty"`
	// MaxHolds is the most holds that the agent or customer may have waiting, and MaxReads the most reads in an hour.
	MaxHolds int `json:"max_holds,omitempty"`
	MaxReads int `json:"max_reads,omitempty"`
}

// Reads counts for each agent or customer, whatever its token or door, so that starting afresh gains nothing.
var Reads = newTable[string, HourCount]("reads")

// HourCount is how often something was done in the hour that began with the first time.
type HourCount struct {
	Since time.Time `json:"since"`
	Count int       `json:"count"`
}
