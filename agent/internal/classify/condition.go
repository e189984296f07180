package classify

import (
	"slices"
	"strings"
)

// condition is a line of a phrase file that says what a clause with that label is about. "needs: A b" wants the concept
// A or the word b, and "unless: A b" wants neither. Failing one costs the label most of its share, so that "cancel my
// haircut" is not taken for a change of plan on the strength of its shape.
type condition struct {
	concepts []concept
	words    []string
	wanted   bool
}

func parseCondition(line string) (condition, bool) {
	kind, names, _ := strings.Cut(line, ":")
	if kind != "needs" && kind != "unless" {
		return condition{}, false
	}
	c := condition{wanted: kind == "needs"}
	for name := range strings.FieldsSeq(names) {
		if name == strings.ToUpper(name) {
			c.concepts = append(c.concepts, concept(name))
		} else {
			c.words = append(c.words, name)
		}
	}
	return c, true
}

// share is what a label keeps of its probability.
func (c condition) share(terms []term) float32 {
	found := has(terms, c.concepts...) || slices.ContainsFunc(terms, func(t term) bool { return slices.Contains(c.words, t.word) })
	switch {
	case found == c.wanted:
		return 1
	case c.wanted:
		return 0.05
	}
	return 0.1
}

// The concepts that tie a clause to the shop: firmly, whatever other words it has, or loosely.
var (
	firmSubjects  = []concept{"REFUND", "REFUNDED", "COMPENSATE", "COMPLAIN", "WAIVE", "RECOMMEND"}
	looseSubjects = []concept{
		"INVOICE", "BOUGHT", "ITEM", "MUSIC", "LISTEN", "PLAN", "TIER", "ACCOUNT", "SPEND", "CHARGE", "LOGIN", "REQUEST",
		"DISPUTE", "DETAILS", "FEE", "CREDIT", amount,
	}
	// Every business has these, so an unfamiliar word before one makes it another's: "my magazine subscription".
	everywhere = []concept{"PLAN", "ACCOUNT", "LOGIN", "BALANCE", "CARD"}
)

// strangeness multiplies the odds that a clause is about something else. No list of phrases covers every other subject,
// but unfamiliar words that outnumber the shop's own give one away.
func strangeness(terms []term) float32 {
	const perWord, most, familiar = 3, 10, 0.3
	if !substantial(terms) && !has(terms, unknown) || seeksPerson(terms) {
		return familiar
	}
	var strange, ours float32
	for i, t := range terms {
		doubtful := t.respelt && len(t.word) <= shortWord+1 // "plane" is one slip from "plans"
		switch {
		case t.concept == "ELSEWHERE":
			strange += 2
		case t.concept == unknown && !t.name && t.word != blank:
			strange++
		case doubtful:
		case i > 0 && slices.Contains(everywhere, t.concept) && (terms[i-1].concept == unknown || terms[i-1].concept == "ELSEWHERE"):
			strange++
		case slices.Contains(firmSubjects, t.concept):
			ours += 2
		case slices.Contains(looseSubjects, t.concept):
			ours++
		}
	}
	switch {
	case !substantial(terms), ours == strange && has(terms, unknown):
		return 1
	case ours >= strange:
		return familiar
	}
	return min(1+perWord*(strange-ours), most)
}

// seeksPerson reports whether the terms ask to talk to someone who could be at the shop, whatever they call them.
func seeksPerson(terms []term) bool {
	at := slices.IndexFunc(terms, func(t term) bool { return t.concept == "TALK" })
	if at < 0 || has(terms, "HUMAN", "SOMEONE") {
		return at >= 0
	}
	rest := terms[at+1:]
	return len(rest) > 1 && (rest[0].word == "to" || rest[0].word == "with") && rest[1].word != "my" && !has(rest, "RELATIVE", "ELSEWHERE")
}

// unfamiliar reports whether any word, other than a name, is outside the shop's vocabulary.
func unfamiliar(terms []term) bool {
	return slices.ContainsFunc(terms, func(t term) bool {
		return t.concept == "ELSEWHERE" || t.concept == unknown && !t.name && t.word != blank
	})
}

func has(terms []term, concepts ...concept) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return slices.Contains(concepts, t.concept) })
}
