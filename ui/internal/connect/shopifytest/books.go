// Package shopifytest is a fake Shopify that keeps books: it refuses to refund more money or units than an order has,
// wants an idempotency key for a refund and keeps it for a day, and cancels in the background. Only tests import it.
package shopifytest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"countersign/ui/internal/connect/fake"
)

// The shop's address, and the credentials that the fake accepts.
const (
	Shop         = "example.myshopify.com"
	Token        = "shpat_fake4Countersign" //nolint:gosec // it opens only the fake
	ClientID     = "fake-client"
	ClientSecret = "shpss_fake4Countersign" //nolint:gosec // likewise
)

// Server is a fake shop. Amounts are hundredths of the shop's currency, unless they say otherwise.
type Server struct {
	fake.Server
	// These may be set within Change. Scopes are the app's; by default it has all that it can use.
	Scopes []string
	// Throttle is how many of the next operations are throttled, and MaxPage the most orders that one may ask for.
	Throttle, MaxPage int
	// CancelPolls is how often a cancellation is asked about before it is done.
	CancelPolls int
	// Operations has each one that was sent.
	Operations []Operation

	orders  []*Order
	replays map[string]replay
	jobs    map[string]*job
}

// Order is an order. Only its Lines must be given; by default it is named in sequence from #1001, and paid in dollars.
type Order struct {
	ID, Name, Email, Customer     string
	Lines                         []Line
	Shipping, ShippingTax, Duties int64
	TaxesIncluded, DutiesIncluded bool
	Currency                      string
	// Presentment is the currency that the customer paid in, at Rate of it for 100 of the shop's.
	Presentment string
	Rate        int64
	// Payments are one card payment for the total by default, and none if Unpaid.
	Payments []Payment
	Unpaid   bool
	// Fulfilment is a displayFulfillmentStatus, and Risk a recommendation.
	Fulfilment, Tracking, Risk string
	Tags                       []string
	// Address has MailingAddress's fields. By default it is in Portland, Oregon.
	Address            map[string]string
	Created, Cancelled time.Time

	Refunds []Refund
	dispute *dispute
	updated time.Time
}

// Line is a line item. Its Price is for one unit, and its Discount and Tax are for all.
type Line struct {
	ID, Title, SKU       string
	Quantity             int
	Price, Discount, Tax int64
	// Waiting is how many units stayed behind when the order shipped.
	Waiting int
}

// Payment is a sale. Its Amount is in the presentment currency.
type Payment struct {
	ID, Gateway string
	Amount      int64
}

// Refund is a refund on the fake's books. One for an edit or a cancellation has no transactions.
type Refund struct {
	ID, Note string
	Units    map[string]int // by line id
	Shipping bool
	// Restocked is how many units went back into stock.
	Restocked    int
	Transactions []Transaction
	At           time.Time
}

// Transaction returns part of a payment. Its Amount is in the presentment currency.
type Transaction struct {
	ID, Payment, Status string
	Amount              int64
}

type dispute struct {
	id, status string
	amount     int64
	at         time.Time
}

// New starts a fake with no orders.
func New() *Server {
	s := &Server{
		Scopes:  []string{"read_orders", "write_orders", "read_all_orders", "read_locations", "read_shopify_payments_disputes"},
		MaxPage: 250, replays: map[string]replay{}, jobs: map[string]*job{},
	}
	s.Serve(s.routes())
	return s
}

// Env is the variables that point the console at the fake, each as NAME=value.
func (s *Server) Env() []string {
	return []string{"SHOPIFY_SHOP=" + Shop, "SHOPIFY_ACCESS_TOKEN=" + Token, "CONSOLE_SHOPIFY_URL=" + s.URL}
}

// Add takes an order, and returns its id.
func (s *Server) Add(o Order) string {
	s.Lock()
	defer s.Unlock()
	o.ID, o.Name = cmp.Or(o.ID, s.NextID()), cmp.Or(o.Name, "#"+strconv.Itoa(1001+len(s.orders)))
	o.Created, o.Currency, o.Rate = cmp.Or(o.Created, s.Now()), cmp.Or(o.Currency, "USD"), cmp.Or(o.Rate, 100)
	o.Presentment, o.Fulfilment = cmp.Or(o.Presentment, o.Currency), cmp.Or(o.Fulfilment, "UNFULFILLED")
	o.Lines, o.Payments = slices.Clone(o.Lines), slices.Clone(o.Payments)
	if o.Address == nil {
		o.Address = map[string]string{
			"address1": "12 Alder St", "address2": "Apt 3", "city": "Portland", "province": "Oregon", "provinceCode": "OR",
			"zip": "97205", "country": "United States", "countryCodeV2": "US",
		}
	}
	s.touch(&o)
	if o.Payments == nil && !o.Unpaid {
		o.Payments = []Payment{{Amount: o.presented(o.total())}}
		s.touch(&o)
	}
	s.orders = append(s.orders, &o)
	return o.ID
}

