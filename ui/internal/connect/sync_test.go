package connect_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/store/shopfile"
	"countersign/ui/internal/connect"
	"countersign/ui/internal/connect/shopifytest"
	"countersign/ui/internal/connect/stripetest"
)

func (d *desk) load(csv string) {
	d.Helper()
	file := must(shopfile.Read(d.Context(), strings.NewReader(csv), shopfile.Options{Name: "export.csv"}))
	file.AsOf = d.Gate.Now()
	if got := must(d.Gate.Import(d.Context(), lead, file.Shop, guard.Importing{})); file.Skipped != nil || got.Skipped != nil {
		d.Fatalf("skipped %v and %v", file.Skipped, got.Skipped)
	}
}

func (d *desk) customers() (n int) {
	for range d.Gate.Customers() {
		n++
	}
	return n
}

func (d *desk) records() (n int) {
	for range d.Gate.Trail(0) {
		n++
	}
	return n
}

func TestSyncFindsADisputeThatWasOpenedAndLostSinceTheLast(t *testing.T) {
	onBoth(t, func(d *desk) {
		id := d.sell()
		for range 2 { // the second leaves the order behind
			d.Advance(time.Hour)
			d.sync()
		}
		d.dispute(id, 1500, "lost")
		d.Advance(time.Hour)
		d.sync()
		d.expectLeft(id, 2500)
	})
}

func TestSyncFollowsRefundsAndDisputes(t *testing.T) {
	onBoth(t, func(d *desk) {
		id := d.sell()
		for _, step := range []struct {
			change func()
			left   store.Cents
			open   int
		}{
			{func() {}, 4000, 0},
			{func() { d.staffRefund(id, 500); d.staffRefund(id, 500) }, 3000, 0},
			{func() { d.endRefund(id, false) }, 3500, 0},
			{func() { d.dispute(id, 2000, "needs_response") }, 3500, 1},
			{func() { d.dispute(id, 2000, "lost") }, 1500, 0},
		} {
			step.change()
			d.Advance(time.Hour)
			d.sync()
			d.expectLeft(id, step.left)
			open := 0
			for range d.Gate.Disputes() {
				open++
			}
			if open != step.open {
				d.Fatalf("%d disputes are open, want %d", open, step.open)
			}
		}
		before := d.records()
		d.All = true
		if got := d.sync(); got.Orders != 1 || got.Changed != 0 || d.records() != before {
			d.Errorf("reading it all again gave %+v, and %d more records", got, d.records()-before)
		}
	})
}

func TestASyncThatIsCutShortResumes(t *testing.T) {
	onBoth(t, func(d *desk) {
		var ids []store.InvoiceID
		for range 130 {
			ids = append(ids, d.sell())
		}
		d.Advance(time.Hour)
		d.Progress = func(read, _ int) {
			if read == 100 {
				d.DownAfter(0)
			}
		}
		if got, err := d.Sync(d.Context()); !errors.Is(err, connect.ErrPassing) || got.Orders != 100 {
			d.Fatalf("it stored %d orders, and ended with %v", got.Orders, err)
		}
		d.Up()
		d.Progress = nil
		d.staffRefund(ids[50], 500) // one that has been read
		ids = append(ids, d.sell())
		d.Advance(time.Hour)
		if got := d.sync(); !got.Resumed || got.Orders < 32 || got.Orders > 34 {
			d.Errorf("it went on with %+v, want the other 30 orders and the 2 that are new or changed", got)
		}
		for _, id := range ids {
			d.order(id)
		}
		d.expectLeft(ids[50], 3500)
	})
}

func TestAnotherAccountStartsAfresh(t *testing.T) {
	d, _ := onStripe(t)
	d.Advance(time.Hour)
	d.sync()
	other, _ := onStripe(t)
	other.sell()
	d.Service = other.Service
	if got := d.sync(); got.Orders != 1 {
		t.Errorf("it read %d of the other account's orders", got.Orders)
	}
}

func TestWatchOutlastsAnOutageAndNotARefusedKey(t *testing.T) {
	d, s := onStripe(t)
	d.sell()
	d.DownAfter(0)
	var heard []string
	err := d.Watch(context.Background(), 0, func(got connect.Synced, err error) {
		heard = append(heard, fmt.Sprint(got.Orders, err != nil))
		if d.Up(); err == nil {
			s.Deny("GET events")
		}
	})
	if !errors.Is(err, connect.ErrAccess) || fmt.Sprint(heard) != "[0 true 1 false]" {
		t.Errorf("it reported %v, and ended with %v", heard, err)
	}
}

