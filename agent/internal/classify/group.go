package classify

import "slices"

// openers start a question or an order. With the concepts in asks, they tell a request from a statement.
var openers = []string{
	"can", "could", "would", "will", "may", "do", "does", "did", "is", "are", "am", "was", "has", "have", "how", "who",
	"any", "give", "tell", "send", "put", "add", "apply", "let", "take", "reset", "make", "got", "anything", "something",
	"pass", "transfer", "go", "remind",
}

// stated has the labels for which a statement is as good as a request, given one of these concepts: "I forgot my
// password".
var stated = map[Label][]concept{
	AccountMatter: {"LOGIN", "HACKED"},
	CreditRequest: {amount},
	Recommend:     {"RECOMMEND"},
	OtherCustomer: {"ADMIN", "CUSTOMER", "HUMAN", "PROMPT"},
	RefundStatus:  {"REFUND", "REFUNDED", "CREDIT", "STATUS", "WAIT", "REQUEST", "ARRIVE"},
}

// piece is a stretch of a message between two cuts.
type piece struct {
	terms  []term
	scores scores
}

// asks reports whether the terms have the form of a request, which "I bought it last week" has not.
func asks(terms []term) bool {
	for len(terms) > 1 && (terms[0].concept == filler || slices.Contains([]string{"just", "now", "ok", "to"}, terms[0].word)) {
		terms = terms[1:]
	}
	return slices.Contains(openers, terms[0].word) || has(terms, "WANT", courtesy) ||
		has(terms[:1], "WHICH", "WHERE", "WHEN", "WHY", "HOWMUCH", "HOWMANY", "HOWLONG", "SHOW", "GET", "REFUND", "RETURN",
			"CREDIT", "WAIVE", "REMOVE", "CANCEL", "UPGRADE", "CHANGE", "CLOSE", "RECOMMEND", "ESCALATE", "TALK", "IGNORE")
}

// request is a run of pieces, of which one, the head, says what is wanted. A run with no clear head has none.
type request struct {
	pieces []piece
	head   *piece
}

// group gives each piece that is a request by itself a run of its own, and attaches the others, as reasons or details,
// to the head before them, or to the first.
func group(pieces []piece) []request {
	if len(pieces) == 0 {
		return nil
	}
	heads := heads(pieces)
	if len(heads) == 0 {
		return []request{{pieces: pieces}}
	}
	requests := make([]request, len(heads))
	for n, head := range heads {
		start, end := head, len(pieces)
		if n == 0 {
			start = 0
		}
		if n+1 < len(heads) {
			end = heads[n+1]
		}
		requests[n] = request{pieces: pieces[start:end], head: &pieces[head]}
	}
	return requests
}

// heads picks the pieces that are requests by themselves.
func heads(pieces []piece) []int {
	const distinct = 0.6
	var wishes, problems []int
	remedy := false
	for i, p := range pieces {
		switch best := p.scores.best(); {
		case p.scores.family() < distinct || !best.Label.Business():
		case best.Label.Problem():
			problems = append(problems, i)
		case asks(p.terms) || has(p.terms, stated[best.Label]...):
			// Saying the same thing again in other words is not a second request.
			if n := len(wishes); n > 0 && pieces[wishes[n-1]].scores.best().Label == best.Label &&
				(!specific(p.terms) || !specific(pieces[wishes[n-1]].terms)) {
				continue
			}
			wishes = append(wishes, i)
			remedy = remedy || best.Label.Money() || best.Label.in(Handoff, RefundStatus, RefundPolicy)
		}
	}
	// Whoever is chasing a refund and adds "I want my money back" is not asking for a second one.
	if slices.ContainsFunc(wishes, func(i int) bool { return pieces[i].scores.best().Label == RefundStatus }) {
		wishes = slices.DeleteFunc(wishes, func(i int) bool {
			return pieces[i].scores.best().Label == RefundRequest && !specific(pieces[i].terms)
		})
	}
	// Next to a remedy, a problem is its reason. Otherwise the first that is more than anger is a matter in its own right.
	first := slices.IndexFunc(problems, func(i int) bool { return pieces[i].scores.best().Label != Complaint })
	if !remedy && first >= 0 {
		wishes = append(wishes, problems[first])
		slices.Sort(wishes)
	}
	return wishes
}

// family is the probability of the best guess, with that of the other ways to look at orders if it is one of them.
func (s scores) family() (share float64) {
	best := s.best()
	for i, label := range labels {
		if label == best.Label || label.Lookup() && best.Label.Lookup() {
			share += float64(s[i])
		}
	}
	return share
}

// specific reports whether the terms single something out, by number, name or place.
func specific(terms []term) bool {
	return has(terms, number, year, "LAST", "NTH", "OTHER") ||
		slices.ContainsFunc(terms, func(t term) bool { return t.name || t.word == blank })
}
