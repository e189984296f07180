package store

// TokenID names a token for the HTTP routes. It is not the token.
type TokenID string

// Tokens has every token that was issued.
var Tokens = book[TokenID, Token]("tokens")

// Token is what the store knows of a signed token.
type Token struct {
	ID TokenID `json:"id"`
}
