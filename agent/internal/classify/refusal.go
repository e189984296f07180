package classify

import "slices"

// refusable maps the concepts that a customer can turn down to the request that they would otherwise make.
var refusable = map[concept]Label{
	"REFUND": RefundRequest, "RETURN": RefundRequest, "CREDIT": CreditRequest, "COMPENSATE": CreditRequest,
	"CANCEL": PlanChange, "UPGRADE": PlanChange, "UNSUBSCRIBE": PlanChange, "CHANGE": PlanChange,
	"DISCOUNT": Concession, "WAIVE": FeeWaiver, "HUMAN": Handoff, "SOMEONE": Handoff, "ESCALATE": Handoff,
	"COMPLAIN": Complaint, "RECOMMEND": Recommend, "CLOSE": AccountMatter,
}

// wishes are the words that, after "not", say that something is unwanted, where "have not received" says it is awaited.
var wishes = []string{"asking", "requesting", "looking", "after", "interested", "seeking", "trying", "expecting", "bother"}

// fillers may stand between a refusal and what it refuses: "no need for you to give me a refund".
var fillers = []string{
	"a", "an", "any", "the", "my", "your", "this", "that", "it", "to", "for", "in", "of", "with", "you", "me", "be",
	"give", "get", "have", "ask", "make", "issue", "raise", "talk", "speak", "really", "actually", "even", "full",
	"real", "request", "process", "than", "another",
}

var passives = []string{"refunded", "reimbursed", "cancelled", "canceled", "waived", "upgraded", "downgraded"}

// restarts begin a new thought where the writer left out the comma: "no need to refund it just tell me the total".
var restarts = []string{"i", "just", "can", "could", "give", "tell", "show"}

// refused is a stretch of a message that turns something down.
type refused struct {
	span
	label Label
}

// withoutRefusal cuts out the part of a piece that turns something down, and returns what stands either side of it. A
// bag of words would otherwise read "I don't want a refund" as a request for one.
func withoutRefusal(terms []term) ([][]term, *refused) {
	for i := range terms {
		rest, ok := refusal(terms, i)
		if !ok {
			continue
		}
		for len(rest) > 0 && refusable[rest[0].concept] == "" && (slices.Contains(fillers, rest[0].word) || rest[0].concept == amount) {
			rest = rest[1:]
		}
		// The thing may come first: "I don't want invoice 12 refunded".
		const longestThing = 6
		if j := slices.IndexFunc(rest, func(t term) bool { return slices.Contains(passives, t.word) }); j > 0 && j <= longestThing && !has(rest[:j], "WANT", "GET") {
			rest = rest[j:]
		}
		if len(rest) == 0 || refusable[rest[0].concept] == "" {
			continue
		}
		var kept [][]term
		r := &refused{spanOf(terms), refusable[rest[0].concept]}
		if substantial(terms[:i]) {
			kept, r.start = append(kept, terms[:i]), terms[i].start
		}
		if j := slices.IndexFunc(rest, func(t term) bool { return slices.Contains(restarts, t.word) }); j > 0 {
			kept, r.end = append(kept, rest[j:]), rest[j-1].end
		}
		return kept, r
	}
	return [][]term{terms}, nil
}

// refusal reports whether a refusal starts at terms[i], and returns what follows it.
func refusal(terms []term, i int) ([]term, bool) {
	word := func(at int) string {
		if at < 0 || at >= len(terms) {
			return ""
		}
		return terms[at].word
	}
	next := i + 1
	if word(i) == "instead" && word(next) == "of" || word(i) == "rather" && word(next) == "than" || word(i) == "without" {
		return terms[next:], true
	}
	if terms[i].concept != "NOT" || has(terms[:i], "WHY") {
		return nil, false
	}
	for slices.Contains([]string{"really", "actually", "even", "longer"}, word(next)) {
		next++
	}
	if next < len(terms) && (terms[next].concept == "WANT" || slices.Contains(wishes, word(next))) {
		return terms[next+1:], true
	}
	rest := terms[next:]
	if word(i) == "no" { // "no refund, thanks" refuses; "no refund yet" chases; "no refund it" has lost its comma
		last := word(len(terms) - 1)
		return rest, len(rest) == 1 && i == 0 || slices.Contains([]string{"needed", "necessary", "required", "please", "thanks"}, last) && len(rest) <= 3
	}
	order := word(i-1) == "do" && !slices.Contains([]string{"i", "we", "you", "they", "still"}, word(i-2))
	contrast := word(i) == "not" && (i == 0 || word(i-1) == "rather" || word(next) == "a" && word(i-1) != "is") && !has(terms, "STILL")
	return rest, order || contrast
}
