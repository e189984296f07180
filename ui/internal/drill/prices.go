package drill

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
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

func priced(line string) (price Text, title string) {
	amount, title, _ := strings.Cut(strings.TrimSpace(line), " ")
	return Text(amount), strings.TrimSpace(title)
}

func (p prices) lines(invoice Invoice) (lines []store.Line) {
	for i, text := range slices.Concat(invoice.Lines, invoice.Fees) {
		price, title := priced(text)
		line := store.Line{ID: store.LineID(fmt.Sprintf("%s-%d", invoice.ID, i+1)), Kind: store.LineItem, Title: title, Quantity: 1, Amount: p.of(price)}
		if i >= len(invoice.Lines) {
			line.Kind = store.LineFee
		}
		lines = append(lines, line)
	}
	return lines
}

// sum adds up some of an invoice's lines, or with none named gives its total.
func (p prices) sum(invoice Invoice, numbers []int) (total store.Cents) {
	for i, line := range p.lines(invoice) {
		if len(numbers) == 0 || slices.Contains(numbers, i+1) {
			total += line.Amount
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
