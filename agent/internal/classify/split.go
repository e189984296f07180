package classify

import "slices"

// joints are the words at which a new request may start.
var joints = []string{"and", "also", "but", "then", "plus", "because", "so", "btw", "otherwise"}

// split cuts a message wherever one request might end. It cuts too often, and group joins up again what belongs
// together.
func split(terms []term) [][]term {
	var pieces [][]term
	start := 0
	for i := 0; i <= len(terms); i++ {
		if i < len(terms) && !terms[i].mark() && !joint(terms, i) && !topic(terms, i) {
			continue
		}
		if i > start {
			pieces = append(pieces, terms[start:i])
		}
		if start = i + 1; i < len(terms) && topic(terms, i) {
			start = i
		}
	}
	return pieces
}

// topic finds the "about" in "talk to someone about my plan", after which the words are for them and not for us.
func topic(terms []term, i int) bool {
	return i > 0 && (terms[i].word == "about" || terms[i].word == "regarding") &&
		(has(terms[i-1:i], "HUMAN", "SOMEONE") || seeksPerson(terms[:i]))
}

func joint(terms []term, i int) bool {
	t := terms[i]
	if t.name || !slices.Contains(joints, t.word) || i == len(terms)-1 {
		return false
	}
	switch t.word {
	case "so": // not "so much"
		return i > 0 && (terms[i+1].word == "i" || asks(terms[i+1:]))
	case "also": // not "can you also"
		return i == 0 || !slices.Contains([]string{"i", "you", "would", "can", "was", "am"}, terms[i-1].word)
	case "plus": // not the plan
		return i == 0 || !slices.Contains([]string{"to", "the", "my", "on", "for", "from", "of", "is", "between", "and"}, terms[i-1].word)
	case "but": // not "all but"
		return i == 0 || terms[i-1].concept != "ALL"
	}
	return true
}
