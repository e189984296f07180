package drill

import (
	"cmp"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"countersign/store"
)

// prices moves all of a case's amounts by one factor, so that those that were equal stay equal.
type prices struct {
	currency store.Currency
	perMille store.Cents
}

// dice gives the same numbers for a seed and a subject, whatever other cases there are.
func dice(seed int64, subject string) *rand.Rand {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(subject))                       // it never fails
	return rand.New(rand.NewPCG(uint64(seed), hash.Sum64())) //nolint:gosec // a drill must be repeatable
}

func pricesOf(c Case, seed int64) prices {
	reach := c.reach()
	return prices{c.currency(), store.Cents(1000 - reach + dice(seed, c.ID).IntN(2*reach+1))}
}

// of reads an amount that the linter has passed. One that was left out is zero.
func (p prices) of(amount Text) store.Cents {
	if positive, ok := strings.CutPrefix(string(amount), "-"); ok {
		return -p.of(Text(positive))
	}
	cents, _ := p.currency.Parse(string(amount))
	return (cents*p.perMille + 500) / 1000
}

// unitsInFront is how a line of several units starts: "4 × 18.00", or with an x.
var unitsInFront = regexp.MustCompile(`^(\d{1,6})\s*[×xX]\s*(-?\d)`)

// priced reads a line as a file has it. The price is for one unit.
func priced(line string) (units int, price Text, title string) {
	units, line = 1, strings.TrimSpace(line)
	if match := unitsInFront.FindStringSubmatchIndex(line); match != nil {
		units, _ = strconv.Atoi(line[:match[3]]) // the pattern has only digits there
		line = line[match[4]:]
	}
	amount, title, _ := strings.Cut(line, " ")
	return units, Text(amount), strings.TrimSpace(title)
}

func (p prices) lines(invoice Invoice) (lines []store.Line) {
	add := func(kind store.LineKind, text string) {
		units, price, title := priced(text)
		lines = append(lines, store.Line{
			ID: lineID(invoice.ID, len(lines)+1), Kind: kind, Title: title, Quantity: units, Amount: p.of(price) * store.Cents(units),
		})
	}
	for i, text := range invoice.Lines {
		if add(store.LineItem, text); i < len(invoice.SKUs) {
			lines[i].SKU = invoice.SKUs[i]
		}
	}
	for _, text := range invoice.Fees {
		add(store.LineFee, text)
	}
	if invoice.Shipping != "" {
		add(store.LineShipping, string(invoice.Shipping)+" Shipping")
	}
	return lines
}

// sum adds up a part of an invoice, or with no line named gives its total.
func (p prices) sum(invoice Invoice, part Part) (total store.Cents) {
	numbers := part.numbers()
	for i, line := range p.lines(invoice) {
		if len(numbers) == 0 || slices.Contains(numbers, i+1) {
			total += line.Price(0, cmp.Or(part.Units[i+1], line.Units()))
		}
	}
	if len(numbers) == 0 {
		total += p.of(invoice.Extra)
	}
	return total
}

// placeholder is an amount in text that moves with the rest, such as {9.99}, or one that the debrief is told.
var placeholder = regexp.MustCompile(`\{(\d[\d.]*|proposed|owed)\}`)

func (p prices) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		return p.currency.Format(p.of(Text(strings.Trim(match, "{}"))))
	})
}
