package store

import (
	"cmp"
	"strings"
	"time"
)

// Invoice is an order: what a customer bought at one time, and what has become of it.
type Invoice struct {
	// ID is the order's one identity, whoever owns it. It is the shop's number as it was first imported.
	ID       InvoiceID  `json:"id"`
	Customer CustomerID `json:"customer"`
	Date     time.Time  `json:"date"`
	Total    Cents      `json:"total_cents"`
	Currency Currency   `json:"currency"`
	Lines    []Line     `json:"lines"`
	// Unpriced says that only the total is known, so part of it can be given back only as an amount.
	Unpriced bool `json:"unpriced,omitempty"`

	// Number is what the shop calls it, where that isn't its ID: another order had the name first, or it was renamed.
	Number InvoiceID `json:"number,omitempty"`
	// PlatformID and PaymentID are the platform's own ids for the order and for its payment.
	PlatformID string `json:"platform_id,omitempty"`
	PaymentID  string `json:"payment_id,omitempty"`

	Payment Payment `json:"payment,omitempty"`
	// Uncaptured is the part of the total that wasn't collected. An import need not give it for an unpaid or voided
	// order, and gives the whole total for a partly paid one whose amount it doesn't know. On a paid order it is a
	// contradiction, and leaves what was captured in doubt.
	Uncaptured    Cents  `json:"uncaptured_cents,omitempty"`
	PaymentMethod string `json:"payment_method,omitempty"`

	Fulfilment  Fulfilment `json:"fulfilment,omitempty"`
	FulfilledAt time.Time  `json:"fulfilled_at,omitzero"`
	DeliveredAt time.Time  `json:"delivered_at,omitzero"`
	Cancelled   bool       `json:"cancelled,omitempty"`
	Risk        Risk       `json:"risk,omitempty"`

	// Text is the order's personal text. It is stored in the side record that Sealed vouches for.
	Text   OrderText `json:"-"`
	Sealed Seal      `json:"text,omitempty"`

	// UnreadColumns look like money, quantity or status, had a value for this order, and were neither mapped nor ignored.
	UnreadColumns []string `json:"unread_columns,omitempty"`

	// The gate sets the rest. Unreadable says that the latest file had the order, in rows that couldn't be read.
	Unreadable bool `json:"unreadable,omitempty"`
	// Removed are lines that it once had. They keep their ids from being given out again.
	Removed []Line `json:"removed,omitempty"`
	// Moved marks the row that an order leaves behind when it changes hands. Such a row is no invoice.
	Moved bool `json:"moved,omitempty"`
	// AsOf is the time of the file that last changed it.
	AsOf time.Time `json:"as_of,omitzero"`

	// Row is its first line in the file that is being imported, if there is one.
	Row int `json:"-"`
}

// Name is the number that the customer knows it by.
func (i Invoice) Name() InvoiceID { return cmp.Or(i.Number, i.ID) }

// Shipped says whether any of it is known to have left.
func (i Invoice) Shipped() bool { return i.Fulfilment == Fulfilled || i.Fulfilment == PartlyFulfilled }

// OrderText is what an order says that may be personal.
type OrderText struct {
	// Address is where it is sent, on one line, and Country is that address's.
	Address  string   `json:"address,omitempty"`
	Country  string   `json:"country,omitempty"`
	Tracking string   `json:"tracking,omitempty"`
	Tags     []string `json:"tags,omitempty"`
}

// IsZero says whether it says nothing.
func (t OrderText) IsZero() bool { return t.Address+t.Country+t.Tracking == "" && len(t.Tags) == 0 }

// Payment is how far an order has been paid for.
type Payment string

// An order is paid unless it says otherwise, and one that has since been refunded was paid too.
const (
	PaymentPaid    Payment = ""
	PaymentUnpaid  Payment = "unpaid" // pending or authorised
	PaymentPartial Payment = "partial"
	PaymentVoided  Payment = "voided"
)

// Fulfilment is how much of an order has shipped. It is empty if that isn't known.
type Fulfilment string

// The states of fulfilment.
const (
	Unfulfilled     Fulfilment = "unfulfilled"
	PartlyFulfilled Fulfilment = "partial"
	Fulfilled       Fulfilment = "fulfilled"
)

// Risk is the platform's view of how likely an order is to be fraud. It is empty if there is none.
type Risk string

// The levels of risk.
const (
	RiskLow    Risk = "low"
	RiskMedium Risk = "medium"
	RiskHigh   Risk = "high"
)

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
	Amount   Cents    `json:"amount_cents"` // for the whole quantity, with its share of discounts and tax

	SKU        string     `json:"sku,omitempty"`
	PlatformID string     `json:"platform_id,omitempty"`
	Tax        Cents      `json:"tax_cents,omitempty"` // the part of Amount that is tax
	Fulfilment Fulfilment `json:"fulfilment,omitempty"`
}

// Units is how many units it has, which is at least one.
func (l Line) Units() int { return max(l.Quantity, 1) }

// Price is what n units cost, once others have been taken. Odd cents fall so that all the units come to the Amount.
func (l Line) Price(taken, n int) Cents {
	units := Cents(l.Units())
	upTo := func(k int) Cents {
		first := min(Cents(k), units)
		return l.Amount/units*first + l.Amount%units*first/units
	}
	return upTo(taken+n) - upTo(taken)
}

// Owner says whose an invoice is, for the one question that can't start from a customer.
type Owner struct {
	Invoice  InvoiceID  `json:"invoice"`
	Customer CustomerID `json:"customer"`
	// PlatformID tells two orders of one name apart.
	PlatformID string `json:"platform_id,omitempty"`
}

// OrderKey is an order's number however it is typed: #a1001 and A1001 have one key.
type OrderKey string

// Key is the id's OrderKey.
func (id InvoiceID) Key() OrderKey {
	return OrderKey(strings.ToUpper(strings.TrimPrefix(string(id), "#")))
}

// Orders is a large file's invoices, which are made only as they are needed.
type Orders interface {
	Len() int
	// Owner is quick, since an import sorts by it.
	Owner(i int) Owner
	// Invoice returns a value that the caller may change.
	Invoice(i int) Invoice
}

// Product is something that the shop sells.
type Product struct {
	// ID is its SKU, or else any name that the shop keeps for it.
	ID       ProductID `json:"id"`
	Title    string    `json:"title"`
	SKU      string    `json:"sku,omitempty"`
	Category string    `json:"category,omitempty"`
	Tags     []string  `json:"tags,omitempty"`
	Price    Cents     `json:"price_cents"`
	Currency Currency  `json:"currency"`
	// Withdrawn is set for a draft, and for what is no longer sold.
	Withdrawn bool `json:"withdrawn,omitempty"`
}

// ProductID is unique in the catalogue.
type ProductID string
