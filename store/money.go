package store

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Cents is an amount in a currency's smallest unit.
type Cents int64

// MaxCents caps every amount at the door, so that no sum can overflow.
const MaxCents Cents = 1e13

// Plain writes an amount as it is typed: 1250.00.
func (c Currency) Plain(amount Cents) string {
	if amount < 0 {
		return "-" + c.Plain(-amount)
	}
	digits := c.Decimals()
	text := strconv.FormatInt(int64(amount), 10)
	text = strings.Repeat("0", max(digits+1-len(text), 0)) + text
	if digits == 0 {
		return text
	}
	return text[:len(text)-digits] + "." + text[len(text)-digits:]
}

// Format writes an amount with its currency: $12.50, or 12.50 CZK.
func (c Currency) Format(amount Cents) string {
	symbol, ok := symbols[c]
	switch {
	case !ok:
		return c.Plain(amount) + " " + c.Code()
	case amount < 0:
		return "-" + symbol + c.Plain(-amount)
	}
	return symbol + c.Plain(amount)
}

// The spellings of an amount, each as whole part and fraction: ungrouped, 1,250.00, 1.250,00, 1 250,00 and
// India's 1,25,000.00.
var amountForms = []*regexp.Regexp{
	regexp.MustCompile(`^(\d*)(?:[.,](\d+))?$`),
	regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$`),
	regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$`),
	regexp.MustCompile(`^([1-9]\d{0,2}(?:[ '’\x{a0}\x{202f}]\d{3})+)(?:[.,](\d+))?$`),
	regexp.MustCompile(`^([1-9]\d?(?:,\d{2})+,\d{3})(?:\.(\d+))?$`),
}

var (
	scientific   = regexp.MustCompile(`^\d[.,](\d+)E([+-]?\d{1,2})$`)
	groupedWhole = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// Parse reads an amount as people type it: 12.5, 12,50, $12.50, 1,250.00 or 12.50 USD. It refuses a negative amount,
// a fraction of the smallest unit, and 1,250, which is a thousand times more in one country than in another.
func (c Currency) Parse(text string) (Cents, error) {
	if amount, ok := c.parsePlain(text); ok {
		return amount, nil
	}
	number := c.bare(strings.ToUpper(strings.TrimSpace(text)))
	if strings.HasPrefix(number, "-") {
		return 0, fmt.Errorf("the amount %q is negative", text)
	}
	if parts := scientific.FindStringSubmatch(number); parts != nil {
		if exponent, _ := strconv.Atoi(parts[2]); len(parts[1])-exponent < c.Decimals() { // 2.00E+01 may have been 19.99
			return 0, fmt.Errorf("a spreadsheet may have rounded the amount %q: write it in full, like %s", text, c.Plain(1250))
		}
		number = Decimal(json.Number(strings.Replace(number, ",", ".", 1)))
	}
	if c.groupsThousands(number) {
		number = strings.NewReplacer(",", "", ".", "").Replace(number)
	}
	for _, form := range amountForms {
		if parts := form.FindStringSubmatch(number); parts != nil && number != "" {
			return c.minorUnits(text, parts[1], parts[2])
		}
	}
	return 0, fmt.Errorf("%q is not an amount in %s: write it like %s", text, c.Code(), c.Plain(1250))
}

// parsePlain reads just what Plain writes, which is nearly every amount in an export, several times quicker than Parse's
// patterns do.
func (c Currency) parsePlain(text string) (Cents, bool) {
	whole, fraction, pointed := strings.Cut(text, ".")
	if len(fraction) != c.Decimals() || pointed && fraction == "" {
		return 0, false
	}
	amount, err := strconv.ParseUint(whole+fraction, 10, 63)
	return Cents(amount), err == nil && Cents(amount) <= MaxCents
}

// groupsThousands says that a number such as 1,250 reads only one way, since the currency's prices are whole units.
func (c Currency) groupsThousands(number string) bool {
	asPlainWritesIt := c.Decimals() == 3 && strings.Contains(number, ".")
	return c.Whole().Decimals() == 0 && groupedWhole.MatchString(number) && !asPlainWritesIt
}

func (c Currency) minorUnits(text, whole, fraction string) (Cents, error) {
	digits := c.Decimals()
	if len(fraction) == 3 && digits != 3 && len(whole) <= 3 && strings.Trim(whole, "0") != "" {
		return 0, fmt.Errorf("the amount %q could be thousands or decimals: write it without grouping, like %s",
			text, c.Plain(125000))
	}
	fraction = strings.TrimRight(fraction, "0")
	if len(fraction) > digits {
		return 0, fmt.Errorf("the amount %q has more decimal places than %s, which has %d", text, c.Code(), digits)
	}
	whole = strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, whole)
	amount, err := strconv.ParseInt("0"+whole+fraction+strings.Repeat("0", digits-len(fraction)), 10, 64)
	if err != nil || Cents(amount) > MaxCents {
		return 0, fmt.Errorf("the amount %q is over the limit of %s", text, c.Format(MaxCents))
	}
	return Cents(amount), nil
}

// Money is an amount with its currency.
type Money struct {
	Amount   Cents    `json:"amount_cents"`
	Currency Currency `json:"currency"`
}

// String writes the amount with its currency.
func (m Money) String() string { return m.Currency.Format(m.Amount) }

// Sums are totals by currency, which are never added together.
type Sums []Money

// Add adds an amount to its currency's total.
func (s *Sums) Add(amount Cents, currency Currency) {
	for i := range *s {
		if (*s)[i].Currency == currency {
			(*s)[i].Amount += amount
			return
		}
	}
	*s = append(*s, Money{amount, currency})
}

// String writes the totals: $12.50 and €3.00. It is empty if there are none.
func (s Sums) String() string {
	totals := make([]string, len(s))
	for i, total := range s {
		totals[i] = total.String()
	}
	return strings.Join(totals, " and ")
}
