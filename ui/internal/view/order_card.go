package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
)

// Lines are the invoice's lines that an action is for, which an edit can choose from.
func Lines(c guard.Card) []store.Line {
	if c.Bill == nil {
		return nil
	}
	asked := map[store.LineID]bool{}
	for _, id := range c.Lines {
		asked[id] = true
	}
	return slices.DeleteFunc(slices.Concat(c.Bill.Lines, c.Bill.Removed), func(l store.Line) bool { return !asked[l.ID] })
}

// Portion is some units of a line.
type Portion struct {
	store.Line
	// Count is how many units, and Before how many others have been taken, which decides where odd cents fall.
	Count, Before int
}

// Cost is what its units come to.
func (p Portion) Cost() store.Cents { return p.Price(p.Before, p.Count) }

// Share writes 1 of 3 × $15.00. It leaves out a price that isn't known, that is the line's, or that odd cents would keep
// from multiplying out.
func (p Portion) Share(currency store.Currency) string {
	share, count := fmt.Sprintf("%d of %d", p.Count, p.Units()), store.Cents(max(p.Count, 1))
	if p.Amount == 0 || p.Units() == 1 || p.Cost()%count != 0 {
		return share
	}
	return share + " × " + currency.Format(p.Cost()/count)
}

// Name is the line's title, with its SKU or its artist.
func (p Portion) Name() string { return Line(dotted(p.Title, cmp.Or(p.SKU, p.Artist))) }

// Portions are the units that an action is for.
func Portions(c guard.Card) (portions []Portion) {
	for _, line := range Lines(c) {
		p := Portion{Line: line, Count: c.UnitsOf(line)}
		p.Before = max(line.Units()-max(c.Bill.UnitsLeft[line.ID], p.Count), 0)
		portions = append(portions, p)
	}
	return portions
}

// addingUpTo moves the odd cents so that portions come to an action's amount, if any way of placing them does. The
// amount was fixed when the action was priced, and other units of its lines may have been taken or freed since.
func addingUpTo(amount store.Cents, portions []Portion) []Portion {
	moved := slices.Clone(portions)
	for i := range moved { // a line's first units are its cheapest, and its last the dearest
		moved[i].Before = 0
		amount -= moved[i].Cost()
	}
	for i, p := range moved {
		if amount > 0 {
			moved[i].Before = max(p.Units()-p.Count, 0)
			amount -= moved[i].Cost() - p.Cost()
		}
	}
	if amount != 0 {
		return portions
	}
	return moved
}

// Goods names what an action is for in a few words: 2 × Mug, Lamp.
func Goods(c guard.Card) string {
	var names []string
	for _, p := range Portions(c) {
		if p.Units() > 1 {
			p.Title = fmt.Sprintf("%d × %s", p.Count, p.Title)
		}
		names = append(names, p.Title)
	}
	return Line(brief(join(names, ", ")))
}

// PortionsLeft are the units of an order that can still be asked for.
func PortionsLeft(order guard.Invoice) (portions []Portion) {
	for _, line := range order.Lines {
		if left := order.UnitsLeft[line.ID]; left > 0 {
			portions = append(portions, Portion{Line: line, Count: left, Before: line.Units() - left})
		}
	}
	return portions
}

func wholeOrder(order guard.Invoice) (portions []Portion) {
	for _, line := range order.Lines {
		portions = append(portions, Portion{Line: line, Count: line.Units()})
	}
	return portions
}

// items lists what is asked for. A request that names no item has the whole order instead, faintly.
func (r *rows) items(c guard.Card) {
	switch portions := Portions(c); {
	case portions != nil:
		r.portions(*c.Bill, addingUpTo(c.Amount, portions), Plain)
	case c.Bill != nil:
		if !c.OnOrder && len(c.Bill.Lines) > 0 {
			r.put(Progress, "For", Plain, "an amount, and no particular item. The order has:")
		}
		r.portions(*c.Bill, wholeOrder(*c.Bill), Faint)
	}
}

func (r *rows) portions(order guard.Invoice, portions []Portion, tone Tone) {
	// Downloads come one at a time, and counting them would be noise.
	counted := slices.ContainsFunc(portions, func(p Portion) bool { return p.Units() > 1 || p.Kind == store.LineItem && p.Track == "" })
	widest := 0
	for _, p := range portions {
		widest = max(widest, len([]rune(order.Currency.Format(p.Cost()))))
	}
	for _, p := range portions {
		var aside []string
		if counted && (p.Kind == store.LineItem || p.Units() > 1) {
			aside = append(aside, p.Share(order.Currency))
		}
		if !order.Unpriced {
			aside = append(aside, fmt.Sprintf("%*s", widest, order.Currency.Format(p.Cost())))
		}
		name := p.Name()
		if order.Fulfilment == store.PartlyFulfilled && p.Fulfilment == store.Unfulfilled {
			name += " · not shipped"
		}
		*r = append(*r, Row{Label: "Item", Part: Item, Tone: tone, Text: name, Aside: strings.Join(aside, "   ")})
	}
}