// touch marks an order as updated, and fills in what its new lines and payments left out.
func (s *Server) touch(o *Order) {
	o.updated = s.Now().Truncate(time.Second)
	for i, line := range o.Lines {
		o.Lines[i].ID, o.Lines[i].Quantity = cmp.Or(line.ID, s.NextID()), max(line.Quantity, 1)
	}
	for i, payment := range o.Payments {
		o.Payments[i].ID, o.Payments[i].Gateway = cmp.Or(payment.ID, s.NextID()), cmp.Or(payment.Gateway, "shopify_payments")
	}
}

// Edit changes an order, which is given by its id or name, as with every method here.
func (s *Server) Edit(order string, edit func(*Order)) {
	s.Lock()
	defer s.Unlock()
	o := s.mustOrder(order)
	edit(o)
	s.touch(o)
}

// Order returns an order as it is now, only to be read.
func (s *Server) Order(order string) Order {
	s.Lock()
	defer s.Unlock()
	return *s.mustOrder(order)
}

// RefundByStaff refunds from the admin, to the first payment, and returns the refund's id, or none if that much isn't
// left. Units are by the line's place in the order. With no amount, it is an edit that removes them.
func (s *Server) RefundByStaff(order string, amount int64, units map[int]int) (id string) {
	s.Edit(order, func(o *Order) {
		r := Refund{ID: s.NextID(), Units: map[string]int{}, At: s.Now()}
		for at, n := range units {
			r.Units[o.Lines[at].ID] = n
		}
		if amount > 0 {
			if len(o.Payments) == 0 || amount > o.left(o.Payments[0]) {
				return
			}
			r.Transactions = []Transaction{{s.NextID(), o.Payments[0].ID, "SUCCESS", amount}}
		}
		o.Refunds, id = append(o.Refunds, r), r.ID
	})
	return id
}

// SetRefund gives a refund's transactions another status: "SUCCESS" or "FAILURE".
func (s *Server) SetRefund(order, refund, status string) {
	s.Edit(order, func(o *Order) {
		r := o.Refunds[slices.IndexFunc(o.Refunds, func(r Refund) bool { return r.ID == refund })]
		for i := range r.Transactions {
			r.Transactions[i].Status = status
		}
	})
}

// Dispute opens an order's chargeback or changes it, with a status such as "NEEDS_RESPONSE", "WON" or "LOST". The order
// doesn't count as updated.
func (s *Server) Dispute(order string, amount int64, status string) {
	s.Lock()
	defer s.Unlock()
	o := s.mustOrder(order)
	o.dispute = cmp.Or(o.dispute, &dispute{id: s.NextID(), at: s.Now()})
	o.dispute.amount, o.dispute.status = amount, status
}

// Refunded is what has gone back on an order, or is on its way, in the presentment currency.
func (s *Server) Refunded(order string) (sum int64) {
	s.Lock()
	defer s.Unlock()
	o := s.mustOrder(order)
	for _, payment := range o.Payments {
		sum += payment.Amount - o.left(payment)
	}
	return sum
}

func (s *Server) mustOrder(order string) *Order {
	at := slices.IndexFunc(s.orders, func(o *Order) bool { return o.ID == order || o.Name == order })
	if at < 0 {
		panic(fmt.Sprintf("shopifytest: there is no order %q", order))
	}
	return s.orders[at]
}

func (o *Order) total() int64 {
	total, tax := o.Shipping, o.ShippingTax
	for _, line := range o.Lines {
		total += line.Price*int64(line.Quantity) - line.Discount
		tax += line.Tax
	}
	if !o.DutiesIncluded {
		total += o.Duties
	}
	if o.TaxesIncluded {
		return total
	}
	return total + tax
}

func (o *Order) presented(amount int64) int64 { return amount * o.Rate / 100 }

func (o *Order) left(payment Payment) int64 {
	left := payment.Amount
	for _, r := range o.Refunds {
		for _, t := range r.Transactions {
			if t.Payment == payment.ID && t.Status != "FAILURE" {
				left -= t.Amount
			}
		}
	}
	return left
}

// unitsLeft doesn't grow again when a refund's money fails.
func (o *Order) unitsLeft(line Line) int {
	left := line.Quantity
	for _, r := range o.Refunds {
		left -= r.Units[line.ID]
	}
	return left
}

func (o *Order) shipped() bool {
	return o.Fulfilment == "FULFILLED" || o.Fulfilment == "PARTIALLY_FULFILLED"
}
