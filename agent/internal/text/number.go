package text

import (
	"slices"
	"strconv"
	"strings"
)

var (
	units = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen " +
		"sixteen seventeen eighteen nineteen")
	tens     = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	ordinals = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")
)

// Numeric says whether the word starts with a digit.
func (w Word) Numeric() bool { return w.Text != "" && w.Text[0] >= '0' && w.Text[0] <= '9' }

// Digits is the word's value, if it is only digits.
func (w Word) Digits() (int, bool) {
	n, err := strconv.Atoi(w.Text)
	return n, err == nil && w.Numeric()
}

// Ordinal is 2 for "second" or "2nd", and 0 for a word that is no ordinal.
func (w Word) Ordinal() int {
	if number := strings.TrimRight(w.Text, "stndrh"); w.Numeric() && number != w.Text {
		n, _ := strconv.Atoi(number)
		return n
	}
	return slices.Index(ordinals, w.Text) + 1
}

// Year is the word's value if that could be a year in which something was bought, and otherwise 0.
func (w Word) Year() int {
	if n, ok := w.Digits(); ok && len(w.Text) == 4 && n >= 1995 && n < 2060 {
		return n
	}
	return 0
}

// Integer reads a whole number at i, in digits or in words such as "two hundred fifty". If there is none, end is i.
func (ws Words) Integer(i int) (value, end int) {
	if n, ok := ws.At(i).Digits(); ok {
		return n, i + 1
	}
	for end = i; end == i || ws.At(end).Pause == NoPause; end++ {
		word := ws.At(end).Text
		switch unit, ten := slices.Index(units, word), slices.Index(tens, word); {
		case unit >= 0 && (value%100 == 0 || value%100 >= 20 && value%10 == 0 && unit < 10):
			value += unit
		case ten >= 0 && value%100 == 0:
			value += 20 + 10*ten
		case word == "hundred" && value < 10:
			value = max(value, 1) * 100
		case word == "thousand" && value < 1000:
			value = max(value, 1) * 1000
		default:
			return value, end
		}
	}
	return value, end
}
