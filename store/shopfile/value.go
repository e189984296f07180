package shopfile

import (
	"cmp"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"countersign/store"
)

var (
	wholeDecimal = regexp.MustCompile(`^(\d+)[.,]0{1,2}$`)
	rounded      = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
	groupedID    = regexp.MustCompile(`^[1-9]\d{0,2}([,\x{a0}\x{202f}]\d{3})+(\.0+)?$`)
	ungrouped    = strings.NewReplacer(",", "", "\u00a0", "", "\u202f", "")
	noID         = []string{"NaN", "NULL", "None", "N/A", "#N/A", "<NA>", "-"}
	cellErrors   = []string{"#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
)

// parseID undoes what spreadsheets and data frames do to an id: '007, ="007", 7.0 and 1,007. It is empty for their ways
// to write nothing, which would otherwise make one customer of all who have no id.
func parseID(text string) (string, error) {
	if text = unquoted(text); text == "" || isNumber(text) {
		return text, nil
	}
	if utf8.RuneCountInString(text) != len(text) && isNumber(width.Fold.String(text)) {
		text = width.Fold.String(text)
	}
	switch {
	case slices.ContainsFunc(noID, func(word string) bool { return strings.EqualFold(word, text) }):
		return "", nil
	case slices.Contains(cellErrors, text):
		return "", fmt.Errorf("a spreadsheet has put %s for an id: export it again", text)
	case !strings.ContainsAny(text, ".,+\u00a0\u202f"):
		return text, nil
	case rounded.MatchString(text):
		return "", fmt.Errorf("a spreadsheet has rounded the id to %s: export it again, with that column as text", text)
	case groupedID.MatchString(text):
		text = ungrouped.Replace(text)
	}
	return wholeDecimal.ReplaceAllString(text, "$1"), nil
}

// isNumber says that an id is such as 1001 or #1001.
func isNumber(id string) bool {
	return !strings.ContainsFunc(strings.TrimPrefix(id, "#"), func(r rune) bool { return r < '0' || r > '9' })
}

// unquoted takes off what keeps a spreadsheet from reading a cell as a number.
func unquoted(text string) string {
	if quoted, ok := strings.CutPrefix(text, `="`); ok {
		text = strings.TrimSuffix(quoted, `"`)
	}
	return strings.TrimPrefix(text, "'")
}

// isZero says that a cell is empty, or an amount of nothing.
func isZero(text string) bool {
	return text == "" || !strings.ContainsFunc(text, func(r rune) bool { return r >= '1' && r <= '9' }) &&
		(strings.Contains(text, "0") || strings.Trim(text, "-– ") == "")
}

// isNothing says that a cell is empty, or has one of the ways to write that.
func isNothing(text string) bool {
	return isZero(text) || len(text) <= 5 && slices.Contains([]string{"no", "n", "false", "na", "nan", "nat", "null", "none"}, squeeze(text))
}

func yes(text string) bool {
	return slices.Contains([]string{"true", "yes", "y", "1", "10"}, squeeze(text))
}

// joined leaves out the parts that are empty.
func joined(separator string, parts ...string) (text string) {
	for _, part := range parts {
		if text != "" && part != "" {
			text += separator
		}
		text += part
	}
	return text
}

func splitTags(text string) (tags []string) {
	for tag := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' }) {
		if tag = strings.TrimSpace(tag); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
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

var (
	manyDecimals = regexp.MustCompile(`^\d{1,11}\.\d{3,}$`)
	// floatNoise is what a program makes of 19.99: 19.990000000000002 or 19.989999999999998.
	floatNoise = regexp.MustCompile(`^\d{1,11}\.\d{0,4}(0{7}|9{7})\d*$`)
)

// parseMoney reads an empty cell, or the dash that accountants put for nothing, as zero. If unrounded, it rounds what has
// too many decimal places.
func parseMoney(text string, currency store.Currency, unrounded bool) (store.Cents, error) {
	bare, negative := signless(text)
	if unrounded && currency.Whole().Decimals() > 0 && manyDecimals.MatchString(bare) || len(bare) > 9 && floatNoise.MatchString(bare) {
		number, _ := strconv.ParseFloat(bare, 64)
		bare = strconv.FormatFloat(number, 'f', currency.Decimals(), 64)
	}
	if strings.HasSuffix(currency.Code(), "D") { // every dollar's sign is $ at home
		bare = strings.TrimSpace(strings.Trim(bare, "$"))
	}
	if bare == "" || bare == "-" {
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
