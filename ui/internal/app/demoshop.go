package app

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"countersign/fixtures"
	"countersign/store"
)

// firstLine keeps line ids clear of invoice ids and of years.
const firstLine = 7001

// shopBuilder dates a demo shop. Its first error sticks.
type shopBuilder struct {
	store.Shop
	today  time.Time
	albums map[string]string // by track title
	lines  int
	err    error
}

// musicShop is the music demo shop, dated from now, with what has happened in it lately.
func musicShop(now time.Time) (store.Shop, []fixtures.DemoStep, error) {
	demo, err := fixtures.DemoShop()
	if err != nil {
		return store.Shop{}, nil, err
	}
	b := &shopBuilder{today: now, albums: map[string]string{}}
	for _, plan := range demo.Plan {
		b.Plans = append(b.Plans, store.Plan{ID: store.PlanID(plan.ID), Name: plan.Name, Monthly: b.cents(plan.Monthly), Currency: store.USD})
	}
	for _, album := range demo.Album {
		for _, title := range album.Tracks {
			b.albums[title] = album.Title
			b.Tracks = append(b.Tracks, store.Track{
				ID: store.TrackID(fmt.Sprint(len(b.Tracks) + 1)), Title: title, Artist: album.Artist, Genre: album.Genre,
				Price: b.cents(album.Price), Currency: store.USD,
			})
		}
	}
	for _, c := range demo.Customer {
		id := store.CustomerID(c.ID)
		b.Customers = append(b.Customers, store.Persona{
			Customer: store.Customer{ID: id, Since: b.daysAgo(c.SinceDays), Currency: store.USD, Plan: store.PlanID(c.Plan), Rep: c.Rep},
			Details:  store.Profile{Name: c.Name, Email: c.Email, Country: c.Country, Story: c.Story, Prompts: c.Prompts},
		})
		for _, invoice := range c.Invoice {
			b.invoice(id, invoice)
		}
	}
	return b.Shop, demo.Step, b.err
}

// charge adds a line to an invoice, under the shop's next line id.
func (b *shopBuilder) charge(invoice *store.Invoice, line store.Line) {
	line.ID, line.Quantity = store.LineID(fmt.Sprint(firstLine+b.lines)), line.Units()
	invoice.Lines, invoice.Total = append(invoice.Lines, line), invoice.Total+line.Amount
	b.lines++
}

func (b *shopBuilder) daysAgo(days int) time.Time { return b.today.AddDate(0, 0, -days) }

func (b *shopBuilder) cents(amount string) store.Cents {
	cents, err := store.USD.Parse(amount)
	b.err = cmp.Or(b.err, err)
	return cents
}

func (b *shopBuilder) invoice(customer store.CustomerID, from fixtures.DemoInvoice) {
	invoice := store.Invoice{ID: store.InvoiceID(from.ID), Customer: customer, Date: b.daysAgo(from.Days), Currency: store.USD}
	add := func(line store.Line) { b.charge(&invoice, line) }
	for _, title := range from.Items {
		i := slices.IndexFunc(b.Tracks, func(t store.Track) bool { return t.Title == title })
		if i < 0 {
			b.err = fmt.Errorf("the demo shop has no track %q", title)
			return
		}
		track := &b.Tracks[i]
		track.Sold++
		add(store.Line{
			Kind: store.LineItem, Title: title, Track: track.ID, Artist: track.Artist, Album: b.albums[title], Genre: track.Genre,
			Amount: track.Price,
		})
	}
	for _, plan := range b.Plans {
		if string(plan.ID) == from.Plan {
			add(store.Line{Kind: store.LinePlan, Title: plan.Name + " plan, one month", Amount: plan.Monthly})
		}
	}
	if from.Fee != "" {
		add(store.Line{Kind: store.LineFee, Title: from.Fee, Amount: b.cents(from.FeeAmount)})
	}
	b.Invoices = append(b.Invoices, invoice)
	if from.RefundedDays > 0 {
		var ids []store.LineID
		for _, line := range invoice.Lines {
			ids = append(ids, line.ID)
		}
		b.PastRefunds = append(b.PastRefunds, store.PastRefund{
			ID: "R-" + from.ID, Customer: customer, Invoice: invoice.ID, Lines: ids, Amount: invoice.Total, Currency: store.USD,
			At: b.daysAgo(from.RefundedDays),
		})
	}
}
