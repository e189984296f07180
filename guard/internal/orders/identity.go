package orders

import (
	"fmt"
	"slices"
	"strings"

	"countersign/store"
)

// Spellings are the ids that a typed number may stand for, itself first: shops write #A1001, and people often a1001.
func Spellings(typed store.InvoiceID) (ids []store.InvoiceID) {
	bare := strings.TrimPrefix(string(typed), "#")
	if bare == "" {
		return nil
	}
	ids = []store.InvoiceID{typed}
	for _, form := range []string{bare, strings.ToUpper(bare), strings.ToLower(bare)} {
		for _, id := range []store.InvoiceID{store.InvoiceID(form), store.InvoiceID("#" + form)} {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// Namesake is the id of the nth order that has a name, counting from 1.
func Namesake(name store.InvoiceID, n int) store.InvoiceID {
	if n == 1 {
		return name
	}
	return store.InvoiceID(fmt.Sprint(name, "~", n))
}

// Named lists the orders that were first imported under exactly this name.
func Named(tx *store.Tx, name store.InvoiceID) (owners []store.Owner) {
	for n := 1; ; n++ {
		owner, ok := store.Owners.Get(tx, Namesake(name, n))
		if !ok {
			return owners
		}
		owners = append(owners, owner)
	}
}

// Aliased finds an order by the platform's id for it or for its payment, or by a number that it was given later.
func Aliased(tx *store.Tx, alias string) (store.Owner, bool) {
	if id, ok := store.Aliases.Get(tx, strings.TrimPrefix(alias, "#")); ok {
		return store.Owners.Get(tx, id)
	}
	return store.Owner{}, false
}

// Locate finds the order that a typed number means. Among several of one name, it prefers this customer's.
func Locate(tx *store.Tx, customer store.CustomerID, typed store.InvoiceID) (store.Owner, bool) {
	var found []store.Owner
	for _, name := range Spellings(typed) {
		found = append(found, Named(tx, name)...)
	}
	if owner, ok := Aliased(tx, string(typed)); ok {
		found = append(found, owner)
	}
	if found == nil {
		return store.Owner{}, false
	}
	return found[max(slices.IndexFunc(found, func(o store.Owner) bool { return o.Customer == customer }), 0)], true
}

// Get reads an invoice's row, unless the order has since changed hands.
func Get(tx *store.Tx, customer store.CustomerID, id store.InvoiceID) (store.Invoice, bool) {
	invoice, ok := store.Invoices.Of(customer).Get(tx, id)
	if !ok || invoice.Moved {
		return store.Invoice{}, false
	}
	return invoice, true
}

// Scale is a currency as this store counts it.
func Scale(tx *store.Tx, currency store.Currency) store.Currency {
	if currency.ISO() == currency.Whole() {
		return currency
	}
	if setup, exists := store.Settings.Get(tx, store.SetupKey); exists && setup.Format < 2 || slices.Contains(setup.WholeUnits.Get(), currency.Whole()) {
		return currency.Whole()
	}
	return currency.ISO()
}

// Rescale gives an invoice's amounts in the other scale of its currency, rounding down.
func Rescale(invoice store.Invoice, to store.Currency) store.Invoice {
	from := invoice.Currency
	if from == to {
		return invoice
	}
	invoice.Currency, invoice.Total = to, to.Convert(invoice.Total, from)
	invoice.Uncaptured = min(RoundUp(invoice.Uncaptured, from, to), invoice.Total)
	for _, lines := range []*[]store.Line{&invoice.Lines, &invoice.Removed} {
		*lines = slices.Clone(*lines)
		for i, line := range *lines {
			(*lines)[i].Amount, (*lines)[i].Tax = to.Convert(line.Amount, from), to.Convert(line.Tax, from)
		}
	}
	return invoice
}

// RoundUp gives an amount that went back in another scale, never as less than it was.
func RoundUp(amount store.Cents, from, to store.Currency) store.Cents {
	return -to.Convert(-amount, from)
}
