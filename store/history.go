package store

import "time"

// History is what the shop's files have said about the money on one order. Nothing in it is a conclusion: what is left is
// worked out from it and from our own claims each time, so the order in which files came makes no difference.
type History struct {
	Invoice  InvoiceID  `json:"invoice"`
	Customer CustomerID `json:"customer"`
	Currency Currency   `json:"currency"`
	// Sightings are in order of time.
	Sightings []Sighting     `json:"sightings,omitempty"`
	Refunds   []ListedRefund `json:"refunds,omitempty"`
}

// Moment is a time, with the last import batch that the store had by then. The batch orders what a clock can't.
type Moment struct {
	At    time.Time `json:"at,omitzero"`
	Batch int64     `json:"batch,omitempty"`
}

// Sighting is one file's figures for an order.
type Sighting struct {
	// Moment is the latest that the file can be from, and After the earliest. Newest is the date of its newest order.
	Moment
	After  time.Time `json:"after,omitzero"`
	Newest time.Time `json:"newest,omitzero"`
	Live   bool      `json:"live,omitempty"`

	Payment    Payment `json:"payment,omitempty"`
	Total      Cents   `json:"total_cents"`
	Uncaptured Cents   `json:"uncaptured_cents,omitempty"`
	// Refunded is the running total of all refunds, or nil if the file has none.
	Refunded *Cents `json:"refunded_cents,omitempty"`
}

// ListedRefund is one refund that the shop's billing system has made. It may be one of ours.
type ListedRefund struct {
	ID     string `json:"id,omitempty"`
	Amount Cents  `json:"amount_cents"`
	// Moment has the refund's own date, and the batch that first listed it.
	Moment
	Lines []LineID       `json:"lines,omitempty"`
	Units map[LineID]int `json:"units,omitempty"`
	// Ours is the action whose key, id or reference it has.
	Ours ActionID `json:"ours,omitempty"`
	// Live says that it came from the billing system itself, which would have given the key if it had one.
	Live bool `json:"live,omitempty"`
	// FailedAt is the time of the first file that had it as failed.
	FailedAt time.Time `json:"failed_at,omitzero"`
}

// Confirmation is a lead's word on which reading of an order is true.
type Confirmation struct {
	Invoice InvoiceID `json:"invoice"`
	Moment
	Currency Currency `json:"currency"`
	Captured Cents    `json:"captured_cents"`
	// Outside is the part of the running total that is neither ours nor listed, and Inside are our refunds that are in it.
	Outside Cents      `json:"outside_cents"`
	Inside  []ActionID `json:"inside,omitempty"`
	// Waives says that what was paid on it in another currency doesn't count against it.
	Waives bool `json:"waives,omitempty"`
}
