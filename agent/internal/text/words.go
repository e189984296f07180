// Package text turns a message into words: folded, respelt, and tagged with the concept that each stands for. It also
// reads what needs no records: numbers, negation, yes and no.
package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Pause is the punctuation before a word.
type Pause uint8

// The pauses, the weakest first. A message's first word follows a stop.
const (
	NoPause Pause = iota
	Comma
	Stop
)

// Word is a word, a number, or a sign such as $ or #.
type Word struct {
	// Text is in lower case, without accents or apostrophes. Raw is as it was typed, from the byte Start to End.
	Text, Raw  string
	Start, End int
	// Stem is without its ending, and mended if it was misspelt.
	Stem string
	// Concept names its group of synonyms, in capitals, if it has one.
	Concept string
	// Everyday says that people write it to any shop, so it is unlikely to name a product.
	Everyday bool
	// Own says that it names something that the customer bought.
	Own    bool
	Quoted bool
	Pause  Pause
	// Lead is the character just before it.
	Lead rune
}

// Words is a message or a part of one.
//
// Its methods take a pattern: alternatives parted by spaces. Each is a word, a CONCEPT, or a run_of_them.
type Words []Word

// Split reads a text into words.
func Split(s string) Words {
	ws := scan(s)
	vocabulary().tag(ws)
	return ws
}

func scan(s string) Words {
	ws := make(Words, 0, len(s)/4+1)
	pause, lead, quoted := Stop, ' ', false
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		if end := wordEnd(s, i); end > i {
			if folded := Fold(s[i:end]); folded != "" {
				ws = append(ws, Word{Text: folded, Raw: s[i:end], Start: i, End: end, Pause: pause, Lead: lead, Quoted: quoted})
			}
			lead, _ = utf8.DecodeLastRuneInString(s[:end])
			pause, i = NoPause, end
			continue
		}
		next, _ := utf8.DecodeRuneInString(s[i+size:])
		switch {
		case strings.ContainsRune(`"“”«»„`, r):
			quoted = !quoted
		case r == '.' && unicode.IsDigit(next): // $.50
		case strings.ContainsRune(".!?;\n…。！？", r):
			pause = Stop
		case strings.ContainsRune(",:()+—–、，", r), r == '-' && lead == ' ' && next == ' ':
			pause = max(pause, Comma)
		}
		lead, i = r, i+size
	}
	return ws
}

// wordEnd is where the word that starts at i ends, or i if none starts there.
func wordEnd(s string, i int) int {
	first, size := utf8.DecodeRuneInString(s[i:])
	switch {
	case strings.ContainsRune("#@_%👍👎", first), unicode.Is(unicode.Sc, first), ideograph(first):
		return i + size
	case unicode.IsDigit(first):
		end := runEnd(s, i, unicode.IsDigit, ".,/:-")
		if suffix := runEnd(s, end, letter, ""); slices.Contains([]string{"st", "nd", "rd", "th"}, strings.ToLower(s[end:suffix])) {
			return suffix
		}
		return end
	}
	return runEnd(s, i, letter, "'’")
}

// runEnd passes over characters of a class, and single joiners between two of them.
func runEnd(s string, start int, class func(rune) bool, joiners string) int {
	end := start
	for end < len(s) {
		r, size := utf8.DecodeRuneInString(s[end:])
		if !class(r) {
			next, _ := utf8.DecodeRuneInString(s[end+size:])
			if end == start || !strings.ContainsRune(joiners, r) || !class(next) {
				break
			}
		}
		end += size
	}
	return end
}

func letter(r rune) bool { return (unicode.IsLetter(r) || unicode.IsMark(r)) && !ideograph(r) }

// ideograph says whether r is from a script that has no spaces, where each character is taken as a word.
func ideograph(r rune) bool {
	return r > 0x2e7f && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}

// Fold puts text in lower case, and drops its accents and apostrophes.
func Fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\'' || r == '’' || r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s))
}

// At is the word at i, or beyond either end an empty one that follows a stop.
func (ws Words) At(i int) Word {
	if i < 0 || i >= len(ws) {
		return Word{Pause: Stop}
	}
	return ws[i]
}

// Match is how many words from i on fit the pattern's first alternative that fits, or 0.
func (ws Words) Match(i int, pattern string) int {
	if i < 0 || i >= len(ws) {
		return 0
	}
	for pattern != "" {
		var run string
		run, pattern, _ = strings.Cut(pattern, " ")
		for n := 0; run != ""; n++ {
			var want string
			want, run, _ = strings.Cut(run, "_")
			if i+n >= len(ws) || !ws[i+n].is(want) || n > 0 && ws[i+n].Pause != NoPause {
				break
			} else if run == "" {
				return n + 1
			}
		}
	}
	return 0
}

// is never takes a word of a title for a concept: a song called "Cancel" asks for nothing.
func (w *Word) is(want string) bool { return w.Text == want || w.Concept == want && !w.Own }

// Is says whether the pattern fits at i.
func (ws Words) Is(i int, pattern string) bool { return ws.Match(i, pattern) > 0 }

// Follows is [Words.Is], if no punctuation parts the word at i from the one before.
func (ws Words) Follows(i int, pattern string) bool {
	return ws.At(i).Pause == NoPause && ws.Is(i, pattern)
}

// Leads is [Words.Is], if no punctuation parts the word at i from the one after.
func (ws Words) Leads(i int, pattern string) bool {
	return ws.At(i+1).Pause == NoPause && ws.Is(i, pattern)
}

// Find is where the pattern first fits, or -1.
func (ws Words) Find(pattern string) int {
	for i := range ws {
		if ws.Is(i, pattern) {
			return i
		}
	}
	return -1
}

// Has says whether the pattern fits anywhere.
func (ws Words) Has(pattern string) bool { return ws.Find(pattern) >= 0 }

// Before is the n words before i, or fewer if punctuation comes first.
func (ws Words) Before(i, n int) Words {
	i = min(max(i, 0), len(ws))
	from := i
	for from > 0 && from > i-n && ws.At(from).Pause == NoPause {
		from--
	}
	return ws[from:i]
}

// After is the n words from i on, or fewer if punctuation comes first.
func (ws Words) After(i, n int) Words {
	i = min(i, len(ws))
	to := i
	for to < len(ws) && to < i+n && ws[to].Pause == NoPause {
		to++
	}
	return ws[i:to]
}

// Key is the words run together, for comparing names however they are spaced.
func (ws Words) Key() string {
	var key strings.Builder
	for _, w := range ws {
		key.WriteString(w.Text)
	}
	return key.String()
}

// In is the part of the message that the words came from, with the mark that ends it.
func (ws Words) In(message string) string {
	if len(ws) == 0 {
		return ""
	}
	end := ws[len(ws)-1].End
	if end < len(message) && strings.ContainsRune(`.?!"`, rune(message[end])) {
		end++
	}
	return message[ws[0].Start:end]
}

// Clauses parts the words at punctuation and before conjunctions, but never inside a title.
func (ws Words) Clauses() (clauses []Words) {
	from := 0
	for i := 1; i <= len(ws); i++ {
		inTitle := ws.At(i).Own && ws[i-1].Own && ws.At(i).Pause != Stop
		afterJoiner := i == from+1 && ws.Is(from, Joiners)
		if i == len(ws) || !inTitle && !afterJoiner && (ws[i].Pause != NoPause || ws.Is(i, Joiners)) {
			clauses, from = append(clauses, ws[from:i]), i
		}
	}
	return clauses
}

// Joiners are the words that start a new clause.
const Joiners = "and but also so because cause cos then btw however otherwise"
