package redact

import "strings"

// The lengths of a card number.
const (
	shortest = 12
	longest  = 19
)

func luhn(number string) bool {
	sum := 0
	for i := range len(number) {
		d := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0
}

// common reports whether the number has the prefix and the usual length of one of the big networks.
func common(number string) bool {
	switch len(number) {
	case 14:
		return within(number, "300", "305") || within(number, "36", "36") || within(number, "38", "39")
	case 15:
		return within(number, "34", "34") || within(number, "37", "37")
	case 16:
		return within(number, "4", "6") || within(number, "2200", "2720") || within(number, "35", "36") ||
			within(number, "30", "30")
	}
	return false
}

// issued reports whether any network, however small, has numbers of this prefix and length.
func issued(number string) bool {
	switch n := len(number); {
	case n == 15 && number[0] == '1', n == 16 && within(number, "8", "9"):
		return true
	case n >= 16 && within(number, "2200", "2720"):
		return true
	default:
		return n > shortest && within(number, "3", "6")
	}
}

// unchecked reports whether the number is UnionPay's, some of whose cards have no check digit.
func unchecked(number string) bool { return len(number) >= 16 && strings.HasPrefix(number, "62") }

func within(number, low, high string) bool {
	prefix := number[:len(low)]
	return low <= prefix && prefix <= high
}
