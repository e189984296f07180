package view

import (
	"time"

	"countersign/guard"
	"countersign/store"
)

// InvoiceJSON is an invoice as scripts see it. Its fields are a promise: they can be added to, never changed.
type InvoiceJSON struct {
	ID       store.InvoiceID `json:"id"`
	Total    store.Cents     `json:"total_cents"`
	Refunded store.Cents     `json:"refunded_cents"`
	Held     store.Cents     `json:"held_cents"`
	Currency string          `json:"currency"`
	Date     string          `json:"date"`
	Lines    []LineJSON      `json:"lines"`
	Unpriced bool            `json:"unpriced,omitempty"`

	Customer    store.CustomerID `json:"customer"`
	Decimals    int              `json:"decimals"`
	Captured    store.Cents      `json:"captured_cents"`
	ChargedBack store.Cents      `json:"charged_back_cents,omitempty"`
	// Left is before holds, and the lower figure where there is doubt.
	Left       store.Cents `json:"left_cents"`
	LeftAtMost store.Cents `json:"left_at_most_cents,omitempty"`
	Doubt      string      `json:"doubt,omitempty"`
	Unverified string      `json:"unverified,omitempty"`

	Number        store.InvoiceID  `json:"number,omitempty"`
	PlatformID    string           `json:"platform_id,omitempty"`
	PaymentID     string           `json:"payment_id,omitempty"`
	Payment       store.Payment    `json:"payment,omitempty"`
	PaymentMethod string           `json:"payment_method,omitempty"`
	Fulfilment    store.Fulfilment `json:"fulfilment,omitempty"`
	FulfilledAt   time.Time        `json:"fulfilled_at,omitzero"`
	DeliveredAt   time.Time        `json:"delivered_at,omitzero"`
	Cancelled     bool             `json:"cancelled"`
	Risk          store.Risk       `json:"risk,omitempty"`
	store.OrderText
}

// LineJSON is a line with how many of its units can still be asked for.
type LineJSON struct {
	store.Line
	UnitsLeft int `json:"units_left"`
}

// Invoice gives an invoice its public shape.
func Invoice(i guard.Invoice) InvoiceJSON {
	out := InvoiceJSON{
		ID: i.ID, Customer: i.Customer, Total: i.Total, Refunded: i.Refunded, Held: i.Held, Currency: i.Currency.Code(),
		Date: i.Date.Format(time.DateOnly), Lines: []LineJSON{}, Unpriced: i.Unpriced,
		Decimals: i.Currency.Decimals(), Captured: i.Captured, ChargedBack: i.ChargedBack, Left: i.Unpaid(), Doubt: i.Doubt, Unverified: i.Unverified,
		Number: i.Number, PlatformID: i.PlatformID, PaymentID: i.PaymentID, Payment: i.Payment, PaymentMethod: i.PaymentMethod,
		Fulfilment: i.Fulfilment, FulfilledAt: i.FulfilledAt, DeliveredAt: i.DeliveredAt, Cancelled: i.Cancelled, Risk: i.Risk, OrderText: i.Text,
	}
	if i.Doubt != "" {
		out.LeftAtMost = i.UnpaidAtMost
	}
	for _, line := range i.Lines {
		out.Lines = append(out.Lines, LineJSON{line, i.UnitsLeft[line.ID]})
	}
	return out
}

// PayoutJSON is what a billing system is given to carry out.
type PayoutJSON struct {
	ActionJSON
	PayoutKey string       `json:"payout_key"`
	Address   string       `json:"address,omitempty"`
	Wanted    string       `json:"wanted,omitempty"`
	Order     *InvoiceJSON `json:"order,omitempty"`
	Result    string       `json:"result,omitempty"`
	// Stop says why it can't be sent now.
	Stop string `json:"stop,omitempty"`
}

// Payout gives an instruction its public shape.
func Payout(in guard.Instruction) PayoutJSON {
	out := PayoutJSON{Action(in.Action), in.Key, in.Address, in.Wanted, nil, in.PayoutResult, in.Stop}
	if in.Order != nil {
		out.Order = new(Invoice(*in.Order))
	}
	return out
}
