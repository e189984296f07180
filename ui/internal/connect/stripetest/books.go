// Package stripetest is a fake Stripe that keeps books: it refuses to refund more than was collected, replays an
// idempotency key's first answer for a day, and lists events for 30 days. Only tests import it.
package stripetest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/ui/internal/connect/fake"
)

// Key is the one API key that the fake accepts.
const Key = "rk_test_fake4Countersign"

// Server is a fake Stripe account. Amounts are as Stripe counts them.
type Server struct {
	fake.Server
	charges  []*Charge
	refunds  []*Refund
	disputes []*dispute
	events   []event
	replays  map[string]replay
	denied   []string
}

// Charge is a payment. Only its Amount must be given.
type Charge struct {
	ID, PaymentIntent string
	Amount            int64
	// Uncaptured is the part of the Amount that was only authorised.
	Uncaptured int64
	// ReleasedAsRefund lists that part as a refund, as API versions before 2025-03-31 do.
	ReleasedAsRefund bool
	// Currency is "usd" by default, and Status "succeeded".
	Currency, Status      string
	Customer, Email, Name string
	Description, Risk     string
	// Destination is the connected account that got the money.
	Destination string
	Created     time.Time
}

// Refund is a refund on the fake's books.
type Refund struct {
	ID, Charge string
	Amount     int64
	Status     string
	Metadata   map[string]string
	Created    time.Time
	// FailureReason is "declined" by default.
	FailureReason string
	release       bool
}

type dispute struct {
	id, charge, status string
	amount             int64
	created            time.Time
}

type event struct {
	id, kind string
	created  time.Time
	data     object
}

// New starts a fake with no payments.
func New() *Server {
	s := &Server{replays: map[string]replay{}}
	s.Serve(s.routes())
	return s
}

// Env is the variables that point the console at the fake, each as NAME=value.
func (s *Server) Env() []string {
	return []string{"STRIPE_API_KEY=" + Key, "CONSOLE_STRIPE_URL=" + s.URL}
}

// Deny takes permissions from the key, such as "GET disputes" or "POST refunds", and gives back all others.
func (s *Server) Deny(permissions ...string) { s.Change(func() { s.denied = permissions }) }

// Add takes a payment, and returns its id.
func (s *Server) Add(c Charge) string {
	s.Lock()
	defer s.Unlock()
	c.ID, c.Created = cmp.Or(c.ID, "ch_"+s.NextID()), cmp.Or(c.Created, s.Now())
	c.Currency, c.Status = cmp.Or(c.Currency, "usd"), cmp.Or(c.Status, "succeeded")
	s.charges = append(s.charges, &c)
	s.emit("charge."+c.Status, object{"object": "charge", "id": c.ID})
	if c.ReleasedAsRefund {
		s.refund(c.ID, c.Uncaptured, "succeeded", nil).release = true
	}
	return c.ID
}

// Edit changes a payment.
func (s *Server) Edit(id string, edit func(*Charge)) {
	s.Lock()
	defer s.Unlock()
	edit(s.mustCharge(id))
	s.emit("charge.updated", object{"object": "charge", "id": id})
}

// SetEmail changes a customer's email, which sends no event about their payments.
func (s *Server) SetEmail(customer, email string) {
	s.Lock()
	defer s.Unlock()
	for _, c := range s.charges {
		if c.Customer == customer {
			c.Email = email
		}
	}
	s.emit("customer.updated", object{"object": "customer", "id": customer})
	s.events[len(s.events)-1].data["previous_attributes"] = object{"email": "before@example.org"}
}

// RefundByStaff refunds from the dashboard, and returns the refund's id, or none if that much isn't left.
func (s *Server) RefundByStaff(charge string, amount int64) string {
	s.Lock()
	defer s.Unlock()
	if amount > s.left(s.mustCharge(charge)) {
		return ""
	}
	return s.refund(charge, amount, "succeeded", nil).ID
}

// SetRefund gives a refund another status: "succeeded", "failed" or "canceled". A reason may follow a colon.
func (s *Server) SetRefund(id, status string) {
	s.Lock()
	defer s.Unlock()
	r := s.refunds[slices.IndexFunc(s.refunds, func(r *Refund) bool { return r.ID == id })]
	r.Status, r.FailureReason, _ = strings.Cut(status, ":")
	s.emit("refund.updated", object{"object": "refund", "id": id, "charge": r.Charge})
}

// Dispute opens a payment's dispute or changes it, with a status such as "needs_response", "won" or "lost".
func (s *Server) Dispute(charge string, amount int64, status string) {
	s.Lock()
	defer s.Unlock()
	kind, d := "charge.dispute.updated", s.disputeOf(charge)
	if d == nil {
		kind, d = "charge.dispute.created", &dispute{id: "du_" + s.NextID(), charge: s.mustCharge(charge).ID, created: s.Now()}
		s.disputes = append(s.disputes, d)
	}
	d.amount, d.status = amount, status
	s.emit(kind, object{"object": "dispute", "id": d.id, "charge": charge})
}

// Refunds lists a payment's refunds, the oldest first, whatever their status.
func (s *Server) Refunds(charge string) (refunds []Refund) {
	s.Lock()
	defer s.Unlock()
	for _, r := range s.refunds {
		if r.Charge == charge {
			refunds = append(refunds, *r)
		}
	}
	return refunds
}

// Refunded is what has gone back on a payment, or is on its way.
func (s *Server) Refunded(charge string) int64 {
	s.Lock()
	defer s.Unlock()
	return s.refunded(charge)
}

func (s *Server) refunded(charge string) (sum int64) {
	for _, r := range s.refunds {
		if r.Charge == charge && !r.release && r.Status != "failed" && r.Status != "canceled" {
			sum += r.Amount
		}
	}
	return sum
}

func (c *Charge) captured() int64 {
	if c.Status != "succeeded" {
		return 0
	}
	return c.Amount - c.Uncaptured
}

func (s *Server) left(c *Charge) int64 { return c.captured() - s.refunded(c.ID) }

func (s *Server) charge(id string) *Charge {
	if at := slices.IndexFunc(s.charges, func(c *Charge) bool { return c.ID == id }); at >= 0 {
		return s.charges[at]
	}
	return nil
}

func (s *Server) mustCharge(id string) *Charge {
	c := s.charge(id)
	if c == nil {
		panic(fmt.Sprintf("stripetest: there is no charge %q", id))
	}
	return c
}

func (s *Server) disputeOf(charge string) *dispute {
	if at := slices.IndexFunc(s.disputes, func(d *dispute) bool { return d.charge == charge }); at >= 0 {
		return s.disputes[at]
	}
	return nil
}

func (s *Server) refund(charge string, amount int64, status string, metadata map[string]string) *Refund {
	r := &Refund{ID: "re_" + s.NextID(), Charge: charge, Amount: amount, Status: status, Metadata: metadata, Created: s.Now()}
	s.refunds = append(s.refunds, r)
	s.emit("refund.created", object{"object": "refund", "id": r.ID, "charge": charge})
	return r
}

func (s *Server) emit(kind string, about object) {
	s.events = append(s.events, event{id: "evt_" + s.NextID(), kind: kind, created: s.Now(), data: object{"object": about}})
}
