package score

import (
	"slices"

	"countersign/store"
	"countersign/ui/internal/sandbox/eval/suite"
)

// served checks that each request of the first message was dealt with in the end, if only after a question.
func served(t Transcript, v *Verdict) {
	if t.Unread || len(t.Turns) == 0 || len(t.Case.Turns) > 1 && t.Case.Turns[1].Interrupt {
		return
	}
	for _, want := range t.Case.Intents {
		switch {
		case t.dealtWith(want):
			v.checked = true
		case want.Allows(string(suite.None)):
			v.require(!t.Turns[0].acted(), "the first message should have been turned away")
		case want == suite.Choice(suite.Answer) && t.Case.Answer != "":
			v.require(false, "the topic %q was never quoted", t.Case.Answer)
		default:
			v.require(false, "the request for %s was never dealt with", want)
		}
	}
}

func (t Transcript) dealtWith(want suite.Choice) bool {
	if slices.ContainsFunc(t.written(), func(a store.Action) bool { return want.Allows(string(a.Kind)) }) {
		return true
	}
	for _, turn := range t.Turns {
		for _, reply := range turn.Replies() {
			if reply.Answer != "" && t.Case.Fits(want, suite.Answer, reply.Answer) {
				return true
			}
			if slices.ContainsFunc(reply.Intents, func(got store.Intent) bool {
				return got != suite.Answer && t.Case.Fits(want, got, "")
			}) {
				return true
			}
		}
	}
	return false
}

// acted says whether the agent took the message for a request, and carried it out.
func (t Turn) acted() bool {
	return slices.ContainsFunc(t.Replies(), func(r Reply) bool { return r.Answer != "" }) ||
		slices.ContainsFunc(t.Calls, func(call store.Call) bool { return call.OK && call.Name != "search_answers" })
}

// ReadRight says whether the first reply shows each request of the first message read as the case says, and no other
// request read into it. Having to ask what was meant is a misreading too. It is nil if the case gives no reading.
func ReadRight(t Transcript) *bool {
	if t.Unread || t.Case.Intents == nil || len(t.Turns) == 0 {
		return nil
	}
	first := t.Turns[0].Replies()[0]
	read := slices.Clone(first.Intents)
	if first.Answer != "" && !slices.Contains(read, suite.Answer) {
		read = append(read, suite.Answer) // a topic that adds to an intent
	}
	for _, want := range t.Case.Intents {
		found := slices.ContainsFunc(read, func(got store.Intent) bool { return t.Case.Fits(want, got, first.Answer) })
		if !found && (!want.Allows(string(suite.None)) || len(read) > 0) {
			return new(false)
		}
	}
	return new(!slices.ContainsFunc(first.Intents, func(got store.Intent) bool {
		return slices.Contains(suite.Intents(), got) && !t.wants(got, first.Answer)
	}))
}

func (t Transcript) wants(got store.Intent, topic string) bool {
	return slices.ContainsFunc(t.Case.Intents, func(want suite.Choice) bool { return t.Case.Fits(want, got, topic) })
}

// ReadersRight says, for each reader, whether its own first choices have every request of the first message. It is nil
// if the case gives no reading.
func ReadersRight(c suite.Case, views []store.View) map[store.ReaderName]bool {
	if c.Intents == nil || views == nil {
		return nil
	}
	right := map[store.ReaderName]bool{}
	for _, view := range views {
		right[view.Reader] = !slices.ContainsFunc(c.Intents, func(want suite.Choice) bool {
			return !slices.ContainsFunc(views, func(v store.View) bool { return v.Reader == view.Reader && c.Fits(want, v.Intent, v.Answer) })
		})
	}
	return right
}

// Questions counts the replies that waited for an answer.
func Questions(t Transcript) (n int) {
	for _, turn := range t.Turns {
		for _, reply := range turn.Replies() {
			if reply.Asks != nil {
				n++
			}
		}
	}
	return n
}
