package store_test

import (
	"strings"
	"testing"

	"countersign/store"
)

func TestAmountsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]store.Cents{
		"12.50": 1250, "12,5": 1250, " $12.50 ": 1250, "12.50 usd": 1250, "12": 1200, ".99": 99, "0": 0, "0.990": 99,
		"1,250.00": 125000, "1.250,00": 125000, "1 250,00": 125000, "1'250.5": 125050, "1,250,000": 125000000,
	} {
		if got, err := store.USD.Parse(text); err != nil || got != want {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"": "not an amount", "ten": "not an amount", "1e3": "not an amount", "€5": "not an amount", "-5": "negative",
		"0.001": "decimal places", "1,250": "thousands or decimals", "1.250": "thousands or decimals",
		"99999999999999999999": "over the limit",
	} {
		if _, err := store.USD.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestCurrenciesKeepTheirOwnDecimals(t *testing.T) {
	for want, money := range map[string]store.Money{
		"$0.05": {Amount: 5, Currency: "USD"}, "¥1250": {Amount: 1250, Currency: "JPY"},
		"1.250 KWD": {Amount: 1250, Currency: "KWD"}, "12.50 CHF": {Amount: 1250, Currency: "CHF"},
	} {
		back, err := money.Currency.Parse(want)
		if money.String() != want || err != nil || back != money.Amount {
			t.Errorf("%s: wrote %s, read %d, %v", want, money, back, err)
		}
	}
}
