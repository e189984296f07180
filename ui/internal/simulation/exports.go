package simulation

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/store"
)

// File is an export on its way to the gate.
type File struct {
	Name, Text string
	// SavedAt is the time that it claims, which for a copy is later than the truth. Dated says that a person vouches for it.
	SavedAt time.Time
	Dated   bool
}

// export is the shop as it stood when a file was made. Its orders are nil until they are placed.
type export struct {
	at     time.Time
	orders [ordersInShop]*Order
	// lists says that it is the lists of refunds and disputes, and not the orders.
	lists bool
}

func (r *run) snapshot(lists bool) export {
	e := export{at: r.now, lists: lists}
	for i, o := range r.orders {
		if o != nil {
			e.orders[i] = o.clone()
		}
	}
	return e
}

func (e export) hasOrderAfter(t time.Time) bool {
	return slices.ContainsFunc(e.orders[:], func(o *Order) bool { return o != nil && o.PlacedAt.After(t) })
}

func stamp(t time.Time) string { return t.In(shopZone).Format("2006-01-02 15:04:05 -0700") }

var shopZone = time.FixedZone("", -5*60*60)

func plain(amount store.Cents) string { return store.USD.Plain(amount) }

// table writes a row or more for each order. It is empty if there is none.
func (e export) table(header string, rowsOf func(*Order) [][]string) string {
	var out strings.Builder
	w := csv.NewWriter(&out)
	for _, o := range e.orders {
		if o != nil {
			_ = w.WriteAll(rowsOf(o)) // a Builder never fails
		}
	}
	if out.Len() == 0 {
		return ""
	}
	return header + "\n" + out.String()
}

// files are the export as the shop's programs write it.
func (e export) files(h History) (files []File) {
	add := func(name, text string) {
		if text != "" {
			files = append(files, File{Name: name, Text: text, SavedAt: e.at})
		}
	}
	switch {
	case !e.lists && h.Exports.hasTotals():
		add("orders_export.csv", e.table(shopifyHeader, shopifyRows))
	case !e.lists:
		add("orders.csv", e.table("email,invoice_id,date,item,sku,quantity,unit_price,currency,payment_status,amount_paid", plainRows))
	default:
		if h.Exports != Totals {
			add("refunds.csv", e.table("refund_id,invoice_id,date,amount,status", func(o *Order) [][]string { return refundRows(o, h) }))
		}
		add("disputes.csv", e.table("dispute_id,invoice_id,date,amount,status", disputeRows))
	}
	return files
}

func (e Exports) hasTotals() bool { return e == Totals || e == TotalsAndLists }

const shopifyHeader = "Name,Email,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku," +
	"Financial Status,Fulfillment Status,Currency,Subtotal,Total,Refunded Amount,Outstanding Balance,Id"

func paymentStatus(o *Order) string {
	switch {
	case o.Voided:
		return "voided"
	case o.Captured == 0:
		return "authorized"
	case o.Captured < o.Total():
		return "partially_paid"
	}
	return "paid"
}

func shopifyRows(o *Order) (rows [][]string) {
	status, fulfilment := paymentStatus(o), "unfulfilled"
	if status == "paid" && o.Refunded() >= o.Captured {
		status = "refunded"
	} else if status == "paid" && o.Refunded() > 0 {
		status = "partially_refunded"
	}
	if o.Shipped {
		fulfilment = "fulfilled"
	}
	head := []string{status, fulfilment, "USD", plain(o.Total()), plain(o.Total()), plain(o.Refunded()), plain(o.Total() - o.Captured), o.PlatformID}
	for _, l := range o.Lines {
		rows = append(rows, append([]string{o.Name, o.Email, stamp(o.PlacedAt), fmt.Sprint(l.Quantity), l.Title, plain(l.Price), l.SKU}, head...))
		head = make([]string, len(head))
	}
	return rows
}

func plainRows(o *Order) (rows [][]string) {
	for _, l := range o.Lines {
		rows = append(rows, []string{
			o.Email, o.Name, stamp(o.PlacedAt), l.Title, l.SKU, fmt.Sprint(l.Quantity), plain(l.Price), "USD", paymentStatus(o), plain(o.Captured),
		})
	}
	return rows
}

func refundRows(o *Order, h History) (rows [][]string) {
	for _, r := range o.Refunds {
		status := "succeeded"
		if r.Failed {
			status = "failed"
		}
		if h.Exports == ListsWithoutID {
			r.ID = ""
		}
		when := stamp(r.At)
		if h.DaysOnly {
			when = when[:len(time.DateOnly)]
		}
		rows = append(rows, []string{r.ID, strings.TrimPrefix(o.Name, "#"), when, plain(r.Amount), status})
	}
	return rows
}

func disputeRows(o *Order) [][]string {
	if d := o.Dispute; d.ID != "" {
		return [][]string{{d.ID, o.Name, stamp(d.At), plain(d.Amount), d.Status}}
	}
	return nil
}

// damage spoils the price of an order's last line, as a spreadsheet does.
func damage(text string, o *Order) string {
	rows := strings.Split(text, "\n")
	last := o.Lines[len(o.Lines)-1]
	for i, row := range rows {
		if strings.Contains(row, o.Name) && strings.Contains(row, last.SKU) {
			rows[i] = strings.Replace(row, ","+plain(last.Price)+",", ",#VALUE!,", 1)
		}
	}
	return strings.Join(rows, "\n")
}
