package classify

import (
	"slices"
	"strings"
)

// condition is a line of a phrase file that says what a clause with that label is about. "needs: A B" wants one of
// the concepts, and "unless: A B" wants none. Failing one costs the label most of its share, so that "cancel my haircut"
// is not taken for a change of plan on the strength of its shape.
type condition struct {
	concepts []concept
	wanted   bool
}

func parseCondition(line string) (condition, bool) {
	kind, names, _ := strings.Cut(line, ":")
	if kind != "needs" && kind != "unless" {
		return condition{}, false
	}
	c := condition{wanted: kind == "needs"}
	for name := range strings.FieldsSeq(names) {
		c.concepts = append(c.concepts, concept(name))
	}
	return c, true
}

// share is what a label keeps of its probability.
func (c condition) share(terms []term) float32 {
	switch {
	case has(terms, c.concepts...) == c.wanted:
		return 1
	case c.wanted:
		return 0.05
	}
	return 0.2
}

func has(terms []term, concepts ...concept) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return slices.Contains(concepts, t.concept) })
}
