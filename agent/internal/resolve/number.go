package resolve

import (
	"slices"
	"strconv"
	"strings"
)

var (
	units    = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens     = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	ordinals = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")
	scales   = map[string]int{"hundred": 100, "thousand": 1000, "million": 1_000_000}
)

func numeric(text string) bool { return text != "" && isDigit(rune(text[0])) }

func digits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// integer reads a whole number at i, in digits or in words, and returns where it ends, which is i if there is none.
func (ws words) integer(i int) (value, end int) {
	if text := ws.at(i).text; digits(text) && len(text) < 10 {
		value, _ = strconv.Atoi(text)
		return value, i + 1
	}
	total := 0
	for end = i; end < i+8 && (end == i || ws.at(end).pause == noPause); end++ {
		text := ws.at(end).text
		unit, ten := slices.Index(units, text), slices.Index(tens, text)
		switch {
		case unit >= 0 && (value%100 == 0 || value%100 >= 20 && value%10 == 0 && unit < 10):
			value += unit
		case ten >= 0 && value%100 == 0:
			value += 20 + 10*ten
		case text == "hundred" && value < 100:
			value = max(value, 1) * 100
		case scales[text] > 100:
			total, value = total+max(value, 1)*scales[text], 0
		case text == "and" && end > i && scales[ws.at(end-1).text] > 0 && (slices.Contains(units, ws.at(end+1).text) || slices.Contains(tens, ws.at(end+1).text)):
		default:
			return total + value, end
		}
	}
	return total + value, end
}

// ordinal reads "second" or "2nd" as 2, and anything else as 0.
func ordinal(text string) int {
	if n := len(text) - 2; n > 0 && is(text[n:], "st nd rd th") && digits(text[:n]) {
		value, _ := strconv.Atoi(text[:n])
		return value
	}
	return slices.Index(ordinals, text) + 1
}

// Count finds how many things are asked for: "last 3 orders", "five songs", "a couple of albums".
func Count(text string) (int, bool) {
	const counted = invoiceNouns + " " + lineNouns + " album albums recommendation recommendations suggestion suggestions ideas things picks more"
	ws := split(text).respell()
	ws.sums("")
	for i := range ws {
		n, end := ws.integer(i)
		if loose := map[string]int{"couple": 2, "few": 3, "dozen": 12}[ws[i].text]; loose > 0 {
			n, end = loose, i+1
		}
		if n == 0 || n > 1000 || ws[i].used || ws.is(end, timeUnits+" %") || ws.is(i-1, invoiceNouns+" # number line") {
			continue
		}
		if ws.leads(i-1, "last latest top first recent") && ws[i].text != "one" {
			return n, true
		}
		for j := end; j < end+4 && ws.at(j).pause == noPause && !ws.is(j, "and or for from with in on"); j++ {
			if ws.is(j, counted) {
				return n, true
			}
		}
	}
	return 0, false
}