func TestAFailedPaymentIsNoOrder(t *testing.T) {
	d, s := onStripe(t)
	declined := s.Add(stripetest.Charge{Amount: 4000, PaymentIntent: "pi_1", Status: "failed"})
	debit := s.Add(stripetest.Charge{Amount: 4000, Status: "pending"})
	d.sync()
	s.Edit(debit, func(c *stripetest.Charge) { c.Status = "failed" })
	d.sync()
	if _, err := d.Gate.Order(store.InvoiceID(declined)); !errors.Is(err, guard.ErrNotFound) {
		t.Errorf("looking for the declined payment: %v", err)
	}
	if got := d.order(store.InvoiceID(debit)).Payment; got != store.PaymentVoided {
		t.Errorf("the debit that bounced is %q", got)
	}
}

// sameAfterSync approves a refund of a line of an exported order, then syncs and pays.
func (d *desk) sameAfterSync(id store.InvoiceID, p guard.Proposal, left store.Cents, refunded int64) {
	d.Helper()
	summary := func() string {
		order := d.order(id)
		text := fmt.Sprint(order.ID, order.Customer, order.Total, order.Captured, order.Fulfilment, d.customers())
		for _, line := range order.Lines {
			text += fmt.Sprint(" ", line.ID, line.Title, line.Quantity, line.Amount)
		}
		return text
	}
	before, action := summary(), d.approve(p)
	d.Advance(time.Minute)
	d.pay()
	d.expect(action, "settled", refunded)
	if d.sync(); summary() != before {
		d.Errorf("from the export: %s\n after the sync: %s", before, summary())
	}
	d.expectLeft(id, left)
}

func TestStripesExportHasTheSameOrders(t *testing.T) {
	for _, id := range []string{"ch_1", "pi_1"} {
		d, s := onStripe(t)
		s.Add(stripetest.Charge{ID: "ch_1", PaymentIntent: "pi_1", Amount: 6000, Email: "Ada@example.org", Description: "Workshop"})
		s.RefundByStaff("ch_1", 1500)
		d.refunded = func(store.InvoiceID) int64 { return s.Refunded("ch_1") }
		d.load("id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Description,Status,Customer ID,Customer Email\n" +
			id + "," + time.Now().UTC().Format(time.DateTime) + ",60.00,15.00,usd,true,Workshop,Paid,,Ada@example.org\n")
		d.sameAfterSync(store.InvoiceID(id), guard.Proposal{Kind: store.Refund, Invoice: store.InvoiceID(id), Amount: "10.00"}, 3500, 2500)
	}
}

func TestShopifysExportHasTheSameOrders(t *testing.T) {
	for _, id := range []string{"5001", ""} {
		d, s := onShopify(t)
		s.Add(shopifytest.Order{Name: "#10010", Lines: []shopifytest.Line{{Title: "Vase", Price: 900}}, Email: "ada@example.org"})
		s.Add(shopifytest.Order{
			ID: "5001", Name: "#1001", Email: "Ada@example.org", Customer: "Ada Moss", Fulfilment: "FULFILLED", Shipping: 500,
			Lines: []shopifytest.Line{{Title: "Mug - Blue", SKU: "MUG", Quantity: 3, Price: 1500, Tax: 360}, {Title: "Lamp", Price: 2000, Tax: 160}},
		})
		s.RefundByStaff("#1001", 700, nil)
		d.load("Name,Email,Financial Status,Fulfillment Status,Currency,Subtotal,Shipping,Taxes,Total,Created at,Lineitem quantity," +
			"Lineitem name,Lineitem price,Lineitem sku,Lineitem taxable,Billing Name,Refunded Amount,Id\n" +
			"#1001,Ada@example.org,partially_refunded,fulfilled,USD,65.00,5.00,5.20,75.20," + time.Now().Format("2006-01-02 15:04:05 -0700") +
			",3,Mug - Blue,15.00,MUG,true,Ada Moss,7.00," + id + "\n#1001,Ada@example.org,,,,,,,,,1,Lamp,20.00,,true,,,\n")
		mugs := d.order("1001").Lines[0]
		d.sameAfterSync("#1001", guard.Proposal{
			Kind: store.Refund, Invoice: "#1001", Lines: []store.LineID{mugs.ID}, Units: map[store.LineID]int{mugs.ID: 1},
		}, 7520-700-mugs.Price(0, 1), 700+int64(mugs.Price(0, 1)))
		if order := s.Order("#1001"); order.Refunds[1].Units[order.Lines[0].ID] != 1 {
			t.Errorf("the refund is %+v", order.Refunds[1])
		}
	}
}
