package connect_test

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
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
	"countersign/ui/internal/simulation"
)

// channel is a connector, as the simulation uses one.
type channel struct {
	server  *fake.Server
	service connect.Service
	mirror  func(simulation.Kind, *simulation.Order) bool
	// refunds lists those that the fake has on an order, with their amounts.
	refunds func(order store.InvoiceID) map[string]int64
}

func (c channel) Live() bool { return true }

func (c channel) Mirror(step simulation.Kind, o *simulation.Order) bool { return c.mirror(step, o) }

func (c channel) Deliver(ctx context.Context, gate *guard.Gate, _ simulation.File) error {
	_, err := (&connect.Syncer{Service: c.service, By: simulation.Lead, Gate: gate}).Sync(ctx)
	return err
}

// Pay learns what moved from the fake's books, and not from what the connector says.
func (c channel) Pay(ctx context.Context, gate *guard.Gate, step simulation.Kind, biller simulation.Biller) error {
	payer := connect.Payer(gate, c.service)
	perform := payer.Perform
	payer.Perform = func(ctx context.Context, in guard.Instruction) (string, error) {
		before := c.refunds(in.Invoice)
		switch step {
		case simulation.PayFails:
			c.server.Fail(fake.Decline)
		case simulation.PayHangs:
			c.server.Fail(fake.LoseRequest)
		case simulation.PayUnheard:
			c.server.Fail(fake.LoseReply)
			c.server.AroundWrites(nil, func() { c.server.DownAfter(0) })
		}
		ref, err := perform(ctx, in)
		c.server.Fail()
		c.server.AroundWrites(nil, nil)
		c.server.Up()
		for id, amount := range c.refunds(in.Invoice) {
			if _, old := before[id]; !old {
				biller.Refund(in.Action, in.Key, id, store.Cents(amount))
			}
		}
		return ref, err
	}
	for _, err := range gate.Pay(ctx, simulation.Lead, payer) {
		if err != nil {
			return err
		}
	}
	return nil
}

func viaStripe() channel {
	s := stripetest.New()
	refunds := func(order store.InvoiceID) map[string]int64 {
		standing := map[string]int64{}
		for _, r := range s.Refunds(string(order)) {
			if r.Status != "failed" {
				standing[r.ID] = r.Amount
			}
		}
		return standing
	}
	mirror := func(step simulation.Kind, o *simulation.Order) bool {
		switch step {
		case simulation.Place, simulation.Authorise:
			o.Name = s.Add(stripetest.Charge{Amount: int64(o.Total()), Uncaptured: int64(o.Total() - o.Captured), Email: o.Email})
		case simulation.Capture, simulation.ChangeEmail, simulation.RenameItem:
			s.Edit(o.Name, func(c *stripetest.Charge) {
				c.Uncaptured, c.Email, c.Description = int64(o.Total()-o.Captured), o.Email, o.Lines[0].Title
			})
		case simulation.Void:
			uncaptured := false
			s.Edit(o.Name, func(c *stripetest.Charge) {
				if uncaptured = c.Uncaptured == c.Amount; uncaptured {
					c.Status = "failed"
				}
			})
			return uncaptured
		case simulation.StaffRefund:
			last := &o.Refunds[len(o.Refunds)-1]
			last.ID = s.RefundByStaff(o.Name, int64(last.Amount))
			return last.ID != ""
		case simulation.FailRefund:
			s.SetRefund(newlyFailed(o, refunds(store.InvoiceID(o.Name))), "failed")
		case simulation.OpenDispute, simulation.LoseDispute, simulation.WinDispute:
			s.Dispute(o.Name, int64(o.Dispute.Amount), strings.Replace(o.Dispute.Status, "open", "needs_response", 1))
		default: // a payment has no lines to edit, and doesn't ship
			return false
		}
		return true
	}
	return channel{&s.Server, must(stripe.New(config(s.Env()))), mirror, refunds}
}

func newlyFailed(o *simulation.Order, standing map[string]int64) string {
	return o.Refunds[slices.IndexFunc(o.Refunds, func(r simulation.Refund) bool { return r.Failed && standing[r.ID] > 0 })].ID
}

