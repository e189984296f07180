package index

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"countersign/guard/internal/orders"
	"countersign/store"
)

// Outside is the reason under which the refunds that the shop made by itself are counted.
const Outside = "refunded in the shop"

// order is kept for each order number that has an action or a refund.
type order struct {
	Actions []store.ActionID `json:"actions,omitempty"`
	// Counted has what came back, for each order of that number.
	Counted map[store.InvoiceID][]posting `json:"counted,omitempty"`
}

var (
	orderRows = store.NewDerived[order]("index_orders")
	// stale has the orders that an import changed, until they are counted again.
	stale = store.NewDerived[bool]("index_stale")
)

func staleOrders(tx *store.Tx) []string { return firstKeys(tx, stale, stride) }

func orderKey(id store.InvoiceID) string { return keyOf(string(id.Key())) }

// ActionsOn lists the actions that name an order, however they spell it.
func ActionsOn(tx *store.Tx, id store.InvoiceID) []store.ActionID {
	row, _ := orderRows.Get(tx, orderKey(id))
	return row.Actions
}

// Product is what tells a line's product from others. It is empty for shipping, a fee or a discount.
func Product(line store.Line) string {
	if line.Kind == store.LineFee || line.Kind == store.LineShipping || line.Amount < 0 {
		return ""
	}
	return clipped(cmp.Or(line.SKU, string(line.Track), line.Title))
}

// RecentReturns counts a product's orders on the last days on which it sold, and those of them in which it came back.
func RecentReturns(tx *store.Tx, line store.Line) (sold, returned int) {
	const sellingDays = 90
	days, last := 0, ""
	for cell, total := range cells(totals.Backward(tx, keyOf(string(SalesOf(Product(line)))))) {
		if cell.Day != last {
			days, last = days+1, cell.Day
		}
		if cell.Day == "" || days > sellingDays {
			break
		}
		sold, returned = sold+total.Count, returned+total.Part
	}
	return sold, returned
}

func captured(invoice store.Invoice) store.Cents {
	if invoice.Moved || invoice.Payment == store.PaymentUnpaid || invoice.Payment == store.PaymentVoided {
		return 0
	}
	return max(invoice.Total-invoice.Uncaptured, 0)
}

// sales is what an order adds to the shop's sales, and to each product's.
func sales(invoice store.Invoice) []posting {
	if captured(invoice) == 0 {
		return nil
	}
	postings := []posting{{Sales, invoice.Date, "", invoice.Currency, Total{Count: 1, Amount: captured(invoice)}}}
	seen := map[string]bool{}
	for _, line := range invoice.Lines {
		if product := Product(line); product != "" {
			sold := Total{Count: oneIf(!seen[product]), Units: line.Units(), Amount: line.Amount}
			postings, seen[product] = append(postings, posting{SalesOf(product), invoice.Date, "", invoice.Currency, sold}), true
		}
	}
	return postings
}

// order notes more actions on an order, and counts again what has come back from it.
func (f *follower) order(id store.InvoiceID, met []store.ActionID) {
	row, _ := orderRows.Get(f.tx, orderKey(id))
	row.Actions = slices.Concat(row.Actions, met)
	slices.SortFunc(row.Actions, func(a, b store.ActionID) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	row.Actions = slices.Compact(row.Actions)
	if invoice, ok := f.reader.Anyones("", id); ok {
		if row.Counted == nil {
			row.Counted = map[store.InvoiceID][]posting{}
		}
		f.post(row.Counted[invoice.ID], -1)
		row.Counted[invoice.ID] = f.returns(invoice)
		f.post(row.Counted[invoice.ID], 1)
	}
	orderRows.Put(f.tx, orderKey(id), row)
}

// returns is what has come back from an order, through the gate and outside it.
func (f *follower) returns(stored store.Invoice) (postings []posting) {
	balance, back := f.reader.Balance(stored), map[string]bool{}
	invoice := balance.Invoice // in the scale that the store now counts in
	add := func(at time.Time, terms store.Terms) {
		for product, total := range shares(invoice, terms) {
			postings, back[product] = append(postings, posting{Returns, at, product, invoice.Currency, total}), true
		}
	}
	for _, claim := range balance.Claims() {
		if claim.Action == "" || claim.Status != store.Applied || claim.Lost {
			continue
		}
		if a, _ := store.Actions.Get(f.tx, claim.Action); refunds(a) || a.Is(store.Replacement) {
			add(a.DecidedAt, store.Terms{Lines: claim.Lines, Units: claim.Units, Amount: claim.Amount})
		}
	}
	for _, refund := range balance.Outside {
		if at := cmp.Or(refund.At, invoice.Date); refund.Amount > 0 {
			postings = append(postings, posting{Refunds, at, Outside, invoice.Currency, Total{Count: 1, Amount: refund.Amount}})
			add(at, store.Terms{Lines: refund.Lines, Units: unitsOf(balance, refund), Amount: refund.Amount})
		}
	}
	// Its row has what the last file said. Where files disagree, the sale is what the gate takes to have been collected.
	if more := balance.Captured - captured(invoice); more != 0 {
		sale := Total{Count: oneIf(balance.Captured > 0) - oneIf(captured(invoice) > 0), Amount: more}
		postings = append(postings, posting{Sales, invoice.Date, "", invoice.Currency, sale})
	}
	for _, product := range slices.Sorted(maps.Keys(back)) {
		if captured(invoice) > 0 {
			postings = append(postings, posting{SalesOf(product), invoice.Date, "", invoice.Currency, Total{Part: 1}})
		}
	}
	return postings
}

// unitsOf finds the units that an outside refund named, which its claim has.
func unitsOf(balance orders.Balance, refund store.PastRefund) map[store.LineID]int {
	for _, claim := range balance.Claims() {
		if claim.Action == "" && claim.Amount == refund.Amount && slices.Equal(claim.Lines, refund.Lines) {
			return claim.Units
		}
	}
	return nil
}

// shares divides a refund among the products on its lines, by their prices. A bare amount names no product, unless it is
// the whole order.
func shares(invoice store.Invoice, terms store.Terms) map[string]Total {
	whole := len(terms.Lines) == 0 && terms.Amount > 0 && terms.Amount >= captured(invoice)
	named := map[store.LineID]bool{}
	for _, id := range terms.Lines {
		named[id] = true
	}
	lines := slices.DeleteFunc(slices.Concat(invoice.Lines, invoice.Removed), func(line store.Line) bool { return !named[line.ID] })
	if whole {
		lines = invoice.Lines
	}
	var price store.Cents
	for _, line := range lines {
		price += max(line.Price(0, terms.UnitsOf(line)), 0)
	}
	found := map[string]Total{}
	for _, line := range lines {
		if product := Product(line); product != "" {
			share := line.Price(0, terms.UnitsOf(line))
			if terms.Amount < price {
				share = store.Cents(float64(share) * float64(terms.Amount) / float64(price))
			}
			sum := found[product]
			found[product] = Total{Count: 1, Units: sum.Units + terms.UnitsOf(line), Amount: sum.Amount + share, Title: clipped(line.Title)}
		}
	}
	return found
}
