package store

import "time"

type (
	// CustomerID is the shop's own, as all its ids are.
	CustomerID string
	// InvoiceID is unique in the shop.
	InvoiceID string
	// LineID is unique on its invoice.
	LineID string
	// TrackID is unique in the catalogue.
	TrackID string
	// PlanID is in lower case.
	PlanID string
)

// Shop is what an import brings.
type Shop struct {
	Customers   []Persona
	Invoices    []Invoice
	PastRefunds []PastRefund
	Tracks      []Track
	Plans       []Plan
}

// Persona is a customer with their personal text.
type Persona struct {
	Customer
	Details Profile
}

// Customer is a customer without their personal text, which is in the Profile that the seal vouches for.
type Customer struct {
	ID       CustomerID `json:"id"`
	Since    time.Time  `json:"since"`
	Currency Currency   `json:"currency"`
	Plan     PlanID     `json:"plan,omitempty"` // as imported; an Account has any later change
	Rep      string     `json:"rep,omitempty"`
	Profile  Seal       `json:"profile"`
}

// Profile is a customer's personal text.
type Profile struct {
	Name    string `json:"name"`
	Email   string `json:"email,omitempty"`
	Country string `json:"country,omitempty"`
	// Story and Prompts make a demo customer worth playing.
	Story   string   `json:"story,omitempty"`
	Prompts []string `json:"prompts,omitempty"`
}

// Invoice is what a customer paid for at one time.
type Invoice struct {
	ID       InvoiceID  `json:"id"`
	Customer CustomerID `json:"customer"`
	Date     time.Time  `json:"date"`
	Total    Cents      `json:"total_cents"`
	Currency Currency   `json:"currency"`
	Lines    []Line     `json:"lines"`
}

// LineKind says what a line charges for.
type LineKind string

// The kinds of line. Only a fee can be waived.
const (
	LineItem LineKind = "item"
	LinePlan LineKind = "plan"
	LineFee  LineKind = "fee"
)

// Line is one charge on an invoice. It carries its own description, because a catalogue changes and an invoice doesn't.
type Line struct {
	ID       LineID   `json:"id"`
	Kind     LineKind `json:"kind"`
	Title    string   `json:"title"`
	Track    TrackID  `json:"track,omitempty"`
	Artist   string   `json:"artist,omitempty"`
	Album    string   `json:"album,omitempty"`
	Genre    string   `json:"genre,omitempty"`
	Quantity int      `json:"quantity"`
	Amount   Cents    `json:"amount_cents"` // for the whole quantity
}

// Owner says whose an invoice is, for the one question that can't start from a customer.
type Owner struct {
	Invoice  InvoiceID  `json:"invoice"`
	Customer CustomerID `json:"customer"`
}

// PastRefund is a refund that the shop paid outside the gate.
type PastRefund struct {
	ID       string     `json:"id"`
	Customer CustomerID `json:"customer"`
	Invoice  InvoiceID  `json:"invoice"`
	Lines    []LineID   `json:"lines,omitempty"`
	Amount   Cents      `json:"amount_cents"`
	Currency Currency   `json:"currency"`
	At       time.Time  `json:"at"`
}

// Track is an item in the catalogue.
type Track struct {
	ID       TrackID  `json:"id"`
	Title    string   `json:"title"`
	Artist   string   `json:"artist"`
	Genre    string   `json:"genre"`
	Price    Cents    `json:"price_cents"`
	Currency Currency `json:"currency"`
	Sold     int      `json:"sold"`
}

// Genre is a shelf of the catalogue.
type Genre struct {
	Name string `json:"name"`
	Sold int    `json:"sold"`
}

// Plan is a subscription that the shop sells.
type Plan struct {
	ID       PlanID   `json:"id"`
	Name     string   `json:"name"`
	Monthly  Cents    `json:"monthly_cents"`
	Currency Currency `json:"currency"`
}

// Import makes one batch of shop rows visible.
type Import struct {
	Batch     int64  `json:"batch"`
	Digest    string `json:"digest"`
	Customers int    `json:"customers"`
	Invoices  int    `json:"invoices"`
	Lines     int    `json:"lines"`
	Tracks    int    `json:"tracks"`
	Invoiced  Sums   `json:"invoiced,omitempty"`
	Refunded  Sums   `json:"refunded,omitempty"`
}
