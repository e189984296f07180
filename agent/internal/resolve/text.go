// Package resolve finds what a customer's words refer to, in their own records only. It never supplies an id or an
// amount that nobody said or showed. It reads English, apart from ids, amounts and titles.
package resolve

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// pause is the punctuation before a word.
type pause int

const (
	noPause pause = iota
	comma
	fullStop
)

// word is a word, a number such as 25.86 or 2025-03-01, or a sign such as $.
type word struct {
	text       string // in lower case, without accents or apostrophes
	raw        string
	pause      pause
	lead       rune // the character straight before it
	quote      int  // which quotation it is in, counting from 1
	capital    bool
	start, end int  // in the runes of the tidied text
	used       bool // already understood as part of something
}

type words []word

var plainLetters = strings.NewReplacer("ß", "ss", "ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe", "ı", "i", "'", "", "&", "and")

func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || r == '\'' || r == '&' }) {
		return strings.ToLower(text)
	}
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text)))
}

func tidy(r rune) rune {
	switch {
	case strings.ContainsRune("‘’`´", r):
		return '\''
	case strings.ContainsRune("“”„«»", r):
		return '"'
	case r == '−', r == '‐':
		return '-'
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

func alphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}
func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// tidied is the text with its punctuation in one form, and with room to look past either end.
func tidied(text string) []rune {
	return []rune(" " + strings.Map(tidy, norm.NFKC.String(text)) + "  ")
}

func split(text string) words {
	rs := tidied(text)
	var ws words
	var opener rune
	gap, quotes, quoteStart := fullStop, 0, 0
	for i := 1; i < len(rs); i++ {
		switch r := rs[i]; {
		case alphanumeric(r) || unicode.Is(unicode.Sc, r) || strings.ContainsRune("#&%", r):
			end := wordEnd(rs, i)
			raw := string(rs[i:end])
			ws = append(ws, word{text: fold(raw), raw: raw, pause: gap, lead: rs[i-1], capital: unicode.IsUpper(r), start: i, end: end})
			gap, i = noPause, end-1
		case r == opener && !alphanumeric(rs[i+1]):
			quotes++
			for j := quoteStart; j < len(ws); j++ {
				ws[j].quote = quotes
			}
			opener = 0
		case opener == 0 && !alphanumeric(rs[i-1]) && (r == '"' || r == '\'' && unicode.IsLetter(rs[i+1])):
			opener, quoteStart = r, len(ws)
		case strings.ContainsRune(".!?;\n", r):
			gap = fullStop
		case strings.ContainsRune(",:()—–", r) || r == '-' && rs[i-1] == ' ' && rs[i+1] == ' ':
			gap = max(gap, comma)
		}
	}
	return ws
}

// wordEnd finds the end of the word at start. A number is parted from its label or unit: invoice404, 5usd.
func wordEnd(rs []rune, start int) int {
	if !alphanumeric(rs[start]) {
		return start + 1
	}
	for i := start + 1; ; i++ {
		before, r, after := rs[i-1], rs[i], rs[i+1]
		switch {
		case isDigit(before) && isDigit(after) && strings.ContainsRune(".,/-:'", r):
		case r == '\'' && unicode.IsLetter(after):
		case !alphanumeric(r), isDigit(r) && unicode.IsLetter(before) && i-start > 2:
			return i
		case isDigit(rs[start]) && isDigit(before) && unicode.IsLetter(r) && !is(strings.ToLower(string(rs[i:i+2])), "st nd rd th"):
			return i
		}
	}
}

// is reports whether text is one of the words in a list parted by spaces.
func is(text, list string) bool {
	for from := 0; text != "" && from < len(list); from++ {
		at := strings.Index(list[from:], text)
		if at < 0 {
			break
		}
		from += at
		if end := from + len(text); (from == 0 || list[from-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
	return false
}

// at is the word at i, or a full stop beyond either end.
func (ws words) at(i int) word {
	if i < 0 || i >= len(ws) {
		return word{pause: fullStop}
	}
	return ws[i]
}

func (ws words) is(i int, list string) bool { return is(ws.at(i).text, list) }

// follows reports whether the word at i is in the list and runs on from the word before.
func (ws words) follows(i int, list string) bool { return ws.at(i).pause == noPause && ws.is(i, list) }

// leads reports whether the word at i is in the list and runs on into the word after.
func (ws words) leads(i int, list string) bool { return ws.at(i+1).pause == noPause && ws.is(i, list) }

func (ws words) has(list string) bool {
	return slices.ContainsFunc(ws, func(w word) bool { return !w.used && is(w.text, list) })
}

// phrase is the length of the first of the phrases, parted by commas, that starts at i.
func (ws words) phrase(i int, phrases string) int {
	if !strings.Contains(phrases, ws.at(i).text) {
		return 0
	}
	for phrase := range strings.SplitSeq(phrases, ",") {
		n := 0
		for text := range strings.FieldsSeq(phrase) {
			if ws.at(i+n).text != text {
				n = 0
				break
			}
			n++
		}
		if n > 0 {
			return n
		}
	}
	return 0
}

func (ws words) hasPhrase(phrases string) bool {
	for i, w := range ws {
		if !w.used && ws.phrase(i, phrases) > 0 {
			return true
		}
	}
	return false
}

// back skips, leftwards from i, a few words that are in the list, and returns where it stops.
func (ws words) back(i int, list string) int {
	for limit := i - 4; i > limit && ws.leads(i, list); {
		i--
	}
	return i
}

// clauseBefore is the words, a dozen at most, between the last pause and i.
func (ws words) clauseBefore(i int) words {
	from := i
	for from > 0 && i-from < 12 && ws.at(from).pause == noPause && !ws.is(from-1, "but") {
		from--
	}
	return ws[from:i]
}

func (ws words) use(from, to int) {
	for i := from; i < to; i++ {
		ws[i].used = true
	}
}

func (ws words) free() bool { return !slices.ContainsFunc(ws, func(w word) bool { return w.used }) }

// key runs the words together, so that AC/DC equals acdc.
func (ws words) key() string {
	var key strings.Builder
	for _, w := range ws {
		key.WriteString(w.text)
	}
	return key.String()
}

func (ws words) String() string {
	raw := make([]string, len(ws))
	for i, w := range ws {
		raw[i] = w.raw
	}
	return strings.Join(raw, " ")
}
