package books

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"countersign/store"
)

func applyToAction(tx *store.Tx, r store.Record) {
	before, found := store.Actions.Get(tx, r.Action)
	if found == (r.Type == store.EventProposed) || !complete(r) {
		tx.Fail(fmt.Errorf("record %d doesn't fit action %s", r.N, r.Action))
		return
	}
	store.Stories.Of(r.Action).Put(tx, store.Num(r.N), r.N)
	if r.Origin != nil && r.Origin.Key != "" {
		store.Keys.Put(tx, r.Origin.Key, store.KeyUse{Action: r.Action, Evidence: r.Text})
	}
	if r.Type == store.EventRepeated {
		if r.Version > 1 && r.Origin != nil && r.Origin.Agent != before.Agent {
			store.Followers.Of(r.Action).Put(tx, r.Origin.Agent, true)
		}
		return
	}
	after := advance(before, r)
	if after.Payout.State != "" {
		after.Payout = advancePayout(after.Payout, r, lastBatch(tx))
	}
	tally(tx, before, after, r)
	if r.Ruling != nil && r.Ruling.Override != "" {
		grant, _ := store.Grants.Of(r.Customer).Get(tx, r.Ruling.Override)
		grant.UsedBy, after.Override = r.Action, r.Ruling.Override
		store.Grants.Of(r.Customer).Put(tx, r.Ruling.Override, grant)
	}
	if r.Type == store.EventReopened && after.Key != "" { // a repeat is again answered with this one
		store.Keys.Put(tx, after.Key, store.KeyUse{Action: after.ID, Evidence: after.Evidence})
	}
	if r.Type == store.EventProposed {
		introduce(tx, &after, r)
	}
	post(tx, before, after, r)
}

func complete(r store.Record) bool {
	switch r.Type {
	case store.EventProposed:
		return r.Terms != nil && r.Origin != nil && r.Ruling != nil
	case store.EventApproved, store.EventVoted, store.EventAwaiting:
		return r.Terms != nil && r.Ruling != nil
	case store.EventRechecked, store.EventReopened:
		return r.Ruling != nil
	}
	return true
}

func introduce(tx *store.Tx, a *store.Action, r store.Record) {
	add(tx, store.CountIssued, Actions, 1)
	store.Requests.Of(a.Customer).Put(tx, a.ID, a.ID)
	if parent, ok := store.Actions.Get(tx, a.Reopens); ok {
		lifted := parent
		lifted.ReopenedAs = a.ID
		lifted.Version++
		store.Stories.Of(parent.ID).Put(tx, store.Num(r.N), r.N)
		post(tx, parent, lifted, r)
		if r.Version > 1 {
			a.EscalatedBy = parent.EscalatedBy
		}
	}
}

// advance is an action after one more event.
func advance(a store.Action, r store.Record) store.Action {
	// These change nothing that a decision rests on, so they must not refuse one that is under way.
	switch r.Type {
	case store.EventClaimed:
		a.ClaimedBy, a.ClaimedUntil = r.Actor, r.Until
		return a
	case store.EventReleased:
		a.ClaimedBy, a.ClaimedUntil = "", time.Time{}
		return a
	case store.EventNoted:
		return a
	}
	a.Version++
	switch r.Type {
	case store.EventAsked:
		a.PausedAt, a.ExpiresAt = r.At, r.Until
	case store.EventAnswered:
		a.ExpiresAt = a.ExpiresAt.Add(r.At.Sub(a.PausedAt))
		resume(&a, r.At)
	case store.EventProposed:
		a.ID, a.Customer, a.Terms, a.Asked, a.Origin, a.Evidence = r.Action, r.Customer, *r.Terms, *r.Terms, *r.Origin, r.Text
		a.ProposedIn, a.ProposedAt = r.N, r.At
		rule(&a, r)
	case store.EventReopened:
		a.Terms, a.Votes, a.DecidedBy, a.Reason, a.Suspended = a.Asked, nil, "", "", false
		rule(&a, r)
	case store.EventRechecked:
		recheck(&a, r)
	case store.EventVoted:
		vote(&a, r)
	case store.EventAwaiting:
		vote(&a, r)
		decide(&a, r, store.Held)
		a.AwaitingReturn = true
	case store.EventApproved:
		approve(&a, r)
		a.Findings = Merge(a.Findings, nil)
		startPayout(&a, r)
	case store.EventRejected:
		decide(&a, r, store.Rejected)
	case store.EventExpired:
		a.Status, a.DecidedAt = store.Expired, a.ExpiresAt
	case store.EventSuspended:
		a.Status, a.Suspended, a.Parked, a.DecidedAt = store.Blocked, true, false, r.At
		a.Findings = Merge(a.Findings, []store.Finding{MaybePaid})
	case store.EventEscalated:
		a.EscalatedBy = append(slices.Clone(a.EscalatedBy), r.Actor)
	case store.EventDropped:
		a.Parked = false
	case store.EventSettled:
		if a.Payout.State == store.PayoutVoided { // the money moved after all
			a.Status = store.Applied
		}
	case store.EventVoided:
		decide(&a, r, store.Rejected)
	}
	if a.Status != store.Held {
		a.AwaitingReturn, a.OnReturn = false, false
		resume(&a, a.DecidedAt)
	}
	if a.AwaitingReturn {
		a.DueAt, a.ExpiresAt = never, never
	}
	if a.Status != store.Held || slices.Contains([]store.Event{store.EventEscalated, store.EventVoted, store.EventAwaiting}, r.Type) {
		a.ClaimedBy, a.ClaimedUntil = "", time.Time{} // it is someone else's turn, or nobody's
	}
	return a
}

