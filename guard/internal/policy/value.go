package policy

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"countersign/store"
)

// sort is the type of a value in a condition.
type sort string

const (
	number sort = "a number"
	text   sort = "text"
	truth  sort = "true or false"
	list   sort = "a list"
	// loose is the sort of free-form evidence, which is read as whatever it is compared with.
	loose sort = "evidence"
)

// value is the result of part of a condition. Numbers are exact, so 0.85 * 100.00 is 85.00 to the cent.
type value struct {
	number *big.Rat
	text   string // also how the value is shown
	truth  bool
	list   []string // for text, all the words that it equals
	// doubt says why the value can't be known. It spreads to every result that depends on it, and the rule holds.
	doubt string
	// omitted marks an optional value that was left out. It equals nothing, and is not in doubt.
	omitted bool
}

var omitted = value{omitted: true, text: "not given"}

func isTrue(b bool) value       { return value{truth: b, text: strconv.FormatBool(b)} }
func words(s string) value      { return value{text: s} }
func names(l []string) value    { return value{list: l, text: strings.Join(l, ", ")} }
func count(n int) value         { return value{number: big.NewRat(int64(n), 1), text: strconv.Itoa(n)} }
func doubtful(why string) value { return value{doubt: why, text: "unknown"} }

// unknown is a fact that the store doesn't have. Reading it puts the field's name in the doubt.
var unknown = doubtful("is not known")

// decimal takes a float as it was written, so that 0.1 is one tenth.
func decimal(f float64) value { return numeric(strconv.FormatFloat(f, 'f', -1, 64)) }

var plainNumber = regexp.MustCompile(`^-?\d{1,40}(\.\d{1,40})?$`)

func numeric(s string) value {
	if !plainNumber.MatchString(s) {
		return doubtful("is not a number")
	}
	n, _ := new(big.Rat).SetString(s)
	return value{number: n, text: s}
}

func money(amount store.Cents, currency store.Currency) value {
	return value{number: big.NewRat(int64(amount), int64(currency.Unit())), text: currency.Format(amount)}
}

func or[T any](p *T, convert func(T) value, absent value) value {
	if p == nil {
		return absent
	}
	return convert(*p)
}
