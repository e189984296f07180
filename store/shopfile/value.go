package shopfile

import (
	"cmp"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"countersign/store"
)

var (
	wholeDecimal = regexp.MustCompile(`^(\d+)[.,]0{1,2}$`)
	rounded      = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
)

// parseID undoes what spreadsheets and data frames do to an id: '007, ="007" and 7.0.
func parseID(text string) (string, error) {
	if quoted, ok := strings.CutPrefix(text, `="`); ok {
		text = strings.TrimSuffix(quoted, `"`)
	}
	if text = strings.TrimPrefix(text, "'"); !strings.ContainsAny(text, ".,+") {
		return text, nil
	}
	if rounded.MatchString(text) {
		return "", fmt.Errorf("a spreadsheet has rounded the id to %s: export it again, with that column as text", text)
	}
	return wholeDecimal.ReplaceAllString(text, "$1"), nil
}

// signless splits an amount that may be written -5.00, $-5.00, 5.00- or (5.00).
func signless(text string) (bare string, negative bool) {
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		return text[1 : len(text)-1], true
	}
	for _, minus := range []string{"-", "−"} {
		if before, after, found := strings.Cut(text, minus); found && (after == "" || !strings.ContainsAny(before, "0123456789")) {
			return strings.TrimPrefix(before+after, "'"), true
		}
	}
	return text, false
}

// parseMoney reads an empty cell, or the dash that accountants put for nothing, as zero.
func parseMoney(text string, currency store.Currency) (store.Cents, error) {
	if text == shifted {
		return 0, errShifted
	}
	bare, negative := signless(text)
	if strings.HasSuffix(string(currency), "D") { // every dollar's sign is $ at home
		bare = strings.TrimSpace(strings.Trim(bare, "$"))
	}
	if bare == "" {
		return 0, nil
	}
	amount, err := currency.Parse(bare)
	if negative {
		amount = -amount
	}
	return amount, err
}

const maxQuantity = 1_000_000

var groupedQuantity = regexp.MustCompile(`^\d{1,3}[ ,.'\x{a0}\x{202f}]\d{3}$`)

func parseQuantity(text string) (int, error) {
	n, err := strconv.Atoi(cmp.Or(text, "1"))
	if err != nil {
		n, err = strconv.Atoi(wholeDecimal.ReplaceAllString(text, "$1"))
	}
	switch {
	case err != nil && groupedQuantity.MatchString(text):
		return 0, fmt.Errorf("the quantity %q could be thousands or decimals: write it without grouping", text)
	case err != nil || n < 0 || n > maxQuantity:
		return 0, fmt.Errorf("the quantity %q is not a whole number from 0 to %d", text, maxQuantity)
	}
	return n, nil
}

// share splits an amount in proportion to weights, to the last cent: what rounding leaves over goes to the largest
// remainders. Weights that are all zero count alike.
func share(amount store.Cents, weights []store.Cents) []store.Cents {
	var sum uint64
	for _, weight := range weights {
		sum += uint64(weight) //nolint:gosec // none is negative
	}
	if sum == 0 {
		return share(amount, slices.Repeat([]store.Cents{1}, len(weights)))
	}
	shares, rests, order, left := make([]store.Cents, len(weights)), make([]uint64, len(weights)), make([]int, len(weights)), amount
	for i, weight := range weights {
		high, low := bits.Mul64(uint64(amount), uint64(weight)) //nolint:gosec // likewise
		whole, rest := bits.Div64(high, low, sum)
		shares[i], rests[i], order[i] = store.Cents(whole), rest, i //nolint:gosec // it is at most the amount
		left -= shares[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rests[b], rests[a]) })
	for _, i := range order[:left] {
		shares[i]++
	}
	return shares
}
