package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/clean"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// Result is the gate's answer to one proposal.
type Result struct {
	Action store.Action
	// Repeat says that the action is an earlier one, which already answers this proposal.
	Repeat bool
	// Standing is the earlier rejection or edit that blocked it, if one did.
	Standing *store.Action
	// Err says why the proposal is invalid. Nothing was then recorded for it.
	Err error
}

// Admit puts an agent's proposal through every rule, and records the verdict: applied, held or blocked. A block is a
// result, not an error.
func (g *Gate) Admit(ctx context.Context, agent store.Name, proposal Proposal) (store.Action, error) {
	results, err := g.AdmitAll(ctx, agent, []Proposal{proposal})
	if err != nil {
		return store.Action{}, err
	}
	return results[0].Action, results[0].Err
}

// AdmitAll is Admit for several proposals, in order. They share one commit, with each other and with any other caller's
// that are waiting, unless a rule has a question for a model partway.
func (g *Gate) AdmitAll(ctx context.Context, agent store.Name, proposals []Proposal) ([]Result, error) {
	agent, err := checkName("agent's name", agent.Folded())
	if err != nil {
		return nil, err
	}
	requests := make([]*request, len(proposals))
	for i, proposal := range proposals {
		requests[i] = newRequest(agent, proposal)
	}
	return g.admitRequests(ctx, requests)
}

func (g *Gate) admitRequests(ctx context.Context, requests []*request) ([]Result, error) {
	for _, r := range requests {
		r.unjudged = g.config.Judge != nil
	}
	own := &admission{requests: requests}
	err := ctx.Err()
	if err == nil {
		err = g.admissions.do(own, g.admitTogether)
	}
	if err != nil {
		return nil, err
	}
	rest := requests[len(own.results):]
	if len(rest) == 0 {
		return own.results, nil
	}
	judged, err := g.admit(ctx, rest, func(*txn) {})
	if err != nil && own.results == nil {
		return nil, err
	} else if err != nil { // the first ones stand, and the caller must hear of them
		judged = slices.Repeat([]Result{{Err: err}}, len(rest))
	}
	return append(own.results, judged...), nil
}

// admission is one caller's requests, and the results of those before the first that needs a model's answer.
type admission struct {
	requests []*request
	results  []Result
}

var errUnjudged = errors.New("a rule has a question for a model")

func (g *Gate) admitTogether(take func() []*admission) error {
	return g.write(func(t *txn) error {
		admissions := take()
		var all []*request
		for _, a := range admissions {
			all = append(all, a.requests...)
		}
		t.prefetchCases(all)
		for _, a := range admissions {
			for _, r := range a.requests {
				result := t.admit(r)
				if errors.Is(result.Err, errUnjudged) {
					break
				}
				result.Err = masked(result.Err)
				a.results = append(a.results, result)
			}
		}
		return nil
	})
}

func (t *txn) prefetchCases(requests []*request) {
	t.prefetch(3, func(t *txn) {
		next := books.Next(t.Tx, books.Actions)
		books.Count(t.Tx, store.CountOpen, books.Holds)
		store.Contexts.Get(t.Tx, "")
		store.Actions.Get(t.Tx, "")
		for i, r := range requests {
			c := facts.Read(t.Tx, r.Customer, r.Invoice, "")
			c.OrderEvidence(store.Terms{})
			c.Refunds(t.now)
			store.Keys.Get(t.Tx, r.origin.Key)
			store.Grants.Of(r.Customer).List(t.Tx, 1)
			store.Contexts.Get(t.Tx, r.origin.Agent)
			if c.Known {
				store.Sides.Of(r.Customer).Get(t.Tx, c.Customer.Profile)
				store.Actions.Get(t.Tx, store.ActionID(fmt.Sprint("H-", next+int64(i))))
				books.Paid(t.Tx, t.now, c.Currency(), "")
				books.Paid(t.Tx, t.now, c.Currency(), r.origin.Agent)
			}
		}
	})
}

func (g *Gate) admit(ctx context.Context, requests []*request, first func(*txn)) ([]Result, error) {
	if err := g.askJudge(ctx, requests); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	results := make([]Result, len(requests))
	return results, g.write(func(t *txn) error {
		first(t)
		t.prefetchCases(requests)
		for i, r := range requests {
			r.unjudged = false
			results[i] = t.admit(r)
			results[i].Err = masked(results[i].Err)
		}
		return nil
	})
}

