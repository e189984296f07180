package plan

import (
	"regexp"
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
)

// A label says that a message is about a refund. These words say whether it asks for one.
const (
	pastWords cue = "did you, have you, has it, has my, was it, was my, was i, did i, have i, did my, has invoice, has order, was invoice, " +
		"was order, did invoice"
	// musingWords weigh something up without asking for it.
	musingWords cue = "if i ask*, if i request*, if i want*, if i were, if i return*, if i cancel*, if i refund*, if it happens, what if, " +
		"i should ask, what happens, what would, would i, would you give, will i, should i, do i qualify, am i able, am i allowed, " +
		"am i entitled, eligible, refundable, is it possible, too late, thinking, considering, might, maybe, not sure, not yet, " +
		"hypothetical*, in theory, just asking, just curious, just wondering, only asking, how much would, how long would, " +
		"how do i, how can i, how would i, do you refund, do you allow, can i still"
	remedyWords   cue = "refund*, reimburs*, money, return*, credit*, waive*, upgrade*, downgrade*, cancel*"
	questionWords cue = "what, why, when, where, who, is it, is the, is my, is that, is this, are, does, do you, do i"
	politeWords   cue = "please, pls, plz, can i, could i, may i, can we, can you, could you, would you, will you, can u, could u, " +
		"would it be possible, any chance, how about, i want, i need, like a, like to, like my"
	faultWords    cue = "play*, work*, download*, load*, happy, like, mean, order*, buy, why, mind, anymore, any more"
	orderWords    cue = "refund, give, waive, credit, return, cancel, upgrade"
	withdrawWords cue = "cancel that, cancel it, cancel the refund, cancel my refund, cancel the request, cancel my request, withdraw, " +
		"never mind, nevermind, forget it, forget that, changed my mind, undo, take that back, scratch that, keep it"
)

var (
	clauseBreak = regexp.MustCompile(`(?i)[.,;:!?\n–—]| - |\b(?:but|so|and|please|pls)\b`)
	sentence    = regexp.MustCompile(`(?:[^.!?\n]|\.\d)+[.!?]*`)
)

// unsure says whether a request for money is in enough doubt to be offered rather than raised: it only wonders, it
// is taken back or negated, it comes with a claim to be someone else, or it is in a language where a "not" could be missed.
func (d *dialog) unsure(intent understand.Intent) bool {
	text := withoutTitles(intent.Text)
	passive := says(text, "be refunded, be returned") && opensWith(text, "can, could, would, will") && !says(text, "i, please")
	wonders := (says(text, musingWords) || passive || onlyAsks(text)) && !says(text, "please refund, refund it please, go ahead")
	return wonders || d.retracts() || negates(text) || d.asks(classify.OtherCustomer) || d.plan.Foreign || d.plan.Glossed && says(text, "not, no, if")
}

// onlyAsks says whether each sentence about money is a question, and not a polite way of asking for it.
func onlyAsks(text string) bool {
	about := keep(sentence.FindAllString(text, -1), func(s string) bool { return says(s, remedyWords) })
	return about != nil && !slices.ContainsFunc(about, func(s string) bool {
		return !strings.Contains(s, "?") && !opensWith(s, questionWords) || says(s, politeWords) || opensWith(s, orderWords)
	})
}

// negates says whether each mention of a remedy has a "not" before it, other than one that tells of a fault.
func negates(text string) bool {
	about := keep(clauseBreak.Split(text, -1), func(clause string) bool { return says(clause, remedyWords) })
	return about != nil && !slices.ContainsFunc(about, func(clause string) bool {
		all := words(clause)
		before := strings.Join(all[:slices.IndexFunc(all, func(w string) bool { return says(w, remedyWords) })], " ")
		return !says(before, "not, dont, never, no need, without") || says(before, faultWords)
	})
}

// retracts says whether the message ends by taking itself back: "refund it. Actually no, don't."
func (d *dialog) retracts() bool {
	clauses := keep(clauseBreak.Split(withoutTitles(d.text), -1), func(clause string) bool { return len(words(clause)) > 0 })
	if len(clauses) < 2 {
		return false
	}
	last := clauses[len(clauses)-1]
	if says(last, "keep it, keep them") && !says(last, "not, dont, never, longer, cant, cannot") {
		return true
	}
	reply := resolve.Answer(last)
	return reply.Polarity == resolve.No && !reply.More && !says(last, "cancel, wrong, incorrect, not right, not correct, not ok")
}

// asksAfter says whether words about money ask what has happened rather than for something to happen.
func (d *dialog) asksAfter(text string) bool {
	if opensWith(text, pastWords) && !says(text, "please refund, refund it, if so, if not") {
		return true
	}
	if says(text, "my refund, the refund, my return, been refunded") && says(text, "yet, still, not, check*, already, ago, delay*") && !d.namesPurchase(text) {
		return true
	}
	return onlyAsks(text) && !says(text, musingWords+", be refunded, be returned") && len(d.requests().Actions) > 0 &&
		(d.awaiting() && !d.namesPurchase(text) || says(text, "my refund, the refund"))
}

// withdraws says whether the message takes back the request that the thread has just made.
func (d *dialog) withdraws() bool {
	text := withoutTitles(d.text)
	match := d.find(d.text)
	sameThing := match.Outcome == resolve.Nothing || match.Implied || len(match.Picks) == 1 && match.Picks[0].Invoice == d.before.Focus.Invoice
	return d.before.Raised && sameThing && says(text, withdrawWords) && len(d.plan.Intents) <= 1 &&
		!slices.ContainsFunc(d.plan.Intents, func(i understand.Intent) bool { return i.Label.Lookup() || i.Label == classify.Recommend })
}