func (r *rows) orderOf(c guard.Card, now time.Time) {
	if c.Bill == nil {
		if c.Invoice != "" {
			r.add("Order", Held, "%s, not among this customer's", c.Invoice)
		}
		return
	}
	bill, part := *c.Bill, ""
	if others := itemsIn(bill.Lines) - itemsIn(Lines(c)); len(c.Lines) > 0 && others > 0 {
		part = Count(others, "other item")
	}
	if c.Refunds() && c.Amount > 0 { // the title has it
		bill.PaymentMethod = ""
	}
	r.order(bill, part, now)
	var asked store.Cents
	if c.Status == store.Held && c.Draws() {
		asked = c.Amount
	}
	r.money(bill, asked, "in other holds")
	for _, doubt := range []string{bill.Doubt, bill.Unverified} {
		if !slices.ContainsFunc(c.Findings, func(f store.Finding) bool { return strings.Contains(f.Text, doubt) }) {
			r.add("Doubt", Held, "%s", doubt)
		}
	}
	if !c.Is(store.AddressChange) {
		r.add("Address", Plain, "%s", bill.Text.Address)
	}
}

func itemsIn(lines []store.Line) (n int) {
	for _, line := range lines {
		if line.Kind == store.LineItem {
			n++
		}
	}
	return n
}

// PlatformIDs are what finds an order in the shop's own system.
func PlatformIDs(order guard.Invoice) string {
	return Line(dotted(labelled("order", order.PlatformID), labelled("payment", order.PaymentID)))
}

// OrderCard lays out an order by itself.
func OrderCard(order guard.Invoice, now time.Time) Card {
	var r rows
	r.put(Alert, "Doubt", Held, "%s", order.Doubt)
	r.put(Alert, "Doubt", Held, "%s", order.Unverified)
	portions := wholeOrder(order)
	r.portions(order, portions, Plain)
	for i, p := range portions {
		if left := order.UnitsLeft[p.ID]; left < p.Units() {
			r[len(r)-len(portions)+i].Text += fmt.Sprintf(" · %d left", left)
		}
	}
	r.order(order, "", now)
	r.money(order, 0, "waiting")
	r.add("Address", Plain, "%s", order.Text.Address)
	for _, refund := range order.Outside {
		r.add("Outside", Plain, "%s was refunded outside the console", order.Currency.Format(refund.Amount))
	}
	r.add("Platform", Faint, "%s", PlatformIDs(order))
	title := Line(fmt.Sprintf("Order %s for %s", order.Name(), order.Currency.Format(order.Total)))
	return Card{Title: title, Standing: OrderState(order), Tone: Faint, Rows: r}
}

// OrderState says in a word or two what has become of an order. It is empty for one that is paid and has no more to say.
func OrderState(order guard.Invoice) string {
	switch {
	case order.Cancelled:
		return "cancelled"
	case order.Payment == store.PaymentUnpaid || order.Payment == store.PaymentVoided:
		return string(order.Payment)
	case !order.DeliveredAt.IsZero():
		return "delivered"
	}
	return fulfilmentWords[order.Fulfilment]
}

var fulfilmentWords = map[store.Fulfilment]string{
	store.Unfulfilled: "not shipped", store.PartlyFulfilled: "partly shipped", store.Fulfilled: "shipped",
}

func (r *rows) order(order guard.Invoice, part string, now time.Time) {
	tone, risk, cancelled := Plain, "", ""
	if order.Risk != "" {
		risk = string(order.Risk) + " risk"
	}
	if order.Cancelled {
		cancelled = "cancelled"
	}
	if order.Cancelled || order.Risk == store.RiskHigh || order.Risk == store.RiskMedium {
		tone = Held
	}
	placed := fmt.Sprintf("%s, placed %s", order.Name(), Ago(order.Date, now))
	tags := labelled("tagged", brief(join(order.Text.Tags, ", ")))
	r.add("Order", tone, "%s", dotted(placed, cancelled, tags, risk, part, labelled("paid by", order.PaymentMethod)))

	shipped, delivered := fulfilmentWords[order.Fulfilment], ""
	if order.Shipped() && !order.FulfilledAt.IsZero() {
		shipped += " " + Ago(order.FulfilledAt, now)
	}
	if !order.DeliveredAt.IsZero() {
		delivered = "delivered " + Ago(order.DeliveredAt, now)
	}
	r.add("Shipping", Plain, "%s", dotted(join([]string{shipped, delivered}, ", "), brief(order.Text.Tracking)))
}

// money is an order's balance, with what would be left once the amount asked for is paid. held names what is in holds.
func (r *rows) money(order guard.Invoice, asked store.Cents, held string) {
	format, tone := order.Currency.Format, Plain
	unlessZero := func(name string, amount store.Cents) string {
		if amount == 0 {
			return ""
		}
		return name + " " + format(amount)
	}
	paid := "paid " + format(order.Captured)
	if order.Captured != order.Total {
		paid += " of " + format(order.Total)
	}
	left := "left " + format(order.Left)
	switch {
	case order.LeftAtMost > order.Left:
		left, tone = fmt.Sprintf("left %s, or at most %s", format(order.Left), format(order.LeftAtMost)), Held
	case asked > order.Left:
		left, tone = "only "+format(order.Left)+" left", Blocked
	case asked > 0:
		left = "left after this " + format(order.Left-asked)
	}
	r.add("Money", tone, "%s", dotted(paid, "refunded "+format(order.Refunded-order.ChargedBack-order.Owed),
		unlessZero("owed", order.Owed), unlessZero("charged back", order.ChargedBack), unlessZero(held, order.Held), left))
}
