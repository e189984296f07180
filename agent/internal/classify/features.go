package classify

import (
	"slices"
	"strings"
)

// feature is the hash of something true of a clause, such as "has REFUND and WHERE", with how much it counts.
type feature struct {
	id     uint64
	weight float32
}

// features describes terms by their words, their concepts, neighbouring pairs, and pairs of concepts at any distance.
// The pairs are what tell "where is my refund" from "where do I ask for a refund".
func features(terms []term) []feature {
	const (
		wordWeight    = 0.7
		conceptWeight = 1.3
		pairWeight    = 0.6
		mostConcepts  = 16
	)
	found := make([]feature, 0, 4*len(terms)+8)
	add := func(weight float32, kind byte, a, b string) {
		id := hash(kind, a, b)
		if !slices.ContainsFunc(found, func(f feature) bool { return f.id == id }) {
			found = append(found, feature{id, weight})
		}
	}
	concepts := make([]concept, 0, mostConcepts)
	previous, words := "^", 0
	subject := slices.ContainsFunc(terms, func(t term) bool { return t.concept != "" && t.concept != courtesy })
	for _, t := range terms {
		if t.mark() || t.concept == filler || subject && t.concept == courtesy {
			continue
		}
		words++
		if !t.rare || previous != t.key() { // how many words a title has says nothing
			add(pairWeight, 'n', previous, t.key())
		}
		previous = t.key()
		add(wordWeight, 'w', t.stem, "")
		if t.rare {
			add(wordWeight, 'w', blank, "")
		} else if t.concept != "" && strings.HasSuffix(t.word, "s") { // "my invoices" is not "my invoice"
			add(wordWeight, 's', string(t.concept), "")
		}
		if t.concept == "" || t.concept == unknown || slices.Contains(concepts, t.concept) {
			continue
		}
		add(conceptWeight, 'c', string(t.concept), "")
		if len(concepts) < mostConcepts {
			for _, other := range concepts {
				add(pairWeight, 'p', string(min(other, t.concept)), string(max(other, t.concept)))
			}
			concepts = append(concepts, t.concept)
		}
	}
	add(pairWeight, 'n', previous, "$")
	add(wordWeight, 'l', length(words), "")
	return found
}

func length(words int) string {
	switch {
	case words <= 2:
		return "tiny"
	case words <= 4:
		return "short"
	}
	return "long"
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
