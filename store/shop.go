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

	// FromOrders says that the customers are known only from these invoices, so what the store knows of them is kept.
	FromOrders bool
	// Unpaid are orders that the file lists as not paid. One that the store has as paid has nothing left to refund.
	Unpaid []InvoiceID
	// Refunds and Disputes are about customers and invoices that the store has already.
	Refunds, Disputes []Listing
	// AsOf is when the file was saved.
	AsOf time.Time
}

// Listing is a row of a file of refunds or disputes. It needs an invoice, or for a dispute at least a customer.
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
	// Unpriced says that only the total is known, so part of it can be given back only as an amount.
	Unpriced bool `json:"unpriced,omitempty"`
	// Row is its first line in the file that is being imported, if there is one.
	Row int `json:"-"`
}

// LineKind says what a line charges for.
type LineKind string

// The kinds of line. Only a fee can be waived.
const (
	LineItem     LineKind = "item"
	LinePlan     LineKind = "plan"
	LineFee      LineKind = "fee"
	LineShipping LineKind = "shipping"
)

// Line is one charge on an invoice. It carries its own description, because a catalogue changes and an invoice doesn't.
type Line struct {
	// ID may be left empty in an import, which then numbers the lines and keeps those numbers from one import to the next.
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
	// Running marks an export's total of all refunds on the invoice. What is stored leaves out those made through the gate.
	Running bool `json:"running,omitempty"`
	// Ours is the action that this is the shop's own record of. While that stands, this doesn't count again.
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
	Invoiced  Sums      `json:"invoiced,omitempty"`
	Refunded  Sums      `json:"refunded,omitempty"`
	AsOf      time.Time `json:"as_of,omitzero"`
}
