package stripe

import (
	"slices"
	"strings"

	"countersign/store"
)

// Stripe counts every other currency in hundredths. That includes ISK and UGX, which ISO 4217 gives no decimals.
var (
	wholeUnits  = strings.Fields("BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF")
	thousandths = strings.Fields("BHD JOD KWD OMR TND")
)

// unit is one whole unit of a currency, as Stripe counts it.
func unit(currency store.Currency) int64 {
	switch code := currency.Code(); {
	case slices.Contains(wholeUnits, code):
		return 1
	case slices.Contains(thousandths, code):
		return 1000
	}
	return 100
}

func fromStripe(amount int64, currency store.Currency) store.Cents {
	return store.Cents(amount) * currency.Unit() / store.Cents(unit(currency))
}

// toStripe also says whether Stripe can count the amount exactly.
func toStripe(money store.Money) (amount int64, exact bool) {
	scaled, ours := int64(money.Amount)*unit(money.Currency), int64(money.Currency.Unit())
	return scaled / ours, scaled%ours == 0
}
