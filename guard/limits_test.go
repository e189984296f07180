package guard_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

func TestEvidenceThatWouldFlattenToFarMoreThanItsSizeIsRefused(t *testing.T) {
	children := make([]string, 40_000)
	for i := range children {
		children[i] = fmt.Sprintf(`"%d":1`, i)
	}
	for _, key := range []string{"short", strings.Repeat("k", 200_000)} {
		text := fmt.Sprintf(`{"kind":"credit","customer":"1","amount":"1","evidence":{%q:{%s}}}`, key, strings.Join(children, ","))
		refused(t, json.Unmarshal([]byte(text), new(guard.Proposal)), "at most 1000 values")
	}
}

// BenchmarkGrowth gives what four times the input costs, against the smaller in the same run. In proportion, that is 4.
func BenchmarkGrowth(b *testing.B) {
	again := func(d *desk, shop store.Shop) func() {
		must(d.Import(b.Context(), lead, shop, guard.Importing{}))
		return func() { must(d.Import(b.Context(), lead, shop, guard.Importing{})) }
	}
	refunds := func(n, orders int) (shop store.Shop) {
		for i := range n {
			id := store.InvoiceID(fmt.Sprint("n", i%orders))
			if i < orders {
				shop.Invoices = append(shop.Invoices, bill(id, ada, day, 1_000_000))
			}
			shop.Refunds = append(shop.Refunds, store.Listing{ID: fmt.Sprint("r", i), Invoice: id, Amount: "1", At: opening})
		}
		return shop
	}
	for name, prepare := range map[string]func(d *desk, n int) func(){
		"one_customers_refunds_again": func(d *desk, n int) func() { return again(d, refunds(n, n)) },
		"one_orders_refunds_again":    func(d *desk, n int) func() { return again(d, refunds(n, 1)) },
		"a_long_order_asked_for_again": func(d *desk, n int) func() {
			order := bill("long", ada, day)
			for i := range n * 10 {
				order.Total, order.Lines = order.Total+1, append(order.Lines, store.Line{Title: fmt.Sprint("Item ", i), Amount: 1})
			}
			again(d, store.Shop{Invoices: []store.Invoice{order}})
			d.hold(refund(ada, "long"))
			return func() { d.hold(refund(ada, "long")) }
		},
	} {
		b.Run(name, func(b *testing.B) {
			work, took := [2]func(){prepare(newDesk(b), 500), prepare(newDesk(b), 2000)}, [2]time.Duration{}
			for b.Loop() {
				for i, do := range work {
					began := time.Now()
					do()
					took[i] += time.Since(began)
				}
			}
			b.ReportMetric(float64(took[1])/float64(took[0]), "×")
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms-larger")
		})
	}
}
