package store_test

import (
	"regexp"
	"strings"
	"testing"

	"countersign/store"
)

func TestAmountsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]store.Cents{
		"12.50": 1250, "12,5": 1250, " $12.50 ": 1250, "12.50 usd": 1250, "12": 1200, ".99": 99, "0": 0, "0.990": 99,
		"1,250.00": 125000, "1.250,00": 125000, "1 250,00": 125000, "1'250.5": 125050, "1,250,000": 125000000,
		"1.999E+01": 1999, "1,25000e+03": 125000, "9.9E-01": 99,
	} {
		if got, err := store.USD.Parse(text); err != nil || got != want {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"": "not an amount", "ten": "not an amount", "1e3": "not an amount", "€5": "not an amount", "-5": "negative",
		"0.001": "decimal places", "1,250": "thousands or decimals", "1.250": "thousands or decimals",
		"99999999999999999999": "over the limit", "2.00E+01": "may have rounded",
	} {
		if _, err := store.USD.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWithoutCentsAGroupedAmountReadsOneWay(t *testing.T) {
	for text, want := range map[string]store.Cents{"4,200": 4200, "4.200": 4200, "4,200.00": 4200, "1.004.200": 1004200, "4.200E+03": 4200} {
		if got, err := store.Currency("JPY").Parse(text); err != nil || got != want {
			t.Errorf("%q: got %d, %v", text, got, err)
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

func FuzzAnAmountIsReadAsItsDigitsOrRefused(f *testing.F) {
	for _, seed := range []string{"12.50", "1.250,00", "1 250,5", "$0.05", "1,250", ".990", "-5", "100000000000.01", "١٢"} {
		f.Add(seed)
	}
	significant := func(text string) string {
		return strings.Trim(regexp.MustCompile(`\D`).ReplaceAllString(text, ""), "0")
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, currency := range []store.Currency{"USD", "JPY", "KWD"} {
			amount, err := currency.Parse(text)
			if err != nil {
				continue
			}
			written := currency.Format(amount)
			back, err := currency.Parse(written)
			if amount < 0 || amount > store.MaxCents || err != nil || back != amount || significant(written) != significant(text) {
				t.Errorf("%q was read as %s, and that as %d, %v", text, written, back, err)
			}
		}
	})
}
