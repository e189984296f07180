package shopfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"countersign/store"
)

// orderFile is a file of orders. It keeps their rows, and makes each invoice when it is asked for.
type orderFile struct {
	*table
	packed packedRows
	// groups has the rows of each order's name, in the order of the file.
	groups []group
	// strays are the lines that name no order, by their customer and date.
	strays map[[2]string]int
	rates  rates
	usable []usableOrder
	people []store.Persona

	// mu guards scratch, which is reused because a row is large, and what is remembered of dates and currencies.
	mu         sync.Mutex
	currencies map[string]store.Currency
	scratch    []row
}

type group struct{ first, last, rows int32 }

// usableOrder is the nth order of its group.
type usableOrder struct {
	id                   store.InvoiceID
	group, nth, customer int32
}

var errNoCurrency = errors.New("it has no column currency: add one, or name the currency with --currency")

func readOrders(ctx context.Context, t *table, into *File) error {
	f := &orderFile{table: t, strays: map[[2]string]int{}, currencies: map[string]store.Currency{}}
	f.packed.places, f.packed.faults = map[string]int{}, map[int32]error{}
	if err := f.gather(ctx); err != nil {
		return err
	}
	if !t.has(currency) && t.Currency == "" {
		return errNoCurrency
	}
	if err := cmp.Or(t.dates.settle(t.Dates, t.monthFirst), f.rates.settle(t.layout)); err != nil {
		return err
	}
	return f.survey(ctx, into)
}

// gather packs every row, and links it to the others of its order.
func (f *orderFile) gather(ctx context.Context) error {
	byKey := map[store.OrderKey]int32{}
	last := int32(-1)
	return f.each(ctx, func(r *row, from record) error {
		var lines []cells
		if f.rows != nil && r.fault == nil {
			lines, r.fault = f.rows(from, &r.cells)
		}
		f.dates.learn(r.cells[fulfilledAt])
		f.rates.note(&r.cells)
		id, err := parseID(r.cells[invoiceID])
		underLast := r.cells[item] != "" && r.cells[customerID]+r.cells[email]+r.cells[date]+r.cells[total] == ""
		switch key := store.InvoiceID(id).Key(); {
		case id == "" && err == nil && last >= 0 && underLast: // cells that were merged, or left empty under the first
		case id == "":
			if last = -1; r.cells[item]+r.cells[unitPrice]+r.cells[lineTotal] != "" {
				f.strays[strayKey(&r.cells)] = r.line
			}
			f.skip(r.line, cmp.Or(err, fmt.Errorf("it has no %s", f.layout.title(invoiceID))).Error())
			return nil
		default:
			var known bool
			if last, known = byKey[key]; !known {
				last, f.groups = int32(len(f.groups)), append(f.groups, group{}) //nolint:gosec // there are at most maxRows
				byKey[store.OrderKey(strings.Clone(string(key)))] = last
			}
		}
		r.cells[invoiceID] = id
		f.link(&f.groups[last], r)
		for _, line := range lines {
			f.link(&f.groups[last], &row{cells: line, line: r.line, section: r.section})
		}
		if len(f.packed.rows) > maxRows {
			return errTooManyRows
		}
		return nil
	})
}

func strayKey(row *cells) [2]string {
	return [2]string{strings.Clone(cmp.Or(row[customerID], row[email])), strings.Clone(row[date])}
}

func (f *orderFile) link(g *group, r *row) {
	n := f.packed.add(r)
	if g.rows++; g.rows == 1 {
		g.first = n
	} else {
		f.packed.rows[g.last].next = n
	}
	g.last = n
}

// unpack gives a group's rows, which last until the next call.
func (f *orderFile) unpack(g group) []row {
	count := min(int(g.rows), maxRowsOfOrder+1)
	if cap(f.scratch) < count {
		f.scratch = make([]row, count)
	}
	rows := f.scratch[:count]
	for i, n, before := 0, g.first, g.first; i < count; i, n, before = i+1, f.packed.rows[n].next, n {
		if f.packed.unpack(n, &rows[i]); i > 0 {
			if rows[i].run = rows[i-1].run; n != before+1 || rows[i].section != rows[i-1].section {
				rows[i].run++
			}
		}
	}
	return rows
}

