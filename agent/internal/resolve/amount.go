package resolve

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"countersign/agent/internal/text"
	"countersign/store"
)

// Sum is an amount of money as it was written.
type Sum struct {
	Amount store.Cents
	// Valid is false if the sum is negative, in another currency, or can't be read in just one way.
	Valid bool
}

type sum struct {
	Sum
	from, to int
}

// currencyNames are the signs and names of money, each with the currencies that it can mean.
var currencyNames = map[string]string{
	"$": dollars, "dollar": dollars, "buck": dollars, "dolar": dollars, "dolare": dollars, "€": "EUR", "euro": "EUR",
	"£": "GBP", "pound": "GBP", "quid": "GBP", "¥": "JPY CNY", "yen": "JPY", "₹": "INR", "rupee": "INR", "kc": "CZK", "₪": "ILS",
}

const (
	dollars = "USD CAD AUD NZD SGD HKD MXN"
	codes   = dollars + " EUR GBP JPY CNY INR CZK CHF BRL SEK NOK DKK PLN HUF"
)

// money reports whether a word names a currency, and whether it can be the given one.
func money(w text.Word, currency store.Currency) (named, ours bool) {
	if meant, ok := currencyNames[strings.TrimSuffix(w.Text, "s")]; ok {
		return true, slices.Contains(strings.Fields(meant), currency.Code())
	}
	if code := strings.ToUpper(w.Text); len(code) == 3 && (strings.Contains(codes, code) || w.Raw == currency.Code()) {
		return true, code == currency.Code()
	}
	return strings.ContainsFunc(w.Text, func(r rune) bool { return unicode.Is(unicode.Sc, r) }), false
}

// sums finds the amounts in the currency of the latest order, and uses their words up.
func (s *search) sums() (free []sum) {
	var currency store.Currency
	if len(s.orders) > 0 {
		currency = s.orders[0].Currency
	}
	for _, found := range sumsIn(s.ws, currency) {
		if s.free(found.from, found.to) {
			s.use(found.from, found.to)
			free = append(free, found)
		}
	}
	return free
}

// sumsIn finds every number that is marked as money, or has decimals as money does.
func sumsIn(ws text.Words, currency store.Currency) (found []sum) {
	for i, taken := 0, 0; i < len(ws); i++ {
		if s, ok := sumAt(ws, i, taken, currency); ok {
			found, i, taken = append(found, s), s.to-1, s.to
		}
	}
	return found
}

// sumAt reads the sum whose figure starts at i. The words before taken belong to another.
func sumAt(ws text.Words, i, taken int, currency store.Currency) (sum, bool) {
	number, end := figure(ws, i)
	if end == i {
		return sum{}, false
	}
	s := sum{Sum{Valid: true}, i, end}
	signed, ours := money(ws.At(i-1), currency)
	if signed = signed && i > taken && ws[i].Pause == text.NoPause && len(ws[i-1].Text) <= 3 && ws[i].Numeric(); signed {
		if s.from, s.Valid = i-1, ours; ws[i].Lead == '.' {
			number = "0." + number
		}
		if ws.Follows(end, "k m thousand million") {
			s.to, s.Valid = end+1, false
		}
	}
	if ws.Follows(s.to, "us_dollar us_dollars") {
		s.to++
	}
	named, ours := money(ws.At(s.to), currency)
	signOfNext := ws.At(s.to+1).Numeric() && ws.At(s.to+1).Lead != ' ' && ws.At(s.to+1).Pause == text.NoPause
	whole := strings.Trim(number, "0123456789") == ""
	switch {
	case named && ws.At(s.to).Pause == text.NoPause && !signOfNext:
		s.to, s.Valid = s.to+1, s.Valid && ours
		at := s.to + ws.Match(s.to, "and") // "five dollars and fifty cents"
		if cents, end := ws.Integer(at); end > at && cents < 100 && whole && ws.Follows(end, "cent cents pence") {
			s.to, number = end+1, number+"."+strconv.Itoa(100 + cents)[1:]
		}
	case ws.Follows(end, "cent cents c ¢ p pence") && whole && !ws.Is(i, "a"):
		s.to, number = end+1, "00"+number
		number = number[:len(number)-2] + "." + number[len(number)-2:]
	case !signed && (!decimal(number) || ws.Follows(end, timeUnits+" stars gb mb") || ws.Is(i-1, "version v size")):
		return sum{}, false
	}
	amount, err := currency.Parse(number)
	negative := ws[i].Lead == '-' && signed || ws[s.from].Lead == '-' && !ws.At(s.from-1).Numeric() && (ws[s.from].Numeric() || signed)
	s.Amount, s.Valid = amount, s.Valid && err == nil && !negative
	return s, true
}

