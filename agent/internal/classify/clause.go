package classify

import (
	"slices"
	"strings"
	"unicode/utf8"
)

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
		// The rest only gives the occasion if it is about something else, or if the head is a plain order.
		aside := !s.best().Label.Business() || orders(r.head.terms)
		if aside && r.head.scores.best().Label != AccountMatter { // there the rest may say whose account it is
			telling = r.head.terms
		}
		if aside || because != "" || r.head.scores.best().Label == Handoff { // the rest is for the person to hear
			share = 0.8
		}
		for label := range s {
			s[label] = share*r.head.scores[label] + (1-share)*s[label]
		}
	}
	return Clause{
		Guesses: s.ranked(), Because: because, Foreign: foreign(all), Unfamiliar: unfamiliar(telling), Strange: strangeness(telling) > 1,
	}, spanOf(all)
}

// orders reports whether the terms tell the shop to give money back, with or without a "could you".
func orders(terms []term) bool {
	at := slices.IndexFunc(terms, func(t term) bool { return t.concept == "REFUND" || t.concept == "WAIVE" })
	return at == 0 || at == 2 && terms[1].word == "you" && slices.Contains([]string{"can", "could", "would"}, terms[0].word)
}

// substantial reports whether the terms are about anything.
func substantial(terms []term) bool {
	return slices.ContainsFunc(terms, func(t term) bool {
		return !slices.Contains([]concept{"", unknown, courtesy, filler, "YES", "NO", "NOT"}, t.concept)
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
	title := strange == 2 && len(terms) == 2
	return strange >= 2 && strange > 2*familiar && !title
}
