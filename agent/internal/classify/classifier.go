// Package classify names what a customer's message asks for, without a language model. It learns from the example
// phrases in fixtures when first used. It reads English, and other languages through a glossary. It finds no invoices,
// titles or amounts.
package classify

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"countersign/fixtures"
)

// Sure is the least probability at which a guess can be fit to act on.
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
	// Unfamiliar means that it has words from outside the shop, and Strange that they outweigh the shop's own.
	Unfamiliar, Strange bool
}

// Best is the likeliest guess.
func (c Clause) Best() Guess { return c.Guesses[0] }

// Sure reports whether the best guess is fit to act on. It takes more to raise a request than to answer a question.
func (c Clause) Sure() bool {
	const margin = 0.2
	needed := Sure
	if c.Best().Label.Raises() {
		needed += margin
	}
	return !c.Foreign && c.Best().Probability >= needed
}

// Reading is what a message says.
type Reading struct {
	// Clauses is empty only when the message has no words, or does nothing but decline.
	Clauses []Clause
	// Declined is what the customer said they do not want.
	Declined []Label
}

// Classifier is safe for concurrent use.
type Classifier struct {
	lexicon    *lexicon
	model      *regression
	conditions [len(labels)][]condition
	glossaries []glossary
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
			if condition, ok := parseCondition(line); ok {
				c.conditions[i] = append(c.conditions[i], condition)
				continue
			}
			tokens := tokenise(line)
			for _, t := range tokens {
				c.lexicon.meet(t.word)
			}
			phrases[i] = append(phrases[i], tokens)
		}
	}
	// The lexicon is complete, so each label's phrases can be described at the same time.
	var examples [len(labels)][]example
	var work sync.WaitGroup
	for i := range phrases {
		work.Go(func() {
			for _, tokens := range phrases[i] {
				examples[i] = append(examples[i], example{features(c.lexicon.terms(tokens)), i})
			}
		})
	}
	work.Wait()
	work.Go(func() { c.glossaries, err = parseGlossaries(files) })
	c.model = fit(slices.Concat(examples[:]...))
	work.Wait()
	return c, err
}

// Read splits a message into its requests and guesses a label for each.
func (c *Classifier) Read(message string) Reading {
	var pieces []piece
	var refusals []refused
	for _, terms := range split(c.lexicon.terms(tokenise(message))) {
		kept, r := withoutRefusal(terms)
		if r != nil {
			refusals = append(refusals, *r)
		}
		for _, terms := range kept {
			pieces = append(pieces, piece{terms, c.score(terms)})
		}
	}

	var reading Reading
	for _, request := range group(pieces) {
		clause, at := c.clause(request)
		// Turning down part of what is asked for is a detail of the request: "refund it, but don't refund the songs".
		refusals = slices.DeleteFunc(refusals, func(r refused) bool {
			if r.label != clause.Best().Label || request.head == nil {
				return false
			}
			at = span{min(at.start, r.start), max(at.end, r.end)}
			return true
		})
		clause.Text = at.text(message)
		reading.Clauses = append(reading.Clauses, clause)
	}
	for _, r := range refusals {
		if !slices.Contains(reading.Declined, r.label) {
			reading.Declined = append(reading.Declined, r.label)
		}
	}
	// What is left beside a refusal must not bring the request back: "I don't want a refund, it was my mistake".
	reading.Clauses = slices.DeleteFunc(reading.Clauses, func(c Clause) bool { return slices.Contains(reading.Declined, c.Best().Label) })
	return reading
}

// score gives each label's probability.
func (c *Classifier) score(terms []term) scores {
	s := c.model.predict(features(terms))
	for label, conditions := range c.conditions {
		for _, condition := range conditions {
			s[label] *= condition.share(terms)
		}
	}
	s[slices.Index(labels[:], OutOfScope)] *= strangeness(terms)
	return s.normalised()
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
