package simulation

import (
	"fmt"
	"slices"
	"time"

	"countersign/store"
)

// Order is an order as the shop and its biller have it. Amounts are in US cents.
type Order struct {
	// Name is what the gate will know it by. A Channel may set it, and a refund's ID, when it mirrors them.
	Name, PlatformID string
	Email            string
	PlacedAt         time.Time
	Lines            []Line
	Captured         store.Cents
	Voided, Shipped  bool
	Refunds          []Refund
	// Dispute is its one dispute, if that has an ID.
	Dispute Dispute
	// edition counts what has changed in it, other than by our own refunds.
	edition int
}

// Line is an item of an order.
type Line struct {
	Title, SKU string
	Quantity   int
	Price      store.Cents
}

// Refund is a refund on the biller's books.
type Refund struct {
	ID     string
	Amount store.Cents
	At     time.Time
	Failed bool
	// Action and Key are ours. They are empty if staff made it.
	Action store.ActionID
	Key    string
}

// Dispute is a customer's complaint to their bank.
type Dispute struct {
	ID     string
	Amount store.Cents
	At     time.Time
	// Status is open, won or lost.
	Status string
}

// Total is what its lines cost.
func (o *Order) Total() (total store.Cents) {
	for _, l := range o.Lines {
		total += l.Price * store.Cents(l.Quantity)
	}
	return total
}

// Refunded is the running total that an export gives.
func (o *Order) Refunded() (sum store.Cents) {
	for _, r := range o.Refunds {
		if !r.Failed {
			sum += r.Amount
		}
	}
	return sum
}

// Returned is all that has gone back, by refund or by chargeback.
func (o *Order) Returned() store.Cents {
	if o.Dispute.Status == "lost" {
		return o.Refunded() + o.Dispute.Amount
	}
	return o.Refunded()
}

// Left is what the shop still has of it.
func (o *Order) Left() store.Cents { return o.Captured - o.Returned() }

func (o *Order) clone() *Order {
	c := *o
	c.Lines, c.Refunds = slices.Clone(o.Lines), slices.Clone(o.Refunds)
	return &c
}

func dollars(amount store.Cents) string { return store.USD.Format(amount) }

var goods = []string{"Mug", "Kettle", "Apron", "Teapot", "Tray"}

func newLine(place, n int) Line {
	title := goods[place%len(goods)]
	return Line{Title: title, SKU: fmt.Sprint("SKU-", place), Quantity: 1 + n%3, Price: store.Cents(1000 + n/3%4000)}
}

func newOrder(step Step, now time.Time) *Order {
	o := &Order{
		Name: fmt.Sprint("#", 1001+step.Order), PlatformID: fmt.Sprint(5500001 + step.Order), PlacedAt: now,
		Email: fmt.Sprintf("buyer%d@example.org", step.Order%2), Lines: []Line{newLine(0, step.N), newLine(1, step.N/7)},
	}
	if step.Kind == Place {
		o.Captured = o.Total()
	}
	return o
}

// change does to an order what a step says, and tells of it. It returns nothing if that can't happen.
func (r *run) change(o *Order, step Step) string {
	settled := !o.Voided && o.Dispute.Status != "open"
	switch step.Kind {
	case Capture:
		if !o.Voided && o.Captured < o.Total() {
			o.Captured = o.Total()
			return "is captured in full, at " + dollars(o.Captured)
		}
	case Void:
		if settled && o.Returned() == 0 {
			o.Voided, o.Captured = true, 0
			return "is voided"
		}
	case EditDown:
		l := &o.Lines[step.N%len(o.Lines)]
		if cut := l.Price / 2; settled && o.Captured == o.Total() && o.Left() >= cut*store.Cents(l.Quantity) {
			l.Price -= cut
			o.Captured = o.Total()
			return fmt.Sprintf("has %s repriced, and comes to %s", l.Title, dollars(o.Captured))
		}
	case AddItem:
		if settled {
			o.Lines = append(o.Lines, newLine(len(o.Lines), step.N))
			return fmt.Sprintf("gains an item, and comes to %s with %s captured", dollars(o.Total()), dollars(o.Captured))
		}
	case RenameItem:
		l := &o.Lines[step.N%len(o.Lines)]
		l.Title = "New " + l.Title
		return "has an item renamed to " + l.Title
	case Ship:
		if !o.Shipped && !o.Voided {
			o.Shipped = true
			return "ships"
		}
	case ChangeEmail:
		o.Email = fmt.Sprintf("corrected%d@example.org", r.next())
		return "now has the email " + o.Email
	case StaffRefund:
		if settled && o.Left() > 0 {
			refund := Refund{ID: fmt.Sprint("re_staff", r.next()), Amount: r.staffAmount(o, step), At: r.now}
			o.Refunds = append(o.Refunds, refund)
			return fmt.Sprintf("is refunded %s by staff, as %s", dollars(refund.Amount), refund.ID)
		}
	case FailRefund:
		return r.failRefund(o, step)
	default:
		return r.changeDispute(o, step)
	}
	return ""
}

// staffAmount is often the very amount that the customer has asked us for, as when they write in twice.
func (r *run) staffAmount(o *Order, step Step) store.Cents {
	for _, asked := range slices.Backward(r.requests) {
		if step.N%3 == 0 && asked.order == step.Order && asked.amount > 0 && asked.amount <= o.Left() {
			return asked.amount
		}
	}
	return part(o.Left(), step.N/3)
}

// part is all of an amount one time in five, and otherwise up to half of it.
func part(whole store.Cents, n int) store.Cents {
	if n%5 == 0 {
		return whole
	}
	return 1 + store.Cents(n/5)%(whole/2+1)%whole
}

// failRefund fails a refund that had succeeded, if the shop's files have a way to say so.
func (r *run) failRefund(o *Order, step Step) string {
	if len(o.Refunds) == 0 || r.Exports == ListsWithoutID && !r.channel.Live() {
		return ""
	}
	refund := &o.Refunds[step.N%len(o.Refunds)]
	if refund.Failed || refund.Action != "" && r.Exports == Totals && !r.channel.Live() {
		return ""
	}
	refund.Failed = true
	return fmt.Sprintf("has its refund %s of %s fail", refund.ID, dollars(refund.Amount))
}

func (r *run) changeDispute(o *Order, step Step) string {
	switch d := &o.Dispute; {
	case step.Kind == OpenDispute && d.ID == "" && o.Left() > 0:
		*d = Dispute{ID: fmt.Sprint("dp_", r.next()), Amount: part(o.Left(), step.N), At: r.now, Status: "open"}
	case step.Kind == LoseDispute && d.Status == "open":
		d.Status = "lost"
	case step.Kind == WinDispute && d.Status == "open":
		d.Status = "won"
	default:
		return ""
	}
	return fmt.Sprintf("has a dispute for %s, which is %s", dollars(o.Dispute.Amount), o.Dispute.Status)
}
