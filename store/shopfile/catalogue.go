package shopfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"countersign/store"
)

// withdrawn are the statuses of a product that is not on sale.
var withdrawn = []string{"draft", "archived", "inactive", "discontinued", "unlisted", "private", "hidden"}

// readProducts reads a catalogue, with a product for each variant.
func readProducts(ctx context.Context, t *table) (all []store.Product, err error) {
	if !t.has(currency) && t.Currency == "" && t.ShopCurrency != nil {
		t.Currency, err = t.ShopCurrency()
	}
	if !t.has(currency) && t.Currency == "" {
		return nil, cmp.Or(err, errNoCurrency)
	}
	var first cells
	places := map[store.ProductID]int{}
	err = t.each(ctx, func(r *row, from record) error {
		if t.rows != nil {
			_, _ = t.rows(from, &r.cells) // a catalogue's rows hold no others
		}
		if t.headOnce && r.cells[item]+r.cells[unitPrice]+r.cells[sku]+r.cells[variant] == "" { // a further picture
			return nil
		}
		if t.headOnce && r.cells[item] == "" && strings.EqualFold(r.cells[productID], first[productID]) {
			for _, f := range []field{item, category, tags, status, published} {
				r.cells[f] = cmp.Or(r.cells[f], first[f])
			}
		} else {
			first = r.cells
		}
		p, err := t.product(&r.cells)
		at, known := places[p.ID]
		if known && all[at].Title != p.Title { // shops give one SKU to several variants
			p.ID = store.ProductID(joined("/", string(p.ID), cmp.Or(joined("/", r.cells[productID], r.cells[variant]), p.Title)))
			at, known = places[p.ID]
		}
		switch err = cmp.Or(r.fault, err); {
		case err != nil:
			t.skip(r.line, err.Error())
		case known:
			all[at] = p
		default:
			places[p.ID], all = len(all), append(all, p)
		}
		return nil
	})
	return all, err
}

func (t *table) product(row *cells) (p store.Product, err error) {
	code, codeErr := parseID(row[sku])
	id, idErr := parseID(row[productID])
	p = store.Product{
		ID: store.ProductID(cmp.Or(code, joined("/", cmp.Or(id, row[item]), row[variant]))), Title: joined(" - ", row[item], row[variant]),
		SKU: code, Category: row[category], Tags: splitTags(row[tags]),
		Withdrawn: slices.Contains(withdrawn, squeeze(row[status])) || row[published] != "" && !yes(row[published]),
	}
	switch {
	case row[item] == "":
		return p, errors.New("it has no title")
	case row[unitPrice] == "":
		return p, errors.New("it has no price")
	}
	if p.Currency, err = store.ParseCurrency(cmp.Or(row[currency], string(t.Currency))); err != nil {
		return p, err
	}
	if p.Price, err = t.money(row[unitPrice], p.Currency); p.Price < 0 {
		err = fmt.Errorf("its price, %s, is negative", row[unitPrice])
	}
	return p, cmp.Or(codeErr, idErr, err)
}
