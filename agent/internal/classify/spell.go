package classify

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	shortWord   = 4  // below this, only a swapped, missed or doubled letter is put right
	longWord    = 8  // from this length on, any two slips are forgiven
	longestWord = 24 // beyond this, it is not a word
	letters     = "abcdefghijklmnopqrstuvwxyz"
	vowels      = "aeiouy"
)

// Respell mends slips in the shop's own words, so that later steps can look for them as they are spelt. Short words are
// left alone, because too many of them are one slip from each other.
func (c *Classifier) Respell(message string) string {
	var out strings.Builder
	done := 0
	for _, t := range tokenise(message) {
		if len(t.word) <= shortWord+1 || t.name || !strings.EqualFold(t.word, message[t.start:t.end]) {
			continue
		}
		mended := c.lexicon.respell([]token{t})
		if meaning := c.lexicon.concepts[mended[0].word]; len(mended) == 1 && mended[0].word != t.word && meaning != "" && meaning != "ELSEWHERE" {
			out.WriteString(message[done:t.start] + mended[0].word)
			done = t.end
		}
	}
	return out.String() + message[done:]
}

// respell replaces each unfamiliar word that is a slip of the fingers away from a familiar one, or from two.
func (x *lexicon) respell(tokens []token) []token {
	out := make([]token, 0, len(tokens))
	for _, t := range tokens {
		if x.uses[t.word] > 0 || x.stems[stem(t.word)] || len(t.word) > longestWord ||
			strings.Trim(t.word, letters) != "" || t.name && len(t.word) < longWord {
			out = append(out, t)
			continue
		}
		t.respelt = true
		for t.word = range strings.SplitSeq(x.correct(t.word), " ") {
			out = append(out, t)
		}
	}
	return out
}

func (x *lexicon) correct(word string) string {
	best, bestScore := word, 0
	slips(word, func(candidate []byte) {
		score := x.uses[string(candidate)]
		if score == 0 && len(word) >= longWord && x.byStem[stem(string(candidate))] != "" {
			score = 1 // a form that no phrase happens to use
		}
		if score > 0 && x.concepts[string(candidate)] != "" {
			score *= 3 // a word that carries meaning is the costlier one to miss
		}
		if score > bestScore {
			best, bestScore = string(candidate), score
		}
	})
	if bestScore > 0 {
		return best
	}
	if two, ok := x.unglue(word); ok {
		return two
	}
	if len(word) >= longWord {
		for _, known := range x.long {
			if known[0] == word[0] && max(len(known)-len(word), len(word)-len(known)) <= 2 && levenshtein.ComputeDistance(known, word) <= 2 {
				return known
			}
		}
	}
	return word
}

// unglue restores a missed space between two words, if one is common or both are too long to be there by chance.
func (x *lexicon) unglue(word string) (string, bool) {
	const common = 5
	for i := 1; i < len(word) && len(word) >= shortWord; i++ {
		a, b := word[:i], word[i:]
		if min(x.uses[a], x.uses[b]) > 0 && max(x.uses[a], x.uses[b]) >= common && x.uses[a]+x.uses[b] >= 4*common ||
			min(len(a), len(b)) > shortWord && min(x.uses[a], x.uses[b]) > 0 {
			return a + " " + b, true
		}
	}
	return "", false
}

// slips visits what the typist may have meant. In a short word it allows only the slips that fingers really make, or
// every unfamiliar word would turn into one of ours.
func slips(word string, visit func([]byte)) {
	buffer := make([]byte, 0, len(word)+1)
	try := func(before string, middle string, after string) {
		visit(append(append(append(buffer, before...), middle...), after...))
	}
	for i := 1; i < len(word); i++ {
		try(word[:i-1], string([]byte{word[i], word[i-1]}), word[i+1:])
	}
	if len(word) < shortWord-1 {
		return
	}
	roomy := len(word) > shortWord+1
	for i := range len(word) + 1 {
		for j := range len(letters) {
			letter := letters[j : j+1]
			if i > 0 || roomy {
				try(word[:i], letter, word[i:])
			}
			if i < len(word) && len(word) >= shortWord && (neighbours(word[i], letter[0]) || roomy && strings.Contains(vowels, letter) && strings.Contains(vowels, word[i:i+1])) {
				try(word[:i], letter, word[i+1:])
			}
		}
		if i < len(word) && (roomy || i > 0 && neighbours(word[i], word[i-1]) || i+1 < len(word) && neighbours(word[i], word[i+1])) {
			try(word[:i], "", word[i+1:])
		}
	}
}

// neighbours reports whether two letters are the same key or touch on a QWERTY keyboard.
func neighbours(a, b byte) bool {
	const keys, row = "qwertyuiop asdfghjkl  zxcvbnm", 11
	i, j := strings.IndexByte(keys, a), strings.IndexByte(keys, b)
	gap := max(i-j, j-i)
	return i >= 0 && j >= 0 && (gap <= 1 || gap == row || gap == row-1)
}
