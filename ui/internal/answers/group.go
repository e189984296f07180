package answers

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"countersign/guard"
)

// Likeness is the cosine of two texts' sets of keywords. Two of three words in common is alike, and one of two isn't.
const (
	alike = 0.6
	same  = 0.8
)

const (
	// mostKeywords bounds the work for a long message, whose start says what it is about.
	mostKeywords = 30
	// examples is how many of a group's wordings can draw others in. With more, a chain of them would drift.
	examples = 4
)

// filler are English words that any question may have.
var filler = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`a about am an and any are as at be but by can could d did do does for from get got guys
		have hello hey hi how i if in is it ll m may me my of offer on or please pls possible s so t tell thanks that the there this to u
		ve want was we what when where which will with would you your`) {
		set[word] = true
	}
	return set
}()

// words are in lower case, without accents.
func words(text string) []string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return strings.FieldsFunc(bare, func(r rune) bool { return !unicode.IsLetter(r) })
}

// keywords are a text's telling words, each once and without its ending. A text that has none is its own one keyword.
func keywords(text string) (stems []string) {
	all := words(text)
	for _, word := range all {
		if stem := stem(word); !filler[word] && !slices.Contains(stems, stem) && len(stems) < mostKeywords {
			stems = append(stems, stem)
		}
	}
	if stems == nil {
		return []string{cmp.Or(strings.Join(all, " "), strings.TrimSpace(text))}
	}
	return stems
}

// stem makes wrap, wraps, wrapped and wrapping one word.
func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "s", "e"} {
		if cut, ok := strings.CutSuffix(word, ending); ok && len(cut) > 2 {
			word = cut
		}
	}
	return string(slices.Compact([]rune(word)))
}

func cosine(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return float64(shared) / math.Sqrt(float64(len(a)*len(b)))
}

// index finds the likest of many texts, each of which belongs to a numbered group.
type index struct {
	groups, sizes []int
	byKeyword     map[string][]int
}

func newIndex() *index { return &index{byKeyword: map[string][]int{}} }

func (x *index) add(group int, text string) {
	stems := keywords(text)
	for _, stem := range stems {
		x.byKeyword[stem] = append(x.byKeyword[stem], len(x.groups))
	}
	x.groups, x.sizes = append(x.groups, group), append(x.sizes, len(stems))
}

func (x *index) nearest(text string) (group int, likeness float64) {
	stems, shared := keywords(text), make([]int, len(x.groups))
	for _, stem := range stems {
		for _, i := range x.byKeyword[stem] {
			shared[i]++
		}
	}
	for i, n := range shared {
		if n == 0 {
			continue
		}
		if cosine := float64(n) / math.Sqrt(float64(len(stems)*x.sizes[i])); cosine > likeness {
			group, likeness = x.groups[i], cosine
		}
	}
	return group, likeness
}

// group puts like questions together, the commonest first. Among equals, the order of the misses is kept.
func group(misses []guard.Miss) (questions []Question) {
	seen, counts := newIndex(), map[string]int{}
	groupOf := map[string]int{}
	key := func(text string) string { return cmp.Or(strings.Join(words(text), " "), text) }
	for _, miss := range misses {
		wording := key(miss.Text)
		i, known := groupOf[wording]
		if !known {
			var likeness float64
			if i, likeness = seen.nearest(miss.Text); likeness < alike {
				i, questions = len(questions), append(questions, Question{})
			}
			if len(questions[i].Wordings) < examples {
				seen.add(i, miss.Text)
			}
			groupOf[wording], questions[i].Wordings = i, append(questions[i].Wordings, miss.Text)
		}
		counts[wording]++
		questions[i].Misses = append(questions[i].Misses, miss)
	}
	for i := range questions {
		q, often := &questions[i], map[string]int{}
		for _, text := range q.Wordings {
			often[text] = counts[key(text)]
		}
		slices.SortStableFunc(q.Wordings, func(a, b string) int { return often[b] - often[a] })
		q.Text = q.Wordings[0]
	}
	slices.SortStableFunc(questions, func(a, b Question) int { return len(b.Misses) - len(a.Misses) })
	return questions
}
