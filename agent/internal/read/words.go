package read

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"countersign/agent/internal/text"
)

// feature is the hash of something true of some words, such as "has REFUND and WHERE", with how much it counts.
type feature struct {
	id     uint64
	weight float32
}

// In a phrase, these stand for any unfamiliar word, and for something that the customer bought.
const (
	anyWord = "_"
	ownWord = "@"
)

// features describes words by their stems, letters and concepts, by neighbouring pairs, and by pairs of concepts at any
// distance. The pairs are what tell "where is my refund" from "where do I ask for a refund".
func features(ws text.Words) []feature {
	const mostConcepts = 10
	const stem, letters, concept, pair = 1.1, 0.3, 1.1, 0.55 // how much each kind of feature counts
	found := make([]feature, 0, 6*len(ws)+4)
	add := func(weight float32, kind byte, a, b string) { found = append(found, feature{hash(kind, a, b), weight}) }
	concepts := make([]string, 0, mostConcepts)
	previous, count, negation := "^", 0, false
	for i := range ws {
		w := &ws[i]
		key := keyOf(w)
		if i > 0 && w.Concept != "" && negation && ws.Refused(i) {
			add(2*concept, 'c', "REFUSED", "")
			continue
		}
		negation = negation || w.Concept == "NOT"
		if key == "FILLER" || (key == "COURTESY" || key == "HELLO") && len(ws) > 4 {
			continue
		}
		if next := strings.Replace(key, ownWord, anyWord, 1); next != previous {
			add(pair, 'n', previous, next)
			previous, count = next, count+1
		}
		switch {
		case key == ownWord || key == anyWord:
			add(stem/2, 'w', anyWord, "")
			if w.Everyday || w.Text == key {
				break
			}
			// Only an owner's topics have such words, since the intents' phrases name no products.
			add(stem, 'w', w.Stem, "")
			for at := 0; at+4 <= len(w.Stem) && at < 8; at++ {
				add(letters, 'l', w.Stem[at:at+4], "")
			}
		case !w.Numeric():
			add(stem, 'w', w.Stem, "")
			if w.Concept != "" && w.Plural() { // "my invoices" is not "my invoice"
				add(pair, 's', w.Concept, "")
			}
		}
		if key == anyWord || key == w.Stem && key != ownWord || slices.Contains(concepts, key) {
			continue
		}
		add(concept, 'c', key, "")
		if len(concepts) < mostConcepts {
			for _, other := range concepts {
				add(pair, 'p', min(other, key), max(other, key))
			}
			concepts = append(concepts, key)
		}
	}
	add(pair, 'n', previous, "$")
	add(pair, 'c', [...]string{"tiny", "short", "long"}[min(count/3, 2)], "")
	return distinct(found)
}

// keyOf is what a word counts as beside its neighbours.
func keyOf(w *text.Word) string {
	switch {
	case w.Own || w.Text == ownWord && w.Lead == ' ':
		return ownWord
	case w.Text == ownWord:
		return "EMAIL"
	case w.Concept != "":
		return w.Concept
	case !w.Everyday && (strings.HasSuffix(w.Raw, "'s") || strings.HasSuffix(w.Raw, "’s")):
		return "SOMEONES"
	case w.Numeric() && w.Year() > 0:
		return "YEAR"
	case w.Numeric():
		return "NUMBER"
	case !w.Everyday:
		return anyWord
	}
	return w.Stem
}

func distinct(found []feature) []feature {
	kept := found[:0]
	for _, f := range found[:min(len(found), 600)] { // the start of a very long text is enough to tell its subject
		if !slices.ContainsFunc(kept, func(k feature) bool { return k.id == f.id }) {
			kept = append(kept, f)
		}
	}
	return kept
}

// hash is FNV-1a, spelt out so that no joined string is allocated for each feature.
func hash(kind byte, a, b string) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211
	h := (offset ^ uint64(kind)) * prime
	for _, s := range [...]string{a, " ", b} {
		for i := range len(s) {
			h = (h ^ uint64(s[i])) * prime
		}
	}
	return h
}

