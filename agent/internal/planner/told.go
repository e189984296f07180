package planner

import (
	"slices"
	"time"

	"countersign/agent/internal/replycheck"
	"countersign/guard"
	"countersign/store"
)

const (
	// recently is how long a request from another thread may still be on the customer's mind.
	recently = 14 * 24 * time.Hour
	// mostTold keeps a reply readable. Those that didn't go through are told first.
	mostTold = 6
)

// open is true of a request that wasn't carried out just as it was asked for, which a model might say that it was.
func open(a store.Action) bool { return !a.Settled() || a.Edited() }

// atIssue are the requests that the model's words may be about, the newest first: this thread's, and, if the reply
// check can't read those words, whatever else the customer lately asked for and hasn't had.
func (t *Turn) atIssue(requests []store.Action) []store.Action {
	readable := replycheck.Readable(t.written)
	return slices.DeleteFunc(slices.Clone(requests), func(a store.Action) bool {
		if t.inner.Thread != "" && a.Thread == t.inner.Thread {
			return false
		}
		lately := a.Status == store.Held || t.Now().Sub(a.ProposedAt) < recently || t.Now().Sub(a.DecidedAt) < recently
		return readable || !open(a) || !lately
	})
}

// tellStatus follows a model's words with where each request at issue really stands, so that whatever it said, in
// whichever language, the customer also has the records' account.
func (t *Turn) tellStatus() {
	if t.requests == nil {
		return
	}
	var first, rest []store.Action
	for _, a := range t.atIssue(t.requests) {
		switch {
		case t.touched(a.ID): // its call's result tells it
		case open(a):
			first = append(first, a)
		default:
			rest = append(rest, a)
		}
	}
	all := slices.Concat(first, rest)
	for _, a := range all[:min(len(all), mostTold)] {
		t.Say(guard.Tell(a))
	}
}

func (t *Turn) touched(id store.ActionID) bool {
	for _, result := range t.Tools.Results {
		if result.Action == id {
			return true
		}
	}
	return false
}
