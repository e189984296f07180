package shopfile

import (
	"fmt"
	"strconv"
	"strings"
)

// rates works out whether a plain table's discounts and taxes are amounts or rates: 0.25 may be a quarter off.
type rates struct {
	discount, discountRate, tax, taxRate span
	// tinyTax is a tax that is too small for an amount: under a hundredth of its line's price.
	tinyTax string
	// discountMayBeRate says that each order's total must settle it.
	discountMayBeRate bool
}

// span is what a column's values have been, leaving out zero and any with a sign such as % or $.
type span struct {
	example string
	largest float64
}

func plainNumber(text string) (float64, bool) {
	if text == "" || strings.Trim(text, "0123456789.,") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return n, err == nil
}

func (s *span) note(text string) {
	n, ok := plainNumber(text)
	if !ok && !isZero(text) && !strings.HasSuffix(text, "%") {
		n = 100 // it is written as money
	}
	if n > s.largest {
		s.example, s.largest = strings.Clone(text), n
	}
}

func (s span) fractions() bool { return s.largest > 0 && s.largest < 1 }

func (r *rates) note(row *cells) {
	r.discount.note(row[discount])
	r.discountRate.note(row[discountRate])
	r.tax.note(row[tax])
	r.taxRate.note(row[taxRate])
	if taxed, _ := plainNumber(row[tax]); taxed > 0 && r.tinyTax == "" {
		if price, _ := plainNumber(row[unitPrice]); taxed < price/100 {
			r.tinyTax = strings.Clone(row[tax])
		}
	}
}

// settle asks, where a column could be either and nothing else in the file says which.
func (r *rates) settle(l *layout) error {
	open := func(f field) bool {
		_, mapped := l.mapped[f]
		return !l.platform && l.has(f) && !mapped && !strings.Contains(l.names[l.at[f]], "amount")
	}
	ask := func(f field, example, name string) error {
		return fmt.Errorf("the %s %s could be an amount or a rate: say which with --map %s or --map %s",
			name, example, shellWord(l.title(f)+"="+name), shellWord(l.title(f)+"="+name+"_rate"))
	}
	r.discountMayBeRate = open(discount) && r.discount.fractions()
	switch {
	case l.has(total):
	case r.discountMayBeRate:
		return ask(discount, r.discount.example, "discount")
	case open(tax) && r.tax.fractions() && r.tinyTax != "":
		return ask(tax, r.tinyTax, "tax")
	}
	return nil
}

// parseRate reads 25%, or a bare number: 0.25 in a column of fractions, and otherwise 25.
func parseRate(text string, fractions bool) (float64, error) {
	bare, percent := strings.CutSuffix(strings.TrimPrefix(text, "-"), "%")
	rate, ok := plainNumber(strings.TrimSpace(bare))
	if percent || !fractions {
		rate /= 100
	}
	if text != "" && !ok || rate > 1 {
		return 0, fmt.Errorf("%q is not a rate: write it like 25%%", text)
	}
	return rate, nil
}

// inFractions says that a column of rates has 0.25 for a quarter.
func (l *layout) inFractions(f field, values span) bool {
	return l.has(f) && values.largest <= 1 && !strings.Contains(squeeze(l.title(f)), "percent") && !strings.Contains(squeeze(l.title(f)), "pct")
}