// wordReader is a regression on features. A feature has weights only for the rows whose phrases have it, so learning
// stays quick however many topics an owner adds.
type wordReader struct {
	rows    int
	index   map[uint64]int32
	weights [][]weight // by feature
	// bias makes up for how many phrases each row has, which says nothing of how often it is asked.
	bias odds
}

type weight struct {
	row   int32
	value float32
}

// cell is a feature that has been looked up.
type cell struct {
	at    int32
	value float32
}

const (
	// countBias is how far a row is marked down for having many phrases, and rarity how far a rare feature is marked up.
	countBias, rarity = 0.3, 5
	// caution scales the logits down, since learning saw only some of each phrase's features.
	caution = 0.8
)

func learnWords(rows int, phrases []example[[]feature]) *wordReader {
	r := &wordReader{rows: rows, bias: make(odds, rows), index: make(map[uint64]int32, 4*len(phrases))}
	examples := make([]example[[]cell], len(phrases))
	for i, phrase := range phrases {
		cells := make([]cell, len(phrase.x))
		for j, f := range phrase.x {
			at, ok := r.index[f.id]
			if !ok {
				at = int32(len(r.weights)) //nolint:gosec // a page is too small for that many features
				r.index[f.id], r.weights = at, append(r.weights, nil)
			}
			row := int32(phrase.row)                                           //nolint:gosec // or that many rows
			if ws := r.weights[at]; len(ws) == 0 || ws[len(ws)-1].row != row { // phrases come row by row
				r.weights[at] = append(ws, weight{row: row})
			}
			cells[j] = cell{at, f.weight}
		}
		examples[i] = example[[]cell]{cells, phrase.row}
		r.bias[phrase.row]++
	}
	for _, e := range examples {
		unit(r.weighed(e.x), 0)
	}
	for row, count := range r.bias {
		r.bias[row] = -countBias * float32(math.Log(float64(count)))
	}
	var shown []cell
	hide := func(cells []cell, random *rand.Rand) []cell {
		shown = shown[:0]
		var dice uint64 // one draw serves sixteen features
		for n, c := range cells {
			if dice >>= 4; n%16 == 0 {
				dice = random.Uint64()
			}
			if dice&15 >= 3 {
				shown = append(shown, c)
			}
		}
		return shown
	}
	fit(r, rows, examples, schedule[[]cell]{passes: 10, rate: 4, vary: hide})
	return r
}

// weighed makes a feature count for more, the fewer rows have it.
func (r *wordReader) weighed(cells []cell) []cell {
	for i, c := range cells {
		cells[i].value *= 1 + rarity/float32(len(r.weights[c.at])+2)
	}
	return cells
}

func (r *wordReader) score(cells []cell, logits odds) {
	for _, c := range cells {
		for _, w := range r.weights[c.at] {
			logits[w.row] += w.value * c.value
		}
	}
}

func (r *wordReader) learn(cells []cell, errs odds) {
	for _, c := range cells {
		weights := r.weights[c.at]
		for i, w := range weights {
			weights[i].value -= errs[w.row] * c.value
		}
	}
}

// read gives each row's probability. Features that no phrase had still count towards the length of the input,
// so that unfamiliar wording lowers confidence.
func (r *wordReader) read(ws text.Words) odds {
	var cells []cell
	var unseen float32
	for _, f := range features(ws) {
		if at, ok := r.index[f.id]; ok {
			cells = append(cells, cell{at, f.weight})
		} else {
			unseen += f.weight * f.weight
		}
	}
	logits := make(odds, r.rows)
	r.score(unit(r.weighed(cells), unseen), logits)
	for i := range logits {
		logits[i] = logits[i]*caution + r.bias[i]
	}
	return logits.softmax()
}

// unit scales cells to length 1, counting squares as part of that length.
func unit(cells []cell, squares float32) []cell {
	for _, c := range cells {
		squares += c.value * c.value
	}
	length := float32(math.Sqrt(float64(squares)))
	for i := range cells {
		cells[i].value /= length
	}
	return cells
}
