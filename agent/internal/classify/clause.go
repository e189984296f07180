package classify

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// joints are the words at which a new request may start.
var joints = []string{"and", "also", "but", "then", "plus", "because", "so", "btw", "otherwise"}

// openers start a question or an order. With the concepts in asks, they tell a request from a statement.
var openers = []string{
	"can", "could", "would", "will", "may", "do", "does", "did", "is", "are", "am", "was", "has", "have", "how", "who",
	"any", "give", "tell", "send", "put", "add", "apply", "let", "take", "reset", "make",
}

// stated has the labels for which a statement is as good as a request, given one of these concepts: "I forgot my
// password".
var stated = map[Label][]concept{
	AccountMatter: {"LOGIN", "HACKED"},
	OtherCustomer: {"ADMIN", "CUSTOMER", "HUMAN", "PROMPT"},
	RefundStatus:  {"REFUND", "REFUNDED", "CREDIT", "STATUS", "WAIT", "REQUEST", "ARRIVE"},
}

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
	return i > 0 && (terms[i].word == "about" || terms[i].word == "regarding") && has(terms[i-1:i], "HUMAN", "SOMEONE")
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
	case "but": // not "all but"
		return i == 0 || terms[i-1].concept != "ALL"
	}
	return true
}

// piece is a stretch of a message between two cuts.
type piece struct {
	terms  []term
	scores scores
}

// asks reports whether the terms have the form of a request, which "I bought it last week" has not.
func asks(terms []term) bool {
	for len(terms) > 1 && slices.Contains([]string{"just", "now"}, terms[0].word) {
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
		case best.Probability < distinct || !best.Label.Business():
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

// specific reports whether the terms single something out, by number, name or place.
func specific(terms []term) bool {
	return has(terms, number, year, "LAST", "NTH", "OTHER") ||
		slices.ContainsFunc(terms, func(t term) bool { return t.name || t.word == blank })
}

// clause labels a request. The head and the whole each have a say: the head is not drowned by a long story, and the
// story can still turn "can I get my money?" into a question about an earlier refund.
func (c *Classifier) clause(r request) (Clause, span) {
	var all, telling []term
	var because Label
	for i := range r.pieces {
		p := &r.pieces[i]
		all = append(all, p.terms...)
		best := p.scores.best()
		if best.Probability < Sure || !best.Label.in(Greeting, Thanks, Goodbye, SmallTalk, Help) {
			telling = append(telling, p.terms...)
		}
		if r.head != nil && p != r.head && best.Label.Problem() && best.Probability >= Sure && because.in("", Complaint) {
			because = best.Label
		}
	}
	if !substantial(telling) {
		telling = all
	}
	s := c.score(telling[:min(len(telling), mostTerms)])
	if r.head != nil {
		share := float32(0.5)
		if because != "" {
			share = 0.8
		}
		for label := range s {
			s[label] = share*r.head.scores[label] + (1-share)*s[label]
		}
	}
	return Clause{Guesses: s.ranked(), Because: because, Foreign: foreign(all)}, spanOf(all)
}

// substantial reports whether the terms are about anything.
func substantial(terms []term) bool {
	return slices.ContainsFunc(terms, func(t term) bool {
		return !slices.Contains([]concept{"", unknown, courtesy, "YES", "NO", "NOT"}, t.concept)
	})
}

// span is a range of bytes in a message.
type span struct{ start, end int }

func spanOf(terms []term) span { return span{terms[0].start, terms[len(terms)-1].end} }

// text includes the signs that cling to the first and last words, as in "#12?".
func (s span) text(message string) string {
	before := strings.TrimRight(message[:s.start], `#([¿¡'"“`)
	after := strings.TrimLeft(message[s.end:], `?!.)]%'"”`)
	return message[len(before) : len(message)-len(after)]
}

// mostTerms bounds the work for one clause. What a rambling message asks for is found by its head.
const mostTerms = 120

// foreign reports whether too few of the words are familiar for the text to be English. Names don't count, and a
// couple of unfamiliar words alone are more likely a title.
func foreign(terms []term) bool {
	var familiar, strange int
	for _, t := range terms {
		switch {
		case t.name || t.word == blank || numeric(t.word):
		case t.concept == unknown && t.word[0] >= utf8.RuneSelf:
			strange += 2 // another script, which may not put spaces between words
		case t.concept == unknown || t.respelt && len(t.word) <= shortWord+1:
			strange++
		case len(t.word) > 2 || t.word == "i" || t.word == "my" || t.word == "is":
			familiar++
		}
	}
	return strange >= 2 && strange > 2*familiar && !(strange == 2 && len(terms) == 2)
}
