package guard

import (
	"cmp"
	"fmt"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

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
	if c.Balance.Unpriced && r.chat { // the customer can name an item, and a person then settles the amount
		asked.Lines = nil
	}
	w = weighed{origin: r.origin, Input: policy.Input{Customer: r.Customer, Action: t.nextAction(), Evidence: r.evidence}}
	w.Evidence.Digest, w.Evidence.Answers = r.digest(asked.Money(), r.evidence), r.answers
	if use, ok := store.Keys.Get(t.Tx, r.origin.Key); ok {
		return t.replay(use, r, w.Evidence.Digest)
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

func (t *txn) replay(use store.KeyUse, r *request, digest string) (weighed, error) {
	earlier, _ := store.Actions.Get(t.Tx, use.Action)
	first, ok := trail.Unseal[store.Evidence](t.Tx, earlier.Customer, use.Evidence)
	// Erasing takes the digest with it. A retry must still get its answer, and not the advice to ask under a new key.
	retry := !ok && earlier.Customer == r.Customer && earlier.Kind == r.Kind && erased(t.Tx, r.Customer)
	if first.Digest != digest && !retry {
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
		Kind: r.Kind, Invoice: c.Balance.ID, Lines: r.Lines, Plan: r.Plan,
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
