package text

import "slices"

// Asking is the verbs of asking for a change, as a pattern.
const Asking = "REFUND REFUNDED RETURN REPLACE CANCEL REMOVE WAIVE CREDIT UPGRADE CHANGE UNSUBSCRIBE"

// Negated says whether a negation stands shortly before the word at i, in its clause.
func (ws Words) Negated(i int) bool {
	before := ws.Before(i, 5)
	for n := len(before) - 1; n >= 0 && !before.Is(n, Joiners); n-- {
		if before.Is(n, "NOT no without") {
			return !before.Is(n-1, "why")
		}
	}
	return false
}

// Hedged says whether a request may not be meant as it stands: it is negated, supposed, only asked about, or someone
// else's. Such a request is confirmed before anything is raised.
func (ws Words) Hedged() bool {
	for i := range ws {
		if ws.Is(i, Asking+" want") && ws.Negated(i) && !ws.After(i+1, 4).Has("anymore any_more") {
			return true
		}
	}
	// "Who is my contact person?" wants an answer, and not a person.
	onlyAsks := !slices.ContainsFunc(ws.Clauses(), func(clause Words) bool { return !clause.Question() })
	return onlyAsks || ws.SomeoneElses() || ws.Has("IF MAYBE or") || ws.Has("can could would") && ws.Has("be_REFUND be_REFUNDED be_RETURN be_CANCEL")
}

// SomeoneElses says whether a request may be for, or from, another person.
func (ws Words) SomeoneElses() bool {
	return ws.Has("THEIR behalf for_my_RELATIVE") || ws.Has("RELATIVE") && ws.Has("ACCOUNT wants says said")
}

// Answer is yes, no or neither.
type Answer uint8

// The answers.
const (
	Neither Answer = iota
	Yes
	No
)

const (
	yesWords = "YES y ye ya yea yess yesss si ja oui 👍 absolutely definitely certainly exactly perfect great fine right agreed " +
		"confirm confirmed proceed go_ahead go_for_it go_on do_it please_do do_that sounds_good thats_it why_not of_course that_works " +
		"no_problem that_one thats_the_one"
	noWords = "NO no n 👎 dont not never_mind nevermind forget_it leave_it wrong incorrect neither none stop"
	// padding adds nothing to a yes or a no.
	padding = "COURTESY THANKS FILLER please pls plz you thats that is it its all very much would be good i do think so them of " +
		"these those one really now quite just well then and lot a for"
)

// YesOrNo reads how a message opens, and whether that is all that it says.
func (ws Words) YesOrNo() (answer Answer, only bool) {
	if ws.Has("not_sure dont_know") {
		return Neither, false
	}
	for i := 0; i < len(ws); {
		yes, no := ws.Match(i, yesWords), ws.Match(i, noWords)
		switch {
		case no > 0 && yes <= no:
			answer, i = No, i+no
		case yes > 0 && answer == No && ws.Is(i, "go do proceed"): // "no, go ahead"
			return Neither, false
		case yes > 0:
			answer, i = max(answer, Yes), i+yes
		case ws.Is(i, padding):
			i++
		default:
			return answer, false
		}
	}
	if answer == Neither && ws.Has("please pls plz") {
		return Yes, true
	}
	return answer, true
}

// Question says whether the words open as a question that asks for a fact.
func (ws Words) Question() bool {
	i := 0
	for ws.Is(i, "FILLER YES HELLO "+Joiners) {
		i++
	}
	return ws.Is(i, "what whats which when where wheres why who how did does is was are were has have do_i do_you") && !ws.Is(i+1, "about")
}

// Request says whether the words are in the form of a request or a question, and not of a statement.
func (ws Words) Request() bool {
	return ws.Question() || ws.Has(Asking+" WANT COURTESY RECOMMEND STATUS can could would will any tell list show send give get put add")
}

// Refused says whether the word at i is a request that is turned down, as in "I don't want a refund".
func (ws Words) Refused(i int) bool {
	if !ws.Is(i, Asking) {
		return false
	}
	i--
	for ws.Leads(i, "WANT a an any to for after asking looking interested in really actually it you wish another new") {
		i--
	}
	return ws.Leads(i, "dont not no without")
}

// Urgent says whether the customer needs someone soon.
func (ws Words) Urgent() bool {
	i := ws.Find("URGENT HACKED right_now asap")
	return i >= 0 && !ws.Negated(i)
}
