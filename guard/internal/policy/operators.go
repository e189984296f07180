package policy

import (
	"math/big"
	"slices"
	"strings"
)

// connect is "or" if decisive is true, and "and" if it is false. One side that settles the answer does so even when the
// other is in doubt, so a rule about refunds never holds a credit, whichever way round it is written.
func connect(decisive bool, left, right evaluator) evaluator {
	return func(s *scope) value {
		a := left(s)
		if a.doubt == "" && a.truth == decisive {
			return a
		}
		b := right(s)
		if a.doubt == "" || b.doubt == "" && b.truth == decisive {
			return b
		}
		return a
	}
}

func negate(operand evaluator) evaluator {
	return func(s *scope) value {
		v := operand(s)
		if v.doubt != "" {
			return v
		}
		return isTrue(!v.truth)
	}
}

// combine applies fn to two values that are both there. Doubt wins over omission, which gives absent.
func combine(left, right evaluator, absent value, fn func(a, b value) value) evaluator {
	return func(s *scope) value {
		switch a, b := left(s), right(s); {
		case a.doubt != "":
			return a
		case b.doubt != "":
			return b
		case a.omitted || b.omitted:
			return absent
		default:
			return fn(a, b)
		}
	}
}

func compare(test func(a, b value) bool, left, right evaluator) evaluator {
	return combine(left, right, isTrue(false), func(a, b value) value { return isTrue(test(a, b)) })
}

func calculate(operator string, left, right evaluator) evaluator {
	operation := map[string]func(z, x, y *big.Rat) *big.Rat{
		"+": (*big.Rat).Add, "-": (*big.Rat).Sub, "*": (*big.Rat).Mul, "/": (*big.Rat).Quo,
	}[operator]
	return combine(left, right, omitted, func(a, b value) value {
		if operator == "/" && b.number.Sign() == 0 {
			return doubtful("the condition divides by zero")
		}
		return value{number: operation(new(big.Rat), a.number, b.number)}
	})
}

var orderings = map[string]func(a, b value) bool{
	"<":  func(a, b value) bool { return a.number.Cmp(b.number) < 0 },
	"<=": func(a, b value) bool { return a.number.Cmp(b.number) <= 0 },
	">":  func(a, b value) bool { return a.number.Cmp(b.number) > 0 },
	">=": func(a, b value) bool { return a.number.Cmp(b.number) >= 0 },
}

func isEqual(a, b value) bool {
	if a.number != nil {
		return a.number.Cmp(b.number) == 0
	}
	return strings.EqualFold(a.text, b.text) || a.has(b.text) || b.has(a.text)
}

func isIn(a, b value) bool { return b.has(a.text) || slices.ContainsFunc(a.list, b.has) }

func (v value) has(word string) bool {
	return slices.ContainsFunc(v.list, func(item string) bool { return strings.EqualFold(item, word) })
}

func searches(operator string) func(a, b value) bool {
	search := map[string]func(s, part string) bool{
		"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix,
	}[operator]
	return func(a, b value) bool {
		found := func(text string) bool { return search(strings.ToLower(text), strings.ToLower(b.text)) }
		return slices.ContainsFunc(a.list, found) || a.list == nil && found(a.text)
	}
}

// convert reads free-form evidence as the wanted sort. Evidence that isn't of that sort is in doubt.
func convert(want sort, t term) evaluator {
	return func(s *scope) value {
		v := t.eval(s)
		switch word := strings.ToLower(v.text); {
		case v.doubt != "" || want == text || want == loose:
			return v
		case want == list:
			return names(strings.Split(v.text, ", "))
		case want == truth && (word == "true" || word == "false"):
			return isTrue(word == "true")
		case want == number && plainNumber.MatchString(word):
			return numeric(word)
		}
		return doubtful(t.source + " is not " + string(want))
	}
}