// survey reads every order once, for all that the shop needs but the invoices themselves.
func (f *orderFile) survey(ctx context.Context, shop *File) error {
	shop.Shop = store.Shop{FromOrders: true, Orders: f, Totals: f.givesRefunds()}
	customers := map[store.CustomerID]int32{}
	f.usable = make([]usableOrder, 0, len(f.groups))
	for i, g := range f.groups {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		found, fault := f.ordersIn(f.unpack(g))
		if fault != nil {
			shop.Unreadable = append(shop.Unreadable, f.skipGroup(g, fault))
		}
		for nth, o := range found {
			f.usable = append(f.usable, usableOrder{o.ID, int32(i), int32(nth), f.meet(customers, o)})
			for _, c := range o.concerns {
				f.warn(c, o.Row)
			}
			if o.refunded > 0 {
				shop.PastRefunds = append(shop.PastRefunds, o.runningTotal(nth, f.Lazy || len(found) > 1))
			}
			if shop.Disputes = append(shop.Disputes, o.disputes...); !collected(&o.Invoice) {
				shop.UnpaidOrders++
			}
		}
	}
	shop.Customers, f.packed.places = f.people, nil
	return nil
}

// runningTotal is all that has been refunded on the nth order of its name. Only the platform's id tells those apart.
func (o *order) runningTotal(nth int, byPlatformID bool) store.PastRefund {
	total := store.PastRefund{
		ID: "on " + string(o.ID), Customer: o.Customer, Invoice: o.ID, Amount: o.refunded, Currency: o.Currency, At: o.Date, Running: true,
	}
	if nth > 0 {
		total.ID += fmt.Sprint("/", nth+1)
	}
	if byPlatformID && o.PlatformID != "" {
		total.Invoice = store.InvoiceID(o.PlatformID)
	}
	return total
}

func (l *layout) givesRefunds() bool {
	_, listed := l.extra["refunditems"]
	return l.has(refunded) || l.has(afterRefunds) || listed
}

// skipGroup reports every row of an order that can't be read, and returns its name.
func (f *orderFile) skipGroup(g group, fault *skip) store.InvoiceID {
	f.skip(fault.line, fault.why)
	because := fmt.Sprintf("its order can't be used, because of line %d", fault.line)
	for i, n := int32(0), g.first; i < g.rows; i, n = i+1, f.packed.rows[n].next {
		f.skip(int(f.packed.rows[n].line), because)
	}
	return store.InvoiceID(f.scratch[0].cells[invoiceID])
}

// meet adds what an order says of its customer, and returns their place among the people.
func (f *orderFile) meet(places map[store.CustomerID]int32, o *order) int32 {
	at, known := places[o.Customer]
	if !known {
		at = int32(len(f.people)) //nolint:gosec // as above
		f.people, places[o.Customer] = append(f.people, store.Persona{Customer: store.Customer{ID: o.Customer}}), at
	}
	p := &f.people[at]
	if !known || o.Date.Before(p.Since) {
		p.Since, p.Currency = o.Date, o.Currency
	}
	have := &p.Details
	have.Name, have.Email = cmp.Or(have.Name, o.buyer.Name), cmp.Or(have.Email, o.buyer.Email)
	have.Country = cmp.Or(have.Country, o.buyer.Country)
	return at
}

func (f *orderFile) Len() int { return len(f.usable) }

func (f *orderFile) Owner(i int) store.Owner {
	return store.Owner{Invoice: f.usable[i].id, Customer: f.people[f.usable[i].customer].ID}
}

func (f *orderFile) Invoice(i int) store.Invoice {
	f.mu.Lock()
	defer f.mu.Unlock()
	found, _ := f.ordersIn(f.unpack(f.groups[f.usable[i].group])) // the survey has read it
	return found[f.usable[i].nth].Invoice
}
