package report

import (
	"cmp"
	"slices"

	"countersign/guard/internal/index"
	"countersign/store"
)

// Refunding is what was refunded in a period against what was sold in it, in one currency. A refund counts on the day that
// it was made, and a sale on the day of its order.
type Refunding struct {
	Currency store.Currency
	Orders   int
	Sold     store.Cents
	// Refunds are ours and those that the shop made by itself. Chargebacks, credits and replacements aren't among them.
	Refunds  int
	Refunded store.Cents
	// Reasons has the most refunded first.
	Reasons []ReasonRefunds
	// Products has the most refunded first, up to a page of them. MoreProducts is how many others came back.
	Products     []ProductRefunds
	MoreProducts int
}

// ReasonRefunds is the refunds that were given one reason.
type ReasonRefunds struct {
	Reason   string      `json:"reason"`
	Refunds  int         `json:"refunds"`
	Refunded store.Cents `json:"refunded_cents"`
}

// ProductRefunds is what came back of one product, replacements included, against its sales.
type ProductRefunds struct {
	// Product is its SKU, or else its track or title.
	Product   string      `json:"product"`
	Title     string      `json:"title"`
	UnitsSold int         `json:"units_sold"`
	Sold      store.Cents `json:"sold_cents"`
	UnitsBack int         `json:"units_back"`
	Refunded  store.Cents `json:"refunded_cents"`
}

const reportedProducts = 20

func (r reporter) refunding() (list []Refunding) {
	in := func(currency store.Currency) *Refunding {
		i := slices.IndexFunc(list, func(r Refunding) bool { return r.Currency == currency })
		if i < 0 {
			i, list = len(list), append(list, Refunding{Currency: currency})
		}
		return &list[i]
	}
	for cell, total := range r.totals(index.Sales) {
		sum := in(cell.Currency)
		sum.Orders, sum.Sold = total.Count, total.Amount
	}
	for cell, total := range r.totals(index.Refunds) {
		sum := in(cell.Currency)
		sum.Refunds, sum.Refunded = sum.Refunds+total.Count, sum.Refunded+total.Amount
		sum.Reasons = append(sum.Reasons, ReasonRefunds{cell.Name, total.Count, total.Amount})
	}
	for cell, total := range r.totals(index.Returns) {
		sum := in(cell.Currency)
		sum.Products = append(sum.Products, ProductRefunds{Product: cell.Name, Title: total.Title, UnitsBack: total.Units, Refunded: total.Amount})
	}
	for i := range list {
		r.rankRefunds(&list[i])
	}
	slices.SortFunc(list, func(a, b Refunding) int {
		return cmp.Or(b.Orders-a.Orders, b.Refunds-a.Refunds, cmp.Compare(a.Currency, b.Currency))
	})
	return list
}

// rankRefunds orders the reasons and the products, and reads the sales of the products that it keeps.
func (r reporter) rankRefunds(sum *Refunding) {
	slices.SortFunc(sum.Reasons, func(a, b ReasonRefunds) int {
		return cmp.Or(cmp.Compare(b.Refunded, a.Refunded), cmp.Compare(a.Reason, b.Reason))
	})
	slices.SortFunc(sum.Products, func(a, b ProductRefunds) int {
		return cmp.Or(cmp.Compare(b.Refunded, a.Refunded), b.UnitsBack-a.UnitsBack, cmp.Compare(a.Product, b.Product))
	})
	sum.MoreProducts = max(len(sum.Products)-reportedProducts, 0)
	sum.Products = sum.Products[:len(sum.Products)-sum.MoreProducts]
	for i, product := range sum.Products {
		sold := r.totals(index.SalesOf(product.Product))[index.Cell{Currency: sum.Currency}]
		sum.Products[i].UnitsSold, sum.Products[i].Sold = sold.Units, sold.Amount
	}
}
