package text

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"countersign/fixtures"
)

// plain marks, in concepts.txt, everyday words that stand for no concept.
const plain = "PLAIN"

// lexicon is the words that people write to any shop.
type lexicon struct {
	byWord, byStem map[string]string // to a concept, or to plain
	runs           map[string][]run  // by the first word's stem, the longest first
	// spellings are the words that a misspelling is mended to, by first letter.
	spellings map[byte][]string
}

type run struct {
	stems   []string
	concept string
}

// Lines are the lines of one of the embedded phrase files, without comments or blanks.
func Lines(name string) (lines []string) {
	data, err := fs.ReadFile(fixtures.Phrases(), name)
	if err != nil {
		panic(err) // the files are embedded, so this is a misspelt name in the code
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "# ") {
			lines = append(lines, line)
		}
	}
	return lines
}

var vocabulary = sync.OnceValue(func() *lexicon {
	x := &lexicon{byWord: map[string]string{}, byStem: map[string]string{}, runs: map[string][]run{}, spellings: map[byte][]string{}}
	for _, line := range Lines("concepts.txt") {
		concept, entries, _ := strings.Cut(line, ":")
		for entry := range strings.FieldsSeq(entries) {
			x.add(concept, strings.Split(entry, "_"))
		}
	}
	for _, runs := range x.runs {
		slices.SortStableFunc(runs, func(a, b run) int { return len(b.stems) - len(a.stems) })
	}
	return x
})

// add keeps the first concept that a word is listed under.
func (x *lexicon) add(concept string, words []string) {
	stems := make([]string, len(words))
	for i, word := range words {
		stems[i] = Stem(word)
	}
	if len(words) > 1 {
		x.runs[stems[0]] = append(x.runs[stems[0]], run{stems, concept})
		return
	}
	word := words[0]
	if x.byWord[word] == "" && (concept != plain || x.byStem[stems[0]] == "") {
		x.byWord[word] = concept
	}
	if x.byStem[stems[0]] == "" {
		x.byStem[stems[0]] = concept
	}
	if len(word) >= 5 && concept != plain {
		x.spellings[word[0]] = append(x.spellings[word[0]], word)
	}
}

func (x *lexicon) tag(ws Words) {
	for i := range ws {
		x.tagWord(&ws[i])
		if next := ws.At(i + 1).Text; ws[i].Concept == "KEEP" && strings.HasSuffix(next, "ing") && !strings.HasSuffix(next, "thing") {
			ws[i].Concept = "" // what keeps skipping isn't being kept
		}
	}
	for i := 0; i < len(ws); i++ {
		for _, r := range x.runs[ws[i].Stem] {
			rest := ws.After(i+1, len(r.stems)-1)
			if slices.EqualFunc(rest, r.stems[1:], func(w Word, stem string) bool { return w.Stem == stem }) {
				for n := range r.stems {
					ws[i+n].Concept = r.concept
				}
				i += len(rest)
				break
			}
		}
	}
}

// shorthand is how people spell the commonest words in a chat.
var shorthand = map[string]string{"u": "you", "ur": "your", "r": "are", "wanna": "want", "thru": "through", "pw": "password"}

func (x *lexicon) tagWord(w *Word) {
	if full, ok := shorthand[w.Text]; ok && w.Lead == ' ' {
		w.Text = full
	}
	w.Stem = Stem(w.Text)
	concept := x.byWord[w.Text]
	if concept == "" {
		concept = x.byStem[w.Stem]
	}
	w.Everyday = concept != "" || len(w.Text) == 1 || w.Numeric()
	if !w.Everyday && len(w.Text) >= 5 {
		for _, meant := range slices.Concat(x.spellings[w.Text[0]], x.spellings[w.Text[1]]) { // the first two may be swapped
			if Misspelt(w.Text, meant) {
				w.Stem, concept = Stem(meant), x.byWord[meant]
				break
			}
		}
	}
	if concept != plain {
		w.Concept = concept
	}
}

// Stem drops a regular English ending, so that "mugs" and "mug", or "shipped" and "ship", compare equal.
func Stem(word string) string {
	if len(word) < 4 {
		return word
	}
	if stem, ok := strings.CutSuffix(word, "ies"); ok && len(stem) > 2 {
		return stem + "y"
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		word = strings.TrimSuffix(word, "s")
	}
	for _, ending := range [...]string{"ing", "ed"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) > 2 && strings.ContainsAny(stem, "aeiouy") {
			if last := len(stem) - 1; stem[last] == stem[last-1] && !strings.ContainsRune("lsfd", rune(stem[last])) {
				return stem[:last]
			} else if last == 2 && strings.ContainsAny(stem[1:2], "aeiou") && !strings.ContainsAny(stem[2:], "aeiouwxy") {
				return stem + "e" // moved
			}
			return stem
		}
	}
	if len(word) > 4 || strings.HasSuffix(word, "xe") { // a hat isn't hate
		return strings.TrimSuffix(word, "e")
	}
	return word
}

// Misspelt says whether typed is a slip for meant: one wrong letter, two swapped, or in a long word two wrong.
func Misspelt(typed, meant string) bool {
	allowed := 1 + min(len(meant)/9, 1)
	if len(typed) < 4 || len(meant) < 4 || max(len(typed)-len(meant), len(meant)-len(typed)) > allowed {
		return false
	}
	for i := 0; len(typed) == len(meant) && i+1 < len(typed); i++ {
		if typed[i] != meant[i] {
			if typed[i] == meant[i+1] && typed[i+1] == meant[i] && typed[i+2:] == meant[i+2:] {
				return true
			}
			break
		}
	}
	return levenshtein.ComputeDistance(typed, meant) <= allowed
}

// Plural says whether the word ends as a plural does.
func (w Word) Plural() bool {
	return len(w.Text) > 3 && strings.HasSuffix(w.Text, "s") && !strings.HasSuffix(w.Text, "ss") && !strings.ContainsAny(w.Raw, "'’")
}
