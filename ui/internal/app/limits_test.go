package app

import (
	"slices"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

func TestLimitsFollowTheSizeOfAShopsOrders(t *testing.T) {
	var shop store.Shop
	sell := func(currency store.Currency, totals ...store.Cents) {
		for _, total := range totals {
			shop.Invoices = append(shop.Invoices, store.Invoice{Currency: currency, Total: total, Date: time.Unix(0, 0)})
		}
	}
	sell("EUR", 900, 6400, 90000)
	sell("JPY", slices.Repeat([]store.Cents{3000}, 1000)...) // a busy day
	sell("PKR", 2499, 0)                                     // in whole rupees, as an older program gives them
	sell("KWD", 0)
	want := []Limits{
		{Currency: "JPY", Trainee: 500, Reviewer: 5000, Ceiling: 10_000, SecondApprover: 100_000, DailyBudget: 1_000_000},
		{Currency: "EUR", Trainee: 1000, Reviewer: 10_000, Ceiling: 20_000, SecondApprover: 200_000, DailyBudget: 400_000},
		{Currency: "PKR/2", Trainee: 50_000, Reviewer: 500_000, Ceiling: 1_000_000, SecondApprover: 10_000_000, DailyBudget: 20_000_000},
		{Currency: "KWD", Trainee: 5000, Reviewer: 50_000, Ceiling: 100_000, SecondApprover: 1_000_000, DailyBudget: 2_000_000},
	}
	got := limitsFor(shop)
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	for _, limits := range [][]Limits{got, nil} {
		text := platformPolicy(limits)
		if warnings, err := guard.CheckPolicy(text, text); err != nil || warnings != nil {
			t.Errorf("%v, %v in\n%s", err, warnings, text)
		}
	}
}
