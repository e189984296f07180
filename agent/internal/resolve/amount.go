package resolve

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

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
	"£": "GBP", "pound": "GBP", "quid": "GBP", "¥": "JPY CNY", "yen": "JPY", "₹": "INR", "rupee": "INR", "kc": "CZK",
}

const dollars = "USD CAD AUD NZD SGD HKD MXN"

// money reports whether the word at i names a currency, and whether it can be the given one.
func (ws words) money(i int, currency store.Currency) (named, ours bool) {
	w := ws.at(i)
	if codes, ok := currencyNames[strings.TrimSuffix(w.text, "s")]; ok {
		return true, is(string(currency), codes)
	}
	code := strings.ToUpper(w.text)
	if w.text != "" && is(code, dollars+" EUR GBP JPY CNY INR CZK CHF BRL SEK NOK DKK PLN HUF") || code == string(currency) && code != "" && w.raw == code {
		return true, code == string(currency)
	}
	return strings.ContainsFunc(w.text, func(r rune) bool { return unicode.Is(unicode.Sc, r) }), false
}

// sums finds, and uses up, every number that is marked as money or has decimals as money does.
func (ws words) sums(currency store.Currency) []sum {
	var found []sum
	for i := 0; i < len(ws); i++ {
		if s, ok := ws.sumAt(i, currency); ok && ws[i].text != "" && !ws[i].used {
			ws.use(s.from, s.to)
			found, i = append(found, s), s.to-1
		}
	}
	return found
}

func (ws words) sumAt(i int, currency store.Currency) (sum, bool) {
	number, end := ws.figure(i)
	if end == i {
		return sum{}, false
	}
	s := sum{Sum{Valid: true}, i, end}
	before, oursBefore := ws.money(i-1, currency)
	before = before && !ws[i-1].used && (ws[i].pause == noPause || ws[i].lead == '.') && len(ws[i-1].text) <= 3 && numeric(ws[i].text)
	if before {
		s.from, s.Valid = i-1, oursBefore
		if ws[i].lead == '.' {
			number = "0." + number
		}
	}
	if before && ws.follows(end, "k m thousand million") {
		s.to, s.Valid = end+1, false
	}
	if ws.follows(s.to, "us") && ws.follows(s.to+1, "dollar dollars") {
		s.to++
	}
	after, oursAfter := ws.money(s.to, currency)
	signOfNext := numeric(ws.at(s.to+1).text) && ws.at(s.to+1).lead != ' ' && ws.at(s.to+1).pause == noPause
	switch {
	case after && ws.at(s.to).pause == noPause && !signOfNext:
		s.to, s.Valid = s.to+1, s.Valid && oursAfter
		number = ws.addCents(&s, number)
	case ws.follows(end, "cent cents c ¢ p pence") && digits(number) && !ws.is(i, "a"):
		s.to, number = end+1, "00"+number
		number = number[:len(number)-2] + "." + number[len(number)-2:]
	case !before && (!decimal(number) || ws.follows(end, timeUnits+" % percent stars gb mb") || ws.is(i-1, "version v")):
		return sum{}, false
	}
	amount, err := currency.Parse(number)
	negative := ws[i].lead == '-' && before || ws[s.from].lead == '-' && !numeric(ws.at(s.from-1).text) && (numeric(ws[s.from].text) || before)
	s.Amount, s.Valid = amount, s.Valid && err == nil && !negative
	return s, true
}

// figure reads the number at i as digits.
func (ws words) figure(i int) (number string, end int) {
	if text := ws[i].text; numeric(text) && ordinal(text) == 0 {
		if next := ws.at(i + 1); digits(text) && len(text) <= 3 && next.pause == noPause && strings.HasPrefix(next.text, "000") {
			return text + " " + next.text, i + 2
		}
		return text, i + 1
	}
	if ws.is(i, "a") && ws.follows(i+1, "dollar buck euro pound quid") {
		return "1", i + 1
	}
	value, end := ws.integer(i)
	return strconv.Itoa(value), end
}

// addCents reads on through "five dollars and fifty cents".
func (ws words) addCents(s *sum, number string) string {
	i := s.to
	if ws.follows(i, "and") {
		i++
	}
	if cents, end := ws.integer(i); end > i && cents < 100 && digits(number) && ws.follows(end, "cent cents pence") {
		s.to = end + 1
		return number + "." + strconv.Itoa(100 + cents)[1:]
	}
	return number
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
func Sums(text string, currency store.Currency) []Sum {
	var all []Sum
	for _, s := range split(text).sums(currency) {
		all = append(all, s.Sum)
	}
	return all
}

// Amount finds the one amount that the customer names: "$5", "five bucks", "3,50", "a 5 credit". Of several, it takes
// the one asked for, and reports false if it can't tell which that is.
func Amount(text string, currency store.Currency) (store.Cents, bool) {
	ws := split(text)
	found := ws.sums(currency)
	for i := 0; i < len(ws); i++ {
		if _, end := ws.integer(i); end > i && ws[i:end].free() {
			if ws.unmarkedSum(i, end) {
				number, _ := ws.figure(i)
				amount, err := currency.Parse(number)
				found = append(found, sum{Sum{amount, err == nil && ws[i].lead != '-'}, i, end})
			}
			i = end - 1
		}
	}
	found = slices.DeleteFunc(found, func(s sum) bool { return ws.leads(s.from-1, "not") || ws.phrase(s.from-2, "instead of") > 0 })
	if asked := slices.DeleteFunc(slices.Clone(found), func(s sum) bool { return !ws.askedFor(s) }); len(asked) > 0 {
		found = asked
	}
	if len(found) == 0 || !found[0].Valid || slices.ContainsFunc(found, func(s sum) bool { return s.Sum != found[0].Sum }) {
		return 0, false
	}
	return found[0].Amount, true
}

// unmarkedSum reports whether only money can be meant by a plain whole number.
func (ws words) unmarkedSum(from, to int) bool {
	if ws.is(from-1, invoiceNouns+" # number no line h") || ws.follows(to, timeUnits+" "+lineNouns+" "+invoiceNouns+" % percent") {
		return false
	}
	value, _ := ws.integer(from)
	ends := ws.at(to).pause != noPause || ws.is(to, "please for back as to because would is")
	switch {
	case ws.follows(to, "credit") && !ws.is(to+1, "card cards"), ws.phrase(to, "in credit,store credit,goodwill credit,of credit") > 0:
		return !isYear(value) && (ws[from].text != "one" || ws.is(from-1, "a"))
	case ws.phrase(from-2, "credit of,credit me,refund of") > 0 && !ws.is(from-2, "refund"), ws.leads(from-1, "credit"):
		return ends && !isYear(value)
	}
	alone := from == 0 || ws.phrase(from-2, "give me,make it,how about") > 0 || from == 1 && ws.is(0, "just maybe say ok")
	return alone && ends && value < 100 && ws[from].text != "one" && (from > 0 || len(ws) <= to+1)
}

func (ws words) askedFor(s sum) bool {
	before := ws.back(s.from-1, determiners+" me of just only about it for")
	return ws.leads(before, "credit give want like refund make need") || ws.follows(s.to, "credit back goodwill") || ws.phrase(s.to, "in credit,store credit") > 0
}
