package classify

import (
	"fmt"
	"slices"
	"strings"
)

// concept names a group of words that mean the same. The groups are in fixtures.
type concept string

// The concepts that code assigns.
const (
	unknown concept = "UNKNOWN"
	number  concept = "NUMBER"
	amount  concept = "AMOUNT"
	year    concept = "YEAR"
	owner   concept = "POSSESSIVE"
)

// courtesy is the concept of wrappings such as "could you help me to", which say nothing beside a real subject.
const courtesy concept = "COURTESY"

// filler is the concept of words that say nothing at all, and plain lists words that are familiar and in no group.
const (
	filler concept = "FILLER"
	plain  concept = "PLAIN"
)

// term is a token, or a run of tokens such as "money back", as the classifier understands it.
type term struct {
	token
	stem    string
	concept concept // empty for a familiar word that is in no group
	rare    bool    // in no group, and in one phrase at most
}

func (t term) mark() bool { return t.word == stop || t.word == comma }

// key is the most general name for the term.
func (t term) key() string {
	if t.rare { // so that the phrases' own odd words teach where unfamiliar ones turn up
		return string(unknown)
	}
	if t.concept != "" {
		return string(t.concept)
	}
	return t.stem
}

// run is an entry of several words.
type run struct {
	words   []string
	concept concept
}

// lexicon is every word that the classifier knows.
type lexicon struct {
	uses     map[string]int // by word
	stems    map[string]bool
	concepts map[string]concept // by word
	byStem   map[string]concept
	runs     map[string][]run // by first word, longest first
	long     []string         // words that are worth correcting from two slips
}

func parseLexicon(text string) (*lexicon, error) {
	x := &lexicon{
		uses: map[string]int{}, stems: map[string]bool{},
		concepts: map[string]concept{}, byStem: map[string]concept{}, runs: map[string][]run{},
	}
	for _, line := range contentLines(text) {
		name, entries, ok := strings.Cut(line, ":")
		if !ok {
			return nil, fmt.Errorf("concept line %q has no colon", line)
		}
		for entry := range strings.FieldsSeq(entries) {
			if other, taken := x.concepts[entry]; taken && concept(name) != plain {
				return nil, fmt.Errorf("%q is in both %s and %s", entry, other, name)
			}
			x.define(entry, concept(name))
		}
	}
	return x, nil
}

func (x *lexicon) define(entry string, c concept) {
	words := strings.Split(entry, "_")
	for _, word := range words {
		x.meet(word)
	}
	if c == plain {
		x.meet(entry) // twice, so that it isn't rare
		return
	}
	if len(words) > 1 {
		first := words[0]
		x.runs[first] = append(x.runs[first], run{words, c})
		slices.SortStableFunc(x.runs[first], func(a, b run) int { return len(b.words) - len(a.words) })
		return
	}
	x.concepts[entry] = c
	if s := stem(entry); x.byStem[s] == "" && !strings.HasSuffix(entry, "ed") && s+"s" != entry {
		x.byStem[s] = c
	}
	if len(entry) >= longWord {
		x.long = append(x.long, entry)
	}
}

func (x *lexicon) meet(word string) {
	if x.uses[word]++; x.uses[word] == 1 {
		x.stems[stem(word)] = true
	}
}

// terms corrects the tokens' spelling and finds their concepts.
func (x *lexicon) terms(tokens []token) []term {
	tokens = x.respell(tokens)
	terms := make([]term, 0, len(tokens))
	for len(tokens) > 0 {
		t, length := x.next(tokens)
		terms, tokens = append(terms, t), tokens[length:]
	}
	for i := 1; i < len(terms); i++ {
		if terms[i].concept == owner && has(terms[i-1:i], "PERIOD", "MONTH") { // "last year's" has no owner
			terms[i].concept = filler
		}
	}
	maskTitles(terms)
	return terms
}

// maskTitles blanks out capitalised words, so that "did I buy Bye Bye Love" says no goodbye. It spares a run made only
// of the shop's own words, such as "Store Credit", and a message in which every word has a capital.
func maskTitles(terms []term) {
	if len(terms) == 0 || !slices.ContainsFunc(terms[1:], func(t term) bool { return !t.name && !t.mark() && len(t.word) > 1 }) && len(terms) > 4 {
		return
	}
	for start := 0; start < len(terms); start++ {
		end := start
		for end < len(terms) && terms[end].name && terms[end].concept != owner {
			end++
		}
		title := terms[start:end]
		ordinary := slices.ContainsFunc(title, func(t term) bool { return t.concept == "" || t.concept == unknown })
		if len(title) > 1 && ordinary || has(title, "ELSEWHERE") {
			for i := range title {
				title[i].word, title[i].stem, title[i].concept, title[i].rare = blank, blank, unknown, true
			}
		}
		start = end
	}
}

// next reads the term at the start of tokens, and says how many of them it covers.
func (x *lexicon) next(tokens []token) (term, int) {
	t := term{token: tokens[0], stem: stem(tokens[0].word)}
	for _, r := range x.runs[t.word] {
		n := len(r.words)
		if n <= len(tokens) && slices.EqualFunc(r.words, tokens[:n], func(w string, t token) bool { return w == t.word }) {
			t.word = strings.Join(r.words, "_")
			t.stem, t.concept, t.end = t.word, r.concept, tokens[n-1].end
			return t, n
		}
	}
	switch {
	case x.concepts[t.word] != "":
		t.concept = x.concepts[t.word]
	case t.word == possessive:
		t.concept = owner
	case numeric(t.word):
		t.stem, t.concept = "0", numberKind(t.word)
		if len(tokens) > 1 && x.byStem[stem(tokens[1].word)] == "MONEY" { // "5 dollars" is "$5"
			t.concept, t.end = amount, tokens[1].end
			return t, 2
		}
	case t.word == blank, !x.stems[t.stem] && !t.mark():
		t.stem, t.concept = blank, unknown
	default:
		t.concept = x.byStem[t.stem]
	}
	t.rare = t.concept == unknown || t.concept == "" && x.uses[t.word] <= 1
	return t, 1
}

const currencies = "$€£"

func numeric(word string) bool {
	digits := strings.TrimLeft(word, currencies)
	return digits != "" && digits[0] >= '0' && digits[0] <= '9'
}

func numberKind(word string) concept {
	switch {
	case strings.ContainsAny(word, currencies+".,"):
		return amount
	case len(word) == 4 && word >= "1950" && word < "2100":
		return year
	}
	return number
}

// contentLines drops blank lines and comments, which start with "# ".
func contentLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "# ") {
			lines = append(lines, line)
		}
	}
	return lines
}
