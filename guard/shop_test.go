package guard_test

import (
	"time"

	"countersign/store"
)

const day = 24 * time.Hour

var opening = time.Date(2025, time.June, 10, 9, 0, 0, 0, time.UTC)

// The customers of the test shop.
const (
	ada    store.CustomerID = "1"
	bob    store.CustomerID = "2"
	serial store.CustomerID = "3" // three refunds in the last week
	euro   store.CustomerID = "4" // pays in a currency that the policy has no limits for
)

func persona(id store.CustomerID, name string, currency store.Currency) store.Persona {
	return store.Persona{
		Customer: store.Customer{ID: id, Since: opening.Add(-400 * day), Currency: currency, Plan: "plus"},
		Details:  store.Profile{Name: name},
	}
}

// bill is an invoice whose lines are called a, b, c and so on.
func bill(id store.InvoiceID, customer store.CustomerID, age time.Duration, amounts ...store.Cents) store.Invoice {
	invoice := store.Invoice{ID: id, Customer: customer, Date: opening.Add(-age), Currency: store.USD}
	for i, amount := range amounts {
		invoice.Total += amount
		invoice.Lines = append(invoice.Lines, store.Line{
			ID: store.LineID(rune('a' + i)), Kind: store.LineItem, Title: "A song", Quantity: 1, Amount: amount,
		})
	}
	return invoice
}

func smallShop() store.Shop {
	withFee, inEuros := bill("fee", ada, day, 999, 400), bill("euros", euro, day, 300)
	withFee.Lines[1].Kind, inEuros.Currency = store.LineFee, "EUR"
	shop := store.Shop{
		Customers: []store.Persona{
			persona(ada, "Ada Quill", store.USD), persona(bob, "Bob Marsh", store.USD),
			persona(serial, "Sam Again", store.USD), persona(euro, "Eva Holá", "EUR"),
		},
		Invoices: []store.Invoice{
			bill("101", ada, 3*day, 1000, 2000, 1500), withFee, bill("old", ada, 60*day, 700),
			bill("big", ada, 2*day, 90000, 60000), bill("201", bob, day, 1200, 300),
			bill("300", serial, 9*day, 100, 100, 100), bill("301", serial, day, 9000), bill("302", serial, day, 9000), inEuros,
		},
		Tracks: []store.Track{{ID: "t1", Title: "A song", Artist: "A band", Genre: "Jazz", Price: 99, Currency: store.USD, Sold: 2}},
		Plans: []store.Plan{
			{ID: "basic", Name: "Basic", Monthly: 499, Currency: store.USD},
			{ID: "plus", Name: "Plus", Monthly: 999, Currency: store.USD},
			{ID: "family", Name: "Family", Monthly: 1599, Currency: store.USD},
		},
	}
	for _, line := range []store.LineID{"a", "b", "c"} {
		shop.PastRefunds = append(shop.PastRefunds, store.PastRefund{
			ID: "r" + string(line), Customer: serial, Invoice: "300", Lines: []store.LineID{line},
			Amount: 100, Currency: store.USD, At: opening.Add(-5 * day),
		})
	}
	return shop
}