func viaShopify() channel {
	s := shopifytest.New()
	refunds := func(order store.InvoiceID) map[string]int64 {
		standing := map[string]int64{}
		for _, r := range s.Order("#" + string(order.Key())).Refunds {
			for _, t := range r.Transactions {
				if t.Status != "FAILURE" {
					standing[r.ID] += t.Amount
				}
			}
		}
		return standing
	}
	mirror := func(step simulation.Kind, o *simulation.Order) bool {
		switch step {
		case simulation.Place, simulation.Authorise:
			s.Add(shopifytest.Order{ID: o.PlatformID, Name: o.Name, Unpaid: true})
		case simulation.EditDown: // what Shopify has captured never falls
			return false
		case simulation.Void:
			if len(s.Order(o.Name).Payments) > 0 {
				return false
			}
		case simulation.StaffRefund:
			last := &o.Refunds[len(o.Refunds)-1]
			last.ID = s.RefundByStaff(o.Name, int64(last.Amount), nil)
			return last.ID != ""
		case simulation.FailRefund:
			s.SetRefund(o.Name, newlyFailed(o, refunds(store.InvoiceID(o.Name))), "FAILURE")
		case simulation.OpenDispute, simulation.LoseDispute, simulation.WinDispute:
			s.Dispute(o.Name, int64(o.Dispute.Amount), strings.ToUpper(strings.Replace(o.Dispute.Status, "open", "needs_response", 1)))
			return true
		}
		s.Edit(o.Name, func(theirs *shopifytest.Order) { copyOrder(theirs, o) })
		return true
	}
	return channel{&s.Server, must(shopify.New(config(s.Env()))), mirror, refunds}
}

func copyOrder(theirs *shopifytest.Order, o *simulation.Order) {
	theirs.Email = o.Email
	theirs.Lines = append(theirs.Lines, make([]shopifytest.Line, len(o.Lines)-len(theirs.Lines))...)
	for i, l := range o.Lines {
		theirs.Lines[i] = shopifytest.Line{ID: theirs.Lines[i].ID, Title: l.Title, SKU: l.SKU, Quantity: l.Quantity, Price: int64(l.Price)}
	}
	due := int64(o.Captured)
	for _, payment := range theirs.Payments {
		due -= payment.Amount
	}
	if due > 0 {
		theirs.Payments = append(theirs.Payments, shopifytest.Payment{Amount: due})
	}
	if o.Shipped {
		theirs.Fulfilment = "FULFILLED"
	}
	if o.Voided {
		theirs.Cancelled = o.PlacedAt
	}
}

// clocked keeps a fake's clock with the simulation's, which only the gate can tell.
type clocked struct {
	channel
	gate *guard.Gate
}

func (c *clocked) now() time.Time {
	if c.gate == nil {
		return simulation.Start
	}
	return c.gate.Now()
}

func (c *clocked) Deliver(ctx context.Context, gate *guard.Gate, file simulation.File) error {
	c.server.Change(func() { c.gate = gate })
	return c.channel.Deliver(ctx, gate, file)
}

// CONSOLE_TEST_CONNECTOR_HISTORIES asks for a longer run.
func TestSimulation(t *testing.T) {
	histories := must(strconv.ParseUint(cmp.Or(os.Getenv("CONSOLE_TEST_CONNECTOR_HISTORIES"), "6"), 10, 64))
	for name, start := range map[string]func() channel{"stripe": viaStripe, "shopify": viaShopify} {
		t.Run(name, func(t *testing.T) {
			play := func(h simulation.History) simulation.Result {
				dir := must(os.MkdirTemp("", "simulation"))
				defer os.RemoveAll(dir)
				c := &clocked{channel: start()}
				defer c.server.Close()
				c.server.SetClock(c.now)
				return simulation.Run(t.Context(), h, guard.Config{Dir: dir}, c)
			}
			payments := 0
			for seed := range histories {
				history := simulation.Generate(seed)
				got := play(history)
				if payments += got.Payments; len(got.Broken) > 0 {
					t.Fatal(play(simulation.Shrink(history, func(h simulation.History) bool { return len(play(h).Broken) > 0 })))
				}
			}
			t.Logf("%d histories made %d payments", histories, payments)
			if payments < int(histories) {
				t.Error("that is too few to show anything")
			}
		})
	}
}
