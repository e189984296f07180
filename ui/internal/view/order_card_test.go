package view

import (
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

// candles is a card for some of four candles, on an order that also has matches and a charge for shipping.
func candles(status store.Status, line, amount store.Cents, units, left int) guard.Card {
	var c guard.Card
	c.Kind, c.Status, c.Currency, c.Amount, c.OnOrder = store.Refund, status, store.USD, amount, true
	c.Lines, c.Units = []store.LineID{"a"}, map[store.LineID]int{"a": units}
	c.Bill = &guard.Invoice{UnitsLeft: map[store.LineID]int{"a": left}, Invoice: store.Invoice{Currency: store.USD, Lines: []store.Line{
		{ID: "a", Kind: store.LineItem, Title: "Candle", Quantity: 4, Amount: line},
		{ID: "b", Kind: store.LineItem, Title: "Matches", Quantity: 1, Amount: 750},
		{ID: "c", Kind: store.LineShipping, Title: "Shipping", Quantity: 1, Amount: 695},
	}}}
	return c
}

func rowOf(c guard.Card, label string) Row {
	rows := CardOf(c, time.Time{}).Rows
	return rows[slices.IndexFunc(rows, func(row Row) bool { return row.Label == label })]
}

func TestAnItemComesToTheCardsAmountWhereverTheOddCentsFell(t *testing.T) {
	for line := store.Cents(9328); line < 9332; line++ {
		for units := 1; units <= 4; units++ {
			for before := 0; before+units <= 4; before++ {
				for left := range 5 {
					amount := store.Line{Quantity: 4, Amount: line}.Price(before, units)
					got := rowOf(candles(store.Applied, line, amount, units, left), "Item").Aside
					if !strings.HasSuffix(got, " "+store.USD.Format(amount)) {
						t.Errorf("%d units after %d of a line of %d, with %d left, cost %d and show as %q", units, before, line, left, amount, got)
					}
				}
			}
		}
	}
}

func TestAUnitsPriceShowsOnlyIfItMultipliesOut(t *testing.T) {
	for line, want := range map[store.Cents]string{9328: "2 of 4 × $23.32   $46.64", 9330: "2 of 4   $46.65"} {
		if got := rowOf(candles(store.Held, line, line/2, 2, 4), "Item").Aside; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestShippingIsNotCountedAmongAnOrdersOtherItems(t *testing.T) {
	if got := rowOf(candles(store.Held, 9328, 2332, 1, 4), "Order").Text; !strings.HasSuffix(got, " · 1 other item") {
		t.Errorf("got %q", got)
	}
}
