package guard

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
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

// AdmitAll is Admit for several proposals, in order and in one commit.
func (g *Gate) AdmitAll(ctx context.Context, agent store.Name, proposals []Proposal) ([]Result, error) {
	agent, err := checkName("agent's name", agent.Folded())
	if err != nil {
		return nil, err
	}
	requests := make([]*request, len(proposals))
	for i, proposal := range proposals {
		requests[i] = newRequest(agent, proposal)
	}
	return g.admit(ctx, requests, func(*txn) {})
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
		}
	}
	r.evidence.Terms = distinct(r.evidence.Terms, Redact)
	return r
}

// distinct says that only its key tells the request from another: it asks for a bare amount, which has no lines.
func (r *request) distinct() bool {
	return r.Key != "" && r.Amount != "" && r.Lines == nil && r.Kind == store.Refund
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
		for i, r := range requests {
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
	record := store.Record{
		Actor: r.origin.Agent, Role: store.RoleAgent, Origin: &w.origin, Text: trail.Seal(t.Tx, r.Customer, w.Evidence),
	}
	if w.earlier.ID != "" {
		return t.repeat(r, w, record)
	}
	ruling := t.rule(w.Input)
	if r.Kind == store.Refund && ruling.Verdict == store.Applied {
		t.Fail(errors.New("the policy let a refund through without a person, so nothing was recorded"))
	}
	record.Terms, record.Ruling = &w.Terms, &ruling
	result := Result{Action: t.advance(store.Action{ID: w.Action, Customer: r.Customer}, store.EventProposed, record)}
	if standing, ok := store.Actions.Get(t.Tx, w.Facts.Standing); ok {
		result.Standing = &standing
	}
	return result
}

// weighed is a request with all that the store has to say about it.
type weighed struct {
	policy.Input
	origin store.Origin
	// earlier is the action that already answers it, if any. If replayed, it came under the same key.
	earlier  store.Action
	replayed bool
}

// weigh only reads, so it also serves to find which questions a model must be asked before the transaction.
func (t *txn) weigh(r *request) (w weighed, err error) {
	if r.invalid != nil {
		return w, r.invalid
	}
	c := facts.Read(t.Tx, r.Customer, r.Invoice, "")
	asked, ceiling, err := t.terms(r, c)
	if err != nil {
		return w, err
	}
	w = weighed{origin: r.origin, Input: policy.Input{Customer: r.Customer, Action: t.nextAction(), Evidence: r.evidence}}
	w.Evidence.Digest, w.Evidence.Answers = r.digest(asked.Money(), r.evidence), r.answers
	if use, ok := store.Keys.Get(t.Tx, r.origin.Key); ok {
		return t.replay(use, w.Evidence.Digest)
	}
	if w.Terms, err = c.Complete(asked); err != nil {
		return w, err
	}
	if id, ok := c.Pending(w.Terms, asked.Amount == 0 && asked.Lines == nil); ok && !r.distinct() {
		w.earlier, _ = store.Actions.Get(t.Tx, id)
	} else if r.chat && !r.Kind.OnInvoice() {
		w.origin.Key, w.earlier = t.askedInChat(r, w.Terms)
	}
	w.Evidence.CustomerName = cmp.Or(profile(t.Tx, c.Customer).Name, w.Evidence.CustomerName)
	w.Facts = c.Facts(w.Terms, t.stated(r, ceiling), facts.Moment{Now: t.now, Proposed: t.now, Fresh: true})
	return w, nil
}

func (t *txn) nextAction() store.ActionID {
	return store.ActionID(fmt.Sprint("H-", books.Next(t.Tx, books.Actions)))
}

func (t *txn) replay(use store.KeyUse, digest string) (weighed, error) {
	earlier, _ := store.Actions.Get(t.Tx, use.Action)
	if first, ok := trail.Unseal[store.Evidence](t.Tx, earlier.Customer, use.Evidence); !ok || first.Digest != digest {
		return weighed{}, fmt.Errorf("this key was used for a different proposal (%s): give this one a new key", earlier.ID)
	}
	return weighed{earlier: current(earlier, t.now), replayed: true}, nil
}

// askedInChat tells our own agent's credits apart by customer, amount and thread, and its plan changes by plan. It
// finds the earlier one only while that is a true answer: not once it was refused, or the plan has moved on.
func (t *txn) askedInChat(r *request, terms store.Terms) (store.KeyHash, store.Action) {
	scope := string(r.origin.Thread)
	if r.Kind == store.PlanChange {
		scope = string(r.Plan)
	}
	key := keyHash("chat", string(r.Customer), string(r.Kind), scope, terms.Money().String())
	use, _ := store.Keys.Get(t.Tx, key)
	earlier, _ := store.Actions.Get(t.Tx, use.Action)
	if earlier.Status == store.Held || earlier.Status == store.Applied && !earlier.Edited() && r.Kind != store.PlanChange {
		return key, earlier
	}
	return key, store.Action{}
}

// terms reads the amounts, which can't be done until the store has said what the currency is.
func (t *txn) terms(r *request, c facts.Case) (terms store.Terms, ceiling *store.Cents, err error) {
	terms = store.Terms{
		Kind: r.Kind, Invoice: r.Invoice, Lines: r.Lines, Plan: r.Plan,
		Currency: cmp.Or(c.Currency(), r.Currency, t.policy.Currency),
	}
	if r.Currency != "" && r.Currency != terms.Currency {
		return terms, nil, fmt.Errorf("the proposal is in %s and the customer pays in %s: convert it", r.Currency, terms.Currency)
	}
	if r.Amount != "" {
		if terms.Amount, err = terms.Currency.Parse(r.Amount); err != nil {
			return terms, nil, err
		}
		if terms.Amount == 0 && (r.Kind == store.Credit || r.Kind.OnInvoice()) {
			return terms, nil, fmt.Errorf("a %s of zero does nothing: give an amount above zero", r.Kind)
		}
	}
	if r.Ceiling != "" {
		stated, err := terms.Currency.Parse(r.Ceiling)
		if err != nil {
			return terms, nil, fmt.Errorf("ceiling: %w", err)
		}
		ceiling = &stated
	}
	return terms, ceiling, nil
}

// stated is the part of the facts that starts from the proposer's word.
func (t *txn) stated(r *request, ceiling *store.Cents) store.Facts {
	f := store.Facts{
		Agent: r.origin.Agent, Environment: r.Environment, Tags: r.Tags, BlastRadius: r.BlastRadius, Ceiling: ceiling,
		Confidence: r.Confidence, VerificationScore: r.VerificationScore, NonStandardTerms: len(r.evidence.Terms) > 0,
		References: len(r.evidence.References),
	}
	for _, reference := range r.evidence.References {
		if a, err := t.action(store.ActionID(reference)); err != nil || a.Customer != r.Customer {
			f.UnknownReferences++
		}
	}
	if r.chat {
		t.findGrants(r.Customer, &f)
	} else {
		t.checkGrants(r.Customer, r.OverrideToken, r.ExceptionTicket, &f)
	}
	return f
}

// rule evaluates the policy in force.
func (t *txn) rule(in policy.Input) store.Ruling {
	outcome := t.policy.Evaluate(in)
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
