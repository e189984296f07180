// Package classify names what a customer's message asks for, without a language model. It learns from the example
// phrases in fixtures when first used. It reads English, and finds no invoices, titles or amounts.
package classify

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"countersign/fixtures"
)

// Sure is the probability from which a guess is fit to act on.
const Sure = 0.5

// Guess is a label and its probability.
type Guess struct {
	Label       Label
	Probability float64
}

// Clause is one request, with any reasons that were given for it.
type Clause struct {
	Text string
	// Guesses has every label, likeliest first.
	Guesses []Guess
	// Because is the problem that was given as the reason, if one was: "it won't play".
	Because Label
	// Foreign means that the words are mostly unfamiliar, as in another language, so the guesses say little.
	Foreign bool
}

// Best is the likeliest guess.
func (c Clause) Best() Guess { return c.Guesses[0] }

// Sure reports whether the best guess is fit to act on.
func (c Clause) Sure() bool { return !c.Foreign && c.Best().Probability >= Sure }

// Reading is what a message says.
type Reading struct {
	// Clauses is empty only when the message has no words, or does nothing but decline.
	Clauses []Clause
	// Declined is what the customer said they do not want.
	Declined []Label
}

// Classifier is safe for concurrent use.
type Classifier struct {
	lexicon *lexicon
	model   *regression
	// needs has, for each label, the concepts of which a clause must have one. None means no such condition.
	needs [len(labels)][]concept
}

// Builtin returns the classifier for the embedded phrases, which it learns once.
func Builtin() *Classifier { return builtin() }

var builtin = sync.OnceValue(func() *Classifier {
	c, err := learn(fixtures.Phrases())
	if err != nil {
		panic("classify: the embedded phrases are malformed: " + err.Error())
	}
	return c
})

func learn(files fs.FS) (*Classifier, error) {
	concepts, err := fs.ReadFile(files, "concepts.txt")
	if err != nil {
		return nil, err
	}
	c := &Classifier{}
	if c.lexicon, err = parseLexicon(string(concepts)); err != nil {
		return nil, err
	}
	var phrases [len(labels)][][]token
	for i, label := range labels {
		text, err := fs.ReadFile(files, fmt.Sprintf("intents/%s.txt", label))
		if err != nil {
			return nil, err
		}
		for _, line := range contentLines(string(text)) {
			if names, ok := strings.CutPrefix(line, "needs:"); ok {
				for name := range strings.FieldsSeq(names) {
					c.needs[i] = append(c.needs[i], concept(name))
				}
				continue
			}
			tokens := tokenise(line)
			for _, t := range tokens {
				c.lexicon.meet(t.word)
			}
			phrases[i] = append(phrases[i], tokens)
		}
	}
	var examples []example
	for i := range phrases {
		for _, tokens := range phrases[i] {
			examples = append(examples, example{features(c.lexicon.terms(tokens)), i})
		}
	}
	c.model = fit(examples)
	return c, nil
}

// Read splits a message into its requests and guesses a label for each.
func (c *Classifier) Read(message string) Reading {
	var reading Reading
	var pieces []piece
	for _, terms := range split(c.lexicon.terms(tokenise(message))) {
		terms, declined := withoutRefusal(terms)
		if declined != "" && !slices.Contains(reading.Declined, declined) {
			reading.Declined = append(reading.Declined, declined)
		}
		if len(terms) > 0 {
			pieces = append(pieces, piece{terms: terms, scores: c.score(terms)})
		}
	}
	for _, g := range group(pieces) {
		reading.Clauses = append(reading.Clauses, c.clause(message, g))
	}
	return reading
}

// score gives each label's probability. A label loses most of its share when nothing in the clause is about its
// subject, so that "cancel my haircut" is not taken for a change of plan on the strength of its shape.
func (c *Classifier) score(terms []term) scores {
	const offSubject = 0.05
	s := c.model.predict(features(terms))
	for label, needs := range c.needs {
		if len(needs) > 0 && !has(terms, needs...) {
			s[label] *= offSubject
		}
	}
	return s.normalised()
}

func has(terms []term, concepts ...concept) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return slices.Contains(concepts, t.concept) })
}

func (s scores) best() Guess {
	i := slices.Index(s[:], slices.Max(s[:]))
	return Guess{labels[i], float64(s[i])}
}

func (s scores) ranked() []Guess {
	guesses := make([]Guess, len(s))
	for i, p := range s {
		guesses[i] = Guess{labels[i], float64(p)}
	}
	slices.SortStableFunc(guesses, func(a, b Guess) int { return cmp.Compare(b.Probability, a.Probability) })
	return guesses
}
