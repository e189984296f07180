package suite

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"countersign/store"
)

// Fact is something to look for in a reply: an amount, a whole number or some words, or several with "|" between them.
type Fact string

// UnmarshalText takes the value as it was written, so that an amount can be a bare number.
func (f *Fact) UnmarshalText(text []byte) error {
	*f = Fact(text)
	return nil
}

// In says whether the text has the fact, in any of its alternatives.
func (f Fact) In(text string) bool {
	folded, figures := Fold(text), Figures(text)
	return slices.ContainsFunc(Choice(f).Options(), func(option string) bool {
		if want := Figures(option); len(want) == 1 && want[0].written == option {
			return slices.ContainsFunc(figures, want[0].equal)
		}
		return hasWords(folded, Fold(option))
	})
}

// Figure is a number in a text.
type Figure struct {
	// Hundredths is its value, so 27.84 and 27,84 are both 2784.
	Hundredths store.Cents
	// Money says that it has decimals or a currency, which tells $3 from 3 orders.
	Money   bool
	written string
}

func (f Figure) equal(other Figure) bool {
	return f.Hundredths == other.Hundredths && f.Money == other.Money
}

// figure takes in the letters before a number, so that the 3 in H-3 or mp3 can be passed over.
var figure = regexp.MustCompile(`(?i)(\$ ?|usd ?|[a-z]-?)?(\d+(?:[.,]\d+)*)( ?(?:usd|dollars?)\b)?`)

var thousands = regexp.MustCompile(`^\d{1,3}(,\d{3})+$`)

// Figures finds the numbers in a text. Each is taken whole: 127.84 has no 27.84 in it.
func Figures(text string) (found []Figure) {
	for _, match := range figure.FindAllStringSubmatch(text, -1) {
		before, digits := strings.ToLower(strings.TrimSpace(match[1])), match[2]
		if before != "" && before != "$" && before != "usd" {
			continue
		}
		currency := before != "" || match[3] != ""
		if currency && thousands.MatchString(digits) {
			digits = strings.ReplaceAll(digits, ",", "")
		}
		numbers := []string{digits}
		if _, err := store.USD.Parse(digits); err != nil {
			numbers = strings.Split(digits, ",") // a list with no spaces, such as 339,340
		}
		for _, number := range numbers {
			if value, err := store.USD.Parse(number); err == nil {
				found = append(found, Figure{value, currency || strings.ContainsAny(number, ".,"), match[0]})
			}
		}
	}
	return found
}

// Fold drops the differences that a reader ignores: case, accents, the shape of an apostrophe and runs of space.
func Fold(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r >= '\u0300' && r <= '\u036f':
			return -1
		case r == '’':
			return '\''
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return strings.Join(strings.Fields(text), " ")
}

// hasWords finds whole words, or with a final "*" the start of one.
func hasWords(text, words string) bool {
	words, open := strings.CutSuffix(words, "*")
	for from := 0; from < len(text); {
		i := strings.Index(text[from:], words)
		if i < 0 {
			break
		}
		start := from + i
		end := start + len(words)
		if !midWord(text, start) && (open || !midWord(text, end)) {
			return true
		}
		from = start + 1
	}
	return false
}

func midWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return spaced(before) && spaced(after)
}

// spaced is true of the characters of scripts that put spaces between words.
func spaced(r rune) bool {
	return unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}