func (t *txn) admit(r *request) Result {
	w, err := t.prepare(r)
	if err != nil || w.replayed {
		return Result{Action: w.earlier, Repeat: err == nil, Err: err}
	}
	var outcome policy.Outcome
	if w.earlier.ID == "" {
		if outcome = t.policy.Evaluate(w.Input); r.unjudged && len(outcome.Questions) > 0 {
			return Result{Err: errUnjudged}
		}
		if err := t.roomFor(r, w); err != nil && outcome.Verdict == store.Held {
			return Result{Err: err}
		}
	}
	record := store.Record{
		Actor: r.origin.Agent, Role: store.RoleAgent, Origin: &w.origin, Text: trail.Seal(t.Tx, r.Customer, w.Evidence),
	}
	if r.origin.RaisedBy != "" {
		person, _ := store.Reviewers.Get(t.Tx, r.origin.RaisedBy.Folded())
		record.Actor, record.Role = r.origin.RaisedBy, cmp.Or(person.Role, store.RoleAgent)
	}
	if w.earlier.ID != "" {
		return t.repeat(r, w, record)
	}
	ruling := t.ruling(w.Input, outcome)
	if (r.Kind == store.Refund || w.Terms.OnOrder) && ruling.Verdict == store.Applied {
		t.Fail(errors.New("the policy let a refund through without a person, so nothing was recorded"))
	}
	record.Terms, record.Ruling = &w.Terms, &ruling
	result := Result{Action: t.advance(store.Action{ID: w.Action, Customer: r.Customer}, store.EventProposed, record)}
	if standing, ok := store.Actions.Get(t.Tx, w.Facts.Standing); ok {
		result.Standing = &standing
	}
	return result
}

// rule evaluates the policy in force.
func (t *txn) rule(in policy.Input) store.Ruling { return t.ruling(in, t.policy.Evaluate(in)) }

func (t *txn) ruling(in policy.Input, outcome policy.Outcome) store.Ruling {
	ruling := store.Ruling{
		Policy: t.policy.Hash, Facts: in.Facts, Findings: outcome.Findings, Verdict: outcome.Verdict, External: t.policy.External,
	}
	if outcome.Overridden {
		ruling.Override = in.Facts.Override
	}
	if ruling.Verdict == store.Held {
		ruling.DueAt, ruling.ExpiresAt = t.deadlines()
	}
	return ruling
}

func (t *txn) deadlines() (due, expires time.Time) {
	return t.now.Add(t.policy.DueAfter), t.now.Add(t.policy.ExpireAfter)
}

// StaffAgent is the name under which reviewers' own proposals are made, and by which their context and budget are set.
const StaffAgent store.Name = "staff"

// Raise proposes in a reviewer's own name. It is always held, and needs a second person if the store has one. The
// customer hears of it in the thread, if one is given.
func (g *Gate) Raise(ctx context.Context, by store.Name, p Proposal, thread store.ThreadID) (Result, error) {
	r := newRequest(StaffAgent, p)
	if err := g.read(func(t *txn) error {
		if _, theirs := store.Threads.Of(r.Customer).Get(t.Tx, clean.Numbered("C", thread)); theirs {
			r.origin.Thread = clean.Numbered("C", thread)
		}
		err := t.become(by, staff("raise it"))
		r.origin.RaisedBy = t.actor
		return err
	}); err != nil {
		return Result{}, err
	}
	return g.admitOne(ctx, r)
}

func (g *Gate) admitOne(ctx context.Context, r *request) (Result, error) {
	results, err := g.admitRequests(ctx, []*request{r})
	if err != nil {
		return Result{}, err
	}
	return results[0], results[0].Err
}

// maxOnOrder is the most holds that may wait on one order. Deciding any of them reads them all.
const maxOnOrder = 100

// roomFor says why a request can't become one more hold, if it can't.
func (t *txn) roomFor(r *request, w prepared) error {
	if w.holdsOnOrder >= maxOnOrder {
		return fmt.Errorf("%w: invoice %s has %d, which is the limit: have some decided first", ErrTooManyHolds, w.Terms.Invoice, maxOnOrder)
	}
	most := r.limits.OpenHolds
	if most == 0 || books.Count(t.Tx, store.CountOpen, books.Holds) < int64(most) {
		return nil
	}
	open := books.Count(t.Tx, store.CountOpen, books.HoldsOf(r.origin.Agent))
	if r.chat {
		open = 0
		for _, id := range store.Requests.Of(r.Customer).Backward().List(t.Tx, 0) {
			if a, _ := store.Actions.Get(t.Tx, id); a.Status == store.Held {
				open++
			}
		}
	}
	if open >= int64(most) {
		return fmt.Errorf("%w: the limit is %d: wait for some to be decided", ErrTooManyHolds, most)
	}
	return nil
}
