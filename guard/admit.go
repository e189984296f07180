package guard

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/promise"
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
	t.rehearse(3, func(t *txn) {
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

// request is a proposal on its way through the gate.
type request struct {
	Proposal
	invalid  error
	origin   store.Origin
	evidence store.Evidence
	answers  []store.Answer
	// chat is set for our own agent, for which the gate finds grants and spots repeats itself.
	chat bool
	// unjudged is set until a model has been asked whatever the rules would ask it.
	unjudged bool
	limits   CallerLimits
	// promised are terms outside policy in its reason, or under a role that only may be the agent's. They are kept apart from
	// the evidence, whose digest tells a retry from a new proposal.
	promised []string
	// email is the customer's, if that is how they were named.
	email string
}

func newRequest(agent store.Name, proposal Proposal) *request {
	r := &request{origin: store.Origin{Agent: agent}}
	if r.Proposal, r.invalid = proposal.checked(); r.invalid != nil {
		return r
	}
	if r.Key != "" {
		r.origin.Key = keyHash("given", string(agent), r.Key)
	}
	r.evidence = r.Proposal.evidence()
	for _, line := range r.evidence.Transcript {
		if line.Role == store.SpeakerAgent || line.Role == store.SpeakerDraft {
			r.evidence.Terms = append(r.evidence.Terms, promises(line.Text)...)
		} else if policy.ForTheShop(line.Role) {
			r.promised = append(r.promised, promises(line.Text)...)
		}
	}
	r.promised = slices.Concat(r.promised, promises(r.evidence.Reason), promises(r.evidence.Reasoning))
	if typed := strings.TrimSpace(string(proposal.Customer)); typed != string(r.Customer) {
		r.email = Redact(typed)
	}
	r.evidence.Terms = distinct(r.evidence.Terms, Redact)
	return r
}

// distinct says that only its key tells the request from another: it asks for a bare amount, or for units that are free.
func (r *request) distinct(free map[store.LineID]int) bool {
	if r.Key == "" || r.Units == nil {
		return r.Key != "" && r.Amount != "" && r.Lines == nil && r.Kind == store.Refund
	}
	return !slices.ContainsFunc(r.Lines, func(id store.LineID) bool { return free[id] < max(r.Units[id], 1) })
}

func promises(text string) (terms []string) {
	for _, kind := range promise.Find(text) {
		terms = append(terms, string(kind))
	}
	return terms
}

func keyHash(parts ...string) store.KeyHash {
	return store.KeyHash(fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts))))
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
	w, err := t.weigh(r)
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