// figure reads the number at i as digits.
func figure(ws text.Words, i int) (number string, end int) {
	if w, next := ws[i], ws.At(i+1); w.Numeric() && w.Ordinal() == 0 {
		if _, whole := w.Digits(); whole && len(w.Text) <= 3 && next.Pause == text.NoPause && strings.HasPrefix(next.Text, "000") {
			return w.Text + " " + next.Text, i + 2
		}
		return w.Text, i + 1
	} else if ws.Is(i, "a_dollar a_buck a_euro a_pound a_quid") {
		return "1", i + 1
	}
	value, end := ws.Integer(i)
	return strconv.Itoa(value), end
}

// decimal reports whether the number ends as 4.50, 3,50 and 1,250.00 do, or is as short as 4.5.
func decimal(number string) bool {
	at := strings.LastIndexAny(number, ".,")
	if at < 0 || strings.ContainsAny(number, "/-:") || strings.Count(number, number[at:at+1]) > 1 {
		return false
	}
	return len(number)-at == 3 || len(number)-at == 2 && number[at] == '.'
}

// Sums lists every amount of money in the text, in any spelling.
func Sums(s string, currency store.Currency) (all []Sum) {
	for _, found := range sumsIn(text.Split(s), currency) {
		all = append(all, found.Sum)
	}
	return all
}

// Amount finds the one amount that the customer names: "$5", "five bucks", "3,50", "a 5 credit". Of several, it takes
// the one asked for, and gives 0 if it can't tell which that is. With bare, any number is an amount.
func Amount(ws text.Words, currency store.Currency, bare bool) store.Cents {
	found := sumsIn(ws, currency)
	for i := 0; i < len(ws); i++ {
		_, end := ws.Integer(i)
		taken := slices.ContainsFunc(found, func(s sum) bool { return i >= s.from && i < s.to })
		if end == i || taken || labelled(ws, i) || ws[i].Year() > 0 || ws.Follows(end, timeUnits+" ITEM INVOICE of credit_card") {
			continue
		}
		if ws.Follows(end, "CREDIT in_CREDIT") || ws.Before(i, 2).Has("credit_of credit_me make_it") || bare && !ws.Leads(i-1, "the that no") {
			number, _ := figure(ws, i)
			amount, err := currency.Parse(number)
			found = append(found, sum{Sum{amount, err == nil && ws[i].Lead != '-'}, i, end})
		}
		i = end - 1
	}
	found = slices.DeleteFunc(found, func(s sum) bool { return ws.Leads(s.from-1, "not") || ws.Before(s.from, 2).Has("instead_of") })
	asked := slices.DeleteFunc(slices.Clone(found), func(s sum) bool {
		return !ws.Before(s.from, 3).Has("CREDIT WANT give make") && !ws.After(s.to, 2).Has("CREDIT back")
	})
	if len(asked) > 0 {
		found = asked
	}
	if len(found) == 0 || !found[0].Valid || slices.ContainsFunc(found, func(s sum) bool { return s.Sum != found[0].Sum }) {
		return 0
	}
	return found[0].Amount
}
