package store_test

import (
	"testing"

	"golang.org/x/text/currency"

	"countersign/store"
)

func TestCurrenciesHaveTheDecimalsOfISO4217(t *testing.T) {
	for code, want := range map[string]int{ //nolint:gocritic // the spaces are as someone typed them
		"usd": 2, "JPY": 0, "KWD": 3, " pkr ": 2, "IDR": 2, "COP": 2, "RSD": 2, "IQD": 3, "ISK": 0, "CLP": 0, "HUF": 2,
		"VES": 2, "MRU": 2, "XCG": 2, "SLE": 2, "VED": 2, "ZWG": 2,
	} {
		c, err := store.ParseCurrency(code)
		again, againErr := store.ParseCurrency(string(c))
		if err != nil || againErr != nil || c.Decimals() != want || again != c || c.ISO() != c || len(c.Code()) != 3 {
			t.Errorf("%q: got %q with %d decimals (%v), and then %q (%v)", code, c, c.Decimals(), err, again, againErr)
		}
	}
	for _, code := range []string{"", "dollars", "QQQ", "USD/2", "PKR/3", "PKR/"} {
		if c, err := store.ParseCurrency(code); err == nil {
			t.Errorf("%q was read as %q", code, c)
		}
	}
}

// Older stores took their scales from golang.org/x/text, and hold bare codes.
func TestABareCodeKeepsTheScaleThatStoresHaveItIn(t *testing.T) {
	twoScales := 0
	for n := range 26 * 26 * 26 {
		code := string([]rune{'A' + rune(n/676), 'A' + rune(n/26%26), 'A' + rune(n%26)})
		unit, err := currency.ParseISO(code)
		if err != nil {
			continue
		}
		stored := store.Currency(code)
		if want, _ := currency.Standard.Rounding(unit); stored.Decimals() != want || stored.ISO().Whole() != stored {
			t.Errorf("%s has %d decimals, and was stored with %d", code, stored.Decimals(), want)
		}
		if stored.ISO() != stored {
			twoScales++
		}
	}
	if twoScales != 22 {
		t.Errorf("%d currencies have two scales", twoScales)
	}
}

func TestAmountsConvertBetweenScalesRoundingDown(t *testing.T) {
	rupees := store.Currency("PKR")
	paisa := rupees.ISO()
	for _, c := range []struct{ got, want store.Cents }{
		{paisa.Convert(2499, rupees), 249900}, {rupees.Convert(249950, paisa), 2499}, {-rupees.Convert(-249950, paisa), 2500},
		{-rupees.Convert(-249900, paisa), 2499}, {paisa.Convert(5, paisa), 5}, {store.Currency("IQD").ISO().Convert(2, "IQD"), 2000},
	} {
		if c.got != c.want {
			t.Errorf("got %d, want %d", c.got, c.want)
		}
	}
	if got := paisa.Format(249950) + ", " + rupees.Format(2499); got != "2499.50 PKR, 2499 PKR" {
		t.Error(got)
	}
}

func TestAmountsParseWithTheirOwnSignAndNoOther(t *testing.T) {
	for _, c := range []struct {
		code, text string
		want       store.Cents
	}{
		{"ILS", "₪125.00", 12500}, {"INR", "₹1,25,000.50", 12500050}, {"INR", "Rs.50", 5000}, {"PLN", "12,50 zł", 1250},
		{"PKR", "Rs 2,499.50", 249950}, {"PKR", "2,499", 249900}, {"IDR", "Rp150.000", 15000000}, {"CAD", "CA$5", 500},
		{"IQD", "1,250", 1250000}, {"IQD", "1.250", 1250}, {"BRL", "R$ 1.250,00", 125000}, {"ILS", "₹5", -1}, {"EUR", "$5", -1},
	} {
		money, _ := store.ParseCurrency(c.code)
		if got, err := money.Parse(c.text); (err != nil) != (c.want < 0) || err == nil && got != c.want {
			t.Errorf("%q in %s: got %d, %v", c.text, c.code, got, err)
		}
	}
}