// never is when a hold whose clock is stopped falls due.
var never = time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)

func recheck(a *store.Action, r store.Record) {
	a.Findings = slices.DeleteFunc(Merge(a.Findings, r.Ruling.Findings), func(f store.Finding) bool {
		return slices.Contains(r.Ruling.Lifted, f.Rule)
	})
	if r.Version == 1 || len(r.Ruling.Findings) > 0 {
		a.Votes = nil // they were cast without knowing this
	}
	if r.Version > 1 && r.Terms != nil { // a hold follows its lines when an import lowers their price
		a.Terms = *r.Terms
	}
}

// approve keeps the approval that was given before the goods came back, unless whoever received them had to give another.
func approve(a *store.Action, r store.Record) {
	if !a.AwaitingReturn {
		vote(a, r)
		decide(a, r, store.Applied)
		return
	}
	a.Paused += r.At.Sub(a.DecidedAt)
	if len(a.Votes) == 0 || !SameTerms(a.Terms, *r.Terms) {
		vote(a, r)
		a.DecidedBy = r.Actor
	}
	a.Status, a.DecidedAt, a.Reason, a.Note = store.Applied, r.At, cmp.Or(r.Reason, a.Reason), cmp.Or(r.Text, a.Note)
}

// MaybePaid is the finding on an action that a restore suspended.
var MaybePaid = store.Finding{
	Rule: "restored", Effect: store.Held, Text: "it was open in a backup and may since have been paid: look in your billing system",
}

// resume starts a paused clock again.
func resume(a *store.Action, at time.Time) {
	if !a.PausedAt.IsZero() {
		pause := at.Sub(a.PausedAt)
		a.PausedAt, a.Paused, a.DueAt = time.Time{}, a.Paused+pause, a.DueAt.Add(pause)
	}
}

func rule(a *store.Action, r store.Record) {
	a.Status, a.Findings, a.DueAt, a.ExpiresAt = r.Ruling.Verdict, r.Ruling.Findings, r.Ruling.DueAt, r.Ruling.ExpiresAt
	a.Parked = a.Status == store.Blocked && !slices.ContainsFunc(a.Findings, Lasting)
	a.DecidedAt = r.At
	switch a.Status {
	case store.Applied:
		startPayout(a, r)
	case store.Held:
		a.DecidedAt = time.Time{}
	}
}

func vote(a *store.Action, r store.Record) {
	if !SameTerms(a.Terms, *r.Terms) {
		a.Terms, a.Votes = *r.Terms, nil
	}
	a.Votes, a.OnReturn = append(slices.Clone(a.Votes), r.Actor), a.OnReturn || r.OnReturn
}

func decide(a *store.Action, r store.Record, status store.Status) {
	a.Status, a.DecidedBy, a.DecidedAt, a.Reason, a.Note = status, r.Actor, r.At, r.Reason, r.Text
}

func startPayout(a *store.Action, r store.Record) {
	a.AppliedIn = r.N
	if r.Ruling.External {
		a.Payout.State = store.PayoutOwed
	}
}

// SameTerms says whether two versions of an action would pay the same.
func SameTerms(a, b store.Terms) bool {
	return a.Amount == b.Amount && slices.Equal(a.Lines, b.Lines) && maps.Equal(a.Units, b.Units)
}

// Lasting says whether a finding is a block that won't lift by itself.
func Lasting(f store.Finding) bool { return f.Effect == store.Blocked && !f.Temporary }

// Merge is a card's findings after a recheck: today's, then the earlier reasons for holding it.
func Merge(earlier, today []store.Finding) []store.Finding {
	merged := slices.Clone(today)
	for _, f := range earlier {
		if f.Effect == store.Held && !slices.ContainsFunc(today, func(t store.Finding) bool { return t.Rule == f.Rule }) {
			merged = append(merged, f)
		}
	}
	return merged
}

// tally counts, once for each action, the rules that fired and those that a person then paid over.
func tally(tx *store.Tx, before, after store.Action, r store.Record) {
	for _, f := range after.Findings {
		if !slices.ContainsFunc(before.Findings, func(was store.Finding) bool { return was.Rule == f.Rule }) {
			add(tx, store.CountFired, string(f.Rule), 1)
		}
		if r.Type == store.EventApproved {
			add(tx, store.CountOverruled, string(f.Rule), 1)
		}
	}
}

// Current is an action as it stands now. A hold past its time is expired, and a claim past its time has lapsed,
// whether or not that is recorded.
func Current(a store.Action, now time.Time) store.Action {
	if a.Status == store.Held && !now.Before(a.ExpiresAt) {
		a.Status, a.DecidedAt = store.Expired, a.ExpiresAt
	}
	if !now.Before(a.ClaimedUntil) {
		a.ClaimedBy, a.ClaimedUntil = "", time.Time{}
	}
	return a
}
