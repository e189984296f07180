package connect_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/connect"
	"countersign/ui/internal/connect/fake"
	"countersign/ui/internal/connect/shopify"
	"countersign/ui/internal/connect/shopifytest"
	"countersign/ui/internal/connect/stripe"
	"countersign/ui/internal/connect/stripetest"
)

const lead = "lena"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// desk is a store that is connected to a fake. Its functions do the same to either fake.
type desk struct {
	*testing.T
	*fake.Server
	connect.Syncer
	// sell takes an order for four mugs at $10.00.
	sell        func() store.InvoiceID
	refunded    func(store.InvoiceID) int64
	staffRefund func(id store.InvoiceID, cents int64)
	// endRefund makes the order's newest refund succeed or fail.
	endRefund func(id store.InvoiceID, succeeded bool)
	dispute   func(id store.InvoiceID, cents int64, status string)
}

func config(env []string) connect.Config {
	return connect.Config{Getenv: fake.Getenv(env...), Pause: fake.NoPause}
}

func onStripe(t *testing.T) (*desk, *stripetest.Server) {
	s := stripetest.New()
	d := newDesk(t, &s.Server, must(stripe.New(config(s.Env()))))
	d.sell = func() store.InvoiceID {
		return store.InvoiceID(s.Add(stripetest.Charge{Amount: 4000, Email: "ada@example.org", Description: "Mugs"}))
	}
	d.refunded = func(id store.InvoiceID) int64 { return s.Refunded(string(id)) }
	d.staffRefund = func(id store.InvoiceID, cents int64) { s.RefundByStaff(string(id), cents) }
	d.endRefund = func(id store.InvoiceID, succeeded bool) {
		refunds := s.Refunds(string(id))
		s.SetRefund(refunds[len(refunds)-1].ID, map[bool]string{true: "succeeded", false: "failed"}[succeeded])
	}
	d.dispute = func(id store.InvoiceID, cents int64, status string) { s.Dispute(string(id), cents, status) }
	return d, s
}

func onShopify(t *testing.T) (*desk, *shopifytest.Server) {
	s := shopifytest.New()
	d := newDesk(t, &s.Server, must(shopify.New(config(s.Env()))))
	d.sell = func() store.InvoiceID {
		order := shopifytest.Order{Email: "ada@example.org", Customer: "Ada Moss", Lines: []shopifytest.Line{{Title: "Mug", Quantity: 4, Price: 1000}}}
		return store.InvoiceID(s.Order(s.Add(order)).Name)
	}
	d.refunded = func(id store.InvoiceID) int64 { return s.Refunded(string(id)) }
	d.staffRefund = func(id store.InvoiceID, cents int64) { s.RefundByStaff(string(id), cents, nil) }
	d.endRefund = func(id store.InvoiceID, succeeded bool) {
		refunds := s.Order(string(id)).Refunds
		s.SetRefund(string(id), refunds[len(refunds)-1].ID, map[bool]string{true: "SUCCESS", false: "FAILURE"}[succeeded])
	}
	d.dispute = func(id store.InvoiceID, cents int64, status string) {
		s.Dispute(string(id), cents, strings.ToUpper(status))
	}
	return d, s
}

func onBoth(t *testing.T, test func(*desk)) {
	t.Run("stripe", func(t *testing.T) { d, _ := onStripe(t); test(d) })
	t.Run("shopify", func(t *testing.T) { d, _ := onShopify(t); test(d) })
}

// newDesk makes a store that settles externally and goes by the fake's clock, and verifies it in the end.
func newDesk(t *testing.T, server *fake.Server, service connect.Service) *desk {
	clock := func() (now time.Time) {
		server.Change(func() { now = server.Now() })
		return now
	}
	gate := must(guard.Create(guard.Config{Dir: t.TempDir(), Clock: clock}, guard.Setup{Lead: lead}))
	must(gate.ApplyPolicy(lead, strings.Replace(must(gate.Policy()).Text, `settlement = "ledger"`, `settlement = "external"`, 1)))
	t.Cleanup(func() {
		if verdict, err := gate.Verify(context.Background(), guard.Verification{}); err != nil || verdict.Fault != "" {
			t.Error(err, verdict.Fault)
		}
		gate.Close()
		server.Close()
	})
	return &desk{T: t, Server: server, Syncer: connect.Syncer{Service: service, By: lead, Gate: gate}}
}

func (d *desk) sync() connect.Synced {
	d.Helper()
	got, err := d.Sync(d.Context())
	if err != nil || got.Skipped != nil {
		d.Fatalf("sync: %v, skipping %v", err, got.Skipped)
	}
	return got
}

func (d *desk) order(id store.InvoiceID) guard.Invoice { return must(d.Gate.Order(id)) }

func (d *desk) approve(p guard.Proposal) store.ActionID {
	d.Helper()
	p.Customer, p.Reason = d.order(p.Invoice).Customer, "It arrived chipped."
	a := must(d.Gate.Admit(d.Context(), "bot", p))
	a, err := d.Gate.Decide(lead, guard.Decision{Action: a.ID, Choice: guard.Approve})
	if err != nil || a.Status != store.Applied {
		d.Fatalf("approving: %v, %+v", err, a)
	}
	return a.ID
}

// owe sells, syncs, and approves a refund of $25.00.
func (d *desk) owe() (store.InvoiceID, store.ActionID) {
	id := d.sell()
	d.sync()
	return id, d.approve(guard.Proposal{Kind: store.Refund, Invoice: id, Amount: "25.00"})
}

func (d *desk) pay() {
	d.Helper()
	for _, err := range d.Gate.Pay(d.Context(), lead, connect.Payer(d.Gate, d.Service)) {
		if err != nil {
			d.Fatal(err)
		}
	}
}

// expect checks how a payout stands, and what has left the billing system.
func (d *desk) expect(action store.ActionID, state string, refunded int64) guard.Instruction {
	d.Helper()
	in := must(d.Gate.Instruction(action))
	got := string(in.Payout.State)
	switch {
	case in.Settled():
		got = "settled"
	case in.Payout.Stopped:
		got = "stopped"
	case in.Payout.Pending:
		got = "pending"
	}
	if left := d.refunded(in.Invoice); got != state || left != refunded {
		d.Fatalf("%s is %s (%s) with %d refunded, want %s with %d", action, got, in.PayoutResult, left, state, refunded)
	}
	return in
}

func (d *desk) expectLeft(id store.InvoiceID, left store.Cents) {
	d.Helper()
	if order := d.order(id); order.Left != left || order.Doubt != "" {
		d.Fatalf("%s has %d left, with the doubt %q; want %d and none", id, order.Left, order.Doubt, left)
	}
}
