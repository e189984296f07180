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
}
