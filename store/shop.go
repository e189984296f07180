package store

import (
	"crypto/sha256"
	"encoding/base32"
	"strings"
	"time"
)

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

// Stored is the id as the store has it. Ids go on the trail, which can't be erased, so an email address is replaced by
// a hash of it.
func (id CustomerID) Stored() CustomerID {
	text := strings.TrimSpace(string(id))
	if at := strings.IndexByte(text, '@'); at < 1 || !strings.Contains(text[at:], ".") {
		return CustomerID(text)
	}
	sum := sha256.Sum256([]byte("countersign customer " + strings.ToLower(text)))
	return CustomerID("c-" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:12]))
}

// Shop is what an import brings.
type Shop struct {
	Customers   []Persona
	Invoices    []Invoice
	PastRefunds []PastRefund
	Tracks      []Track
	Plans       []Plan
	Products    []Product
	// Orders, if it is set, stands in for Invoices.
	Orders Orders

	// FromOrders says that the customers are known only from these invoices, so what the store knows of them is kept.
	FromOrders bool
	// Unpaid are orders that have been voided, of which the file says no more. An invoice's Payment says more.
	Unpaid []InvoiceID
	// Unreadable are orders that the file has in rows that couldn't be read. Those that the store knows are flagged.
	Unreadable []InvoiceID
	// Totals says that the file gives each order's refunds as a running total in PastRefunds, so none means zero.
	Totals bool
	// Refunds and Disputes are about customers and invoices that the store has already.
	Refunds, Disputes []Listing
	// AsOf is when the file was saved. What it says may be older, as in a copy, unless Dated says that this is its true time.
	AsOf  time.Time
	Dated bool
	// Live says that it was read from the billing system itself at AsOf, so it ends any doubt about the orders in it.
	Live bool
}

// Listing is a row of a file of refunds or disputes. It needs an invoice, by its number or by the platform's id for it or
// for its payment; or for a dispute at least a customer. It may be about an invoice that the same import brings.
type Listing struct {
	Row      int
	ID       string
	Customer CustomerID
	Invoice  InvoiceID
	At       time.Time
	// Amount is as it was written, since only the invoice may say what the currency is.
	Amount   string
	Currency Currency
	Closed   bool
	// Lost marks a dispute in which the bank took the Amount, or with none the whole payment.
	Lost bool
	// Failed marks a refund that never reached the customer.
	Failed bool
	// PayoutKey is the key that the refund was sent under, where the billing system keeps that.
	PayoutKey string
	// Units are those that a refund gave back, by the platform's id for their line.
	Units Packed[map[string]int]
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

// PastRefund is a refund that the shop paid outside the gate.
type PastRefund struct {
	ID       string     `json:"id"`
	Customer CustomerID `json:"customer"`
	Invoice  InvoiceID  `json:"invoice"`
	Lines    []LineID   `json:"lines,omitempty"`
	Amount   Cents      `json:"amount_cents"`
	Currency Currency   `json:"currency"`
	At       time.Time  `json:"at"`
	// Running marks an export's total of all refunds on the invoice. What a Reader gives leaves out ours.
	Running bool `json:"running,omitempty"`
	// Ours is the action that this is the shop's own record of, in rows of format 1.
	Ours ActionID `json:"ours,omitempty"`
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
	Batch     int64     `json:"batch"`
	Digest    string    `json:"digest"`
	Customers int       `json:"customers"`
	Invoices  int       `json:"invoices"`
	Lines     int       `json:"lines"`
	Tracks    int       `json:"tracks"`
	Products  int       `json:"products,omitempty"`
	Parcels   bool      `json:"parcels,omitempty"`
	Invoiced  Sums      `json:"invoiced,omitempty"`
	Refunded  Sums      `json:"refunded,omitempty"`
	AsOf      time.Time `json:"as_of,omitzero"`
}
