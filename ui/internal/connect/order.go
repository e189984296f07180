package connect

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
)

// Order is an order as its billing system has it now, with every refund and dispute that it has had.
type Order struct {
	Invoice           store.Invoice
	Customer          store.Profile
	Refunds, Disputes []store.Listing
	// Aliases is set if the order is only a payment, which the store may have under any of these ids, or as the payment
	// for an order from another platform.
	Aliases []store.InvoiceID
	// OnlyIfKnown marks a failed payment, which is no order unless the store has taken it for one.
	OnlyIfKnown bool
	// Unreadable says why the order couldn't be read whole. Only the invoice's ID then counts.
	Unreadable error
}

// shopOf makes an import of orders that were read at a time. The gate is nil if there is no store yet.
func shopOf(gate *guard.Gate, orders []Order, at time.Time) (store.Shop, error) {
	shop := store.Shop{FromOrders: true, Live: true, AsOf: at}
	customers := map[store.CustomerID]int{}
	for _, order := range latest(orders) {
		stored, err := known(gate, order.Aliases)
		switch {
		case err != nil:
			return store.Shop{}, err
		case stored != "":
			order.Invoice.ID = stored
		case order.OnlyIfKnown:
			continue
		}
		if order.Unreadable != nil {
			shop.Unreadable = append(shop.Unreadable, order.Invoice.ID)
			continue
		}
		// Another platform knows its own order better, so a payment for one adds only its refunds and disputes.
		if order.Aliases != nil && !slices.Contains(order.Aliases, order.Invoice.ID) {
			order.Refunds, order.Disputes = about(order.Refunds, stored), about(order.Disputes, stored)
		} else {
			shop.Invoices = append(shop.Invoices, order.Invoice)
			addCustomer(&shop, customers, order)
		}
		shop.Refunds = append(shop.Refunds, order.Refunds...)
		shop.Disputes = append(shop.Disputes, order.Disputes...)
	}
	return shop, nil
}

// latest keeps the last reading of each order. One that changes during a sync is read twice.
func latest(orders []Order) []Order {
	var kept []Order
	at := map[string]int{}
	for _, order := range orders {
		id := cmp.Or(order.Invoice.PlatformID, order.Invoice.PaymentID)
		if i, seen := at[id]; seen {
			kept[i] = order
		} else {
			at[id] = len(kept)
			kept = append(kept, order)
		}
	}
	return kept
}

// known returns the id under which the store has a payment, or none.
func known(gate *guard.Gate, aliases []store.InvoiceID) (store.InvoiceID, error) {
	if gate == nil {
		return "", nil
	}
	for _, alias := range aliases {
		if stored, err := gate.Order(alias); !errors.Is(err, guard.ErrNotFound) {
			return stored.ID, err
		}
	}
	return "", nil
}

func about(listings []store.Listing, invoice store.InvoiceID) []store.Listing {
	listings = slices.Clone(listings)
	for i := range listings {
		listings[i].Invoice = invoice
	}
	return listings
}

func addCustomer(shop *store.Shop, index map[store.CustomerID]int, order Order) {
	invoice := order.Invoice
	at, seen := index[invoice.Customer]
	if !seen {
		at, index[invoice.Customer] = len(shop.Customers), len(shop.Customers)
		shop.Customers = append(shop.Customers, store.Persona{Customer: store.Customer{ID: invoice.Customer}, Details: order.Customer})
	}
	if customer := &shop.Customers[at]; !seen || invoice.Date.Before(customer.Since) {
		customer.Since, customer.Currency = invoice.Date, invoice.Currency
	}
}

func isEmpty(shop store.Shop) bool {
	return len(shop.Invoices)+len(shop.Refunds)+len(shop.Disputes)+len(shop.Unreadable) == 0
}

// OneLine writes the parts of an address that it has.
func OneLine(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" }), ", ")
}
