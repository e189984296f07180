package store

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
)

// Currency is an ISO 4217 code in upper case, with the scale that its amounts are counted in.
//
// Nearly every currency has one scale, and is just its code. Twenty-two have two, because older stores count them in
// whole units although ISO 4217 gives them decimals: "PKR" counts rupees, and "PKR/2" counts paisa. The two are
// different values, so that their amounts are never added together. Show people the Code.
type Currency string

// USD is the currency of the demo shop and of Chinook.
const USD Currency = "USD"

// decimals lists ISO 4217's exceptions to two decimal places. Those that end each list are withdrawn, and keep the
// scale that stores have them in.
var decimals = byCode(map[int]string{
	0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF " +
		"ADP BYR ESP ITL LUF MGF MRO SLL STD TMM TRL ZMK ZWD",
	3: "BHD JOD KWD LYD OMR TND",
	4: "CLF UYW",
})

// twoScales lists the currencies whose bare code counts whole units, with the decimal places that ISO 4217 gives them.
var twoScales = byCode(map[int]string{
	2: "AFN ALL AMD COP GYD IDR IRR KPW LAK LBP MGA MMK MNT MUR PKR RSD SOS SYP TZS UZS YER",
	3: "IQD",
})

// newCodes are the codes that golang.org/x/text is too old to know.
var newCodes = []string{"MRU", "SLE", "UYW", "VED", "VES", "XCG", "ZWG"}

func byCode(lists map[int]string) map[string]int {
	places := map[string]int{}
	for n, codes := range lists {
		for code := range strings.FieldsSeq(codes) {
			places[code] = n
		}
	}
	return places
}

// ParseCurrency reads a currency code in any letter case, and returns it with ISO 4217's scale.
func ParseCurrency(code string) (Currency, error) {
	typed := Currency(strings.ToUpper(strings.TrimSpace(code)))
	letters, iso := typed.Code(), typed.ISO()
	_, err := currency.ParseISO(letters)
	if known := err == nil || slices.Contains(newCodes, letters); !known || typed != iso && string(typed) != letters {
		return "", fmt.Errorf("%q is not a currency: use a three-letter code such as USD", code)
	}
	return Currency(strings.Clone(string(iso))), nil // the code may be a slice of a long row
}

// Code is the three letters, which is all that people, policies and other programs see.
func (c Currency) Code() string {
	code, _, _ := strings.Cut(string(c), "/")
	return code
}

// Decimals is the number of decimal places that its amounts have: 2 for USD, 0 for JPY.
func (c Currency) Decimals() int {
	if c == USD { // most amounts are, and an import asks millions of times
		return 2
	}
	code := c.Code()
	if places, both := twoScales[code]; both {
		if string(c) == code {
			return 0
		}
		return places
	}
	if places, listed := decimals[code]; listed {
		return places
	}
	return 2
}

// ISO is the currency with ISO 4217's scale.
func (c Currency) ISO() Currency {
	code := c.Code()
	if places, both := twoScales[code]; both {
		return Currency(code + "/" + strconv.Itoa(places))
	}
	return Currency(code)
}

// Whole is the currency as an older store counts it. For all but twenty-two currencies, that is the same as ISO.
func (c Currency) Whole() Currency { return Currency(c.Code()) }

// Unit is one whole unit of it, such as a dollar.
func (c Currency) Unit() Cents { return Cents(math.Pow10(c.Decimals())) }

// Convert gives, in this scale, an amount that is counted in the other scale of the same currency. It rounds down, so
// -c.Convert(-amount, from) rounds up. It is no exchange: the two must have the same Code.
func (c Currency) Convert(amount Cents, from Currency) Cents {
	ours, theirs := c.Unit(), from.Unit()
	if ours >= theirs {
		return amount * (ours / theirs)
	}
	step := theirs / ours
	if amount < 0 {
		amount -= step - 1
	}
	return amount / step
}

// symbols are the signs that amounts are written with. Any other currency is written with its code.
var symbols = map[Currency]string{USD: "$", "EUR": "€", "GBP": "£", "JPY": "¥"}

// signs are what people type beside an amount, in upper case. Where one sign holds another, the longer comes first.
var signs = map[string][]string{
	"AED": {"د.إ", "DHS"}, "AFN": {"؋"}, "AMD": {"֏"}, "ARS": {"$"}, "AUD": {"AU$", "A$", "$"}, "AZN": {"₼"},
	"BDT": {"৳", "TK"}, "BGN": {"ЛВ.", "ЛВ"}, "BRL": {"R$"}, "CAD": {"CA$", "C$", "$"}, "CHF": {"FR."}, "CLP": {"$"},
	"CNY": {"CN¥", "¥", "￥", "元"}, "COP": {"$"}, "CRC": {"₡"}, "CZK": {"KČ"}, "DKK": {"KR.", "KR"}, "DOP": {"RD$", "$"},
	"EGP": {"E£", "£"}, "EUR": {"€"}, "GBP": {"£"}, "GEL": {"₾"}, "GHS": {"GH₵", "₵"}, "HKD": {"HK$", "$"}, "HUF": {"FT"},
	"IDR": {"RP.", "RP"}, "ILS": {"₪"}, "INR": {"₹", "RS.", "RS"}, "ISK": {"KR.", "KR"}, "JPY": {"JP¥", "¥", "￥", "円"},
	"KES": {"KSH"}, "KHR": {"៛"}, "KRW": {"₩", "￦", "원"}, "KZT": {"₸"}, "LAK": {"₭"}, "LKR": {"₨", "RS.", "RS"},
	"MNT": {"₮"}, "MUR": {"₨", "RS.", "RS"}, "MXN": {"MX$", "$"}, "MYR": {"RM"}, "NGN": {"₦"}, "NOK": {"KR.", "KR"},
	"NPR": {"₨", "RS.", "RS"}, "NZD": {"NZ$", "$"}, "PEN": {"S/.", "S/"}, "PHP": {"₱"}, "PKR": {"₨", "RS.", "RS"},
	"PLN": {"ZŁ"}, "PYG": {"₲"}, "RON": {"LEI"}, "RSD": {"DIN.", "DIN", "ДИН."}, "RUB": {"₽"}, "SAR": {"ر.س", "SR"},
	"SEK": {"KR"}, "SGD": {"S$", "$"}, "THB": {"฿"}, "TRY": {"₺", "TL"}, "TWD": {"NT$", "$"}, "UAH": {"₴"},
	"USD": {"US$", "$"}, "UYU": {"$"}, "VND": {"₫", "Đ"}, "ZAR": {"R"},
}

// bare takes the currency's own code and sign off an amount in upper case.
func (c Currency) bare(amount string) string {
	trim := func(mark string) {
		amount = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(amount, mark), mark))
	}
	trim(c.Code())
	for _, sign := range signs[c.Code()] {
		trim(sign)
	}
	return amount
}
