package guard

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/orders"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/promise"
	"countersign/guard/internal/trail"
	"countersign/store"
)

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

// inHouse says that it comes from our own agent or from staff, and not from someone else's program.
func (r *request) inHouse() bool { return r.chat || r.origin.RaisedBy != "" }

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

// prepared is a request with all that the store has to say about it.
type prepared struct {
	policy.Input
	origin store.Origin
	// earlier is the action that already answers it, if any. If replayed, it came under the same key.
	earlier  store.Action
	replayed bool
	// holdsOnOrder counts those that are waiting on its invoice.
	holdsOnOrder int
}

// prepare only reads, so it also serves to find which questions a model must be asked before the transaction.
func (t *txn) prepare(r *request) (w prepared, err error) {
	if r.invalid != nil {
		return w, r.invalid
	}
	c := facts.Read(t.Tx, r.Customer, r.Invoice, "")
	asked, ceiling, err := t.terms(r, c)
	if err != nil {
		return w, err
	}
	if c.Balance.Unpriced && r.chat { // the customer can name an item, and a person then sets the amount
		asked.Lines, asked.Units = nil, nil
	}
	w = prepared{origin: r.origin, Input: policy.Input{Customer: r.Customer, Action: t.nextAction(), Evidence: r.evidence}}
	w.Evidence.Digest, w.Evidence.Answers = r.digest(asked.Money(), r.evidence), r.answers
	if use, ok := store.Keys.Get(t.Tx, r.origin.Key); ok {
		return t.replay(use, r, w.Evidence.Digest)
	}
	// A chat gets one answer for a missing invoice and for someone else's.
	awaited := !r.chat && c.Awaited()
	if err := r.checkKind(asked, !c.InvoiceKnown() && (!c.Known || awaited)); err != nil {
		return w, err
	}
	if w.Terms, err = c.Complete(asked); err != nil {
		return w, err
	}
	// A customer or a colleague who names items wants what can still be had for them, though some has gone back outside.
	if most := c.Balance.LeftAtMost(); r.inHouse() && r.Kind == store.Refund && asked.Amount == 0 && asked.Lines != nil && most > 0 {
		w.Terms.Amount = min(w.Terms.Amount, most)
	}
	w.origin.Key, w.earlier = t.earlier(r, c, asked, w.Terms)
	w.Evidence.CustomerName = cmp.Or(facts.Profile(t.Tx, c.Customer).Name, r.named())
	if w.Evidence.Order = c.OrderEvidence(w.Terms); facts.Erased(t.Tx, r.Customer) {
		w.Evidence.CustomerName = ""
	}
	w.Evidence.Terms = distinct(slices.Concat(r.evidence.Terms, r.promised), Redact)
	stated := t.stated(r, ceiling)
	stated.NonStandardTerms, stated.InvoiceAwaited = len(w.Evidence.Terms) > 0, awaited
	w.Facts = c.Facts(w.Terms, stated, facts.Moment{Now: t.now, Proposed: t.now, Fresh: true})
	for _, claim := range c.Balance.Claims() {
		if claim.Status == store.Held {
			w.holdsOnOrder++
		}
	}
	return w, nil
}

// named is what a card can call a customer who isn't in the store, whose id may be only a hash.
func (r *request) named() string {
	if name := r.evidence.CustomerName; name != "" && r.email != "" {
		return name + " <" + r.email + ">"
	}
	return cmp.Or(r.evidence.CustomerName, r.email)
}

// earlier finds the action that already answers a request, and the key that the request goes under.
func (t *txn) earlier(r *request, c facts.Case, asked, terms store.Terms) (store.KeyHash, store.Action) {
	id, pending := c.Pending(terms, asked.Amount == 0 && asked.Lines == nil)
	if a, _ := store.Actions.Get(t.Tx, id); pending && !r.distinct(c.Balance.Free()) {
		// Another address is another request, and both are a person's to see.
		if first, _ := trail.Unseal[store.Evidence](t.Tx, a.Customer, a.Evidence); strings.EqualFold(first.Address, r.evidence.Address) {
			return r.origin.Key, a
		}
	} else if r.chat && !r.Kind.OnInvoice() && !terms.OnOrder {
		return t.askedInChat(r, terms)
	}
	return r.origin.Key, store.Action{}
}

func (t *txn) nextAction() store.ActionID {
	return store.ActionID(fmt.Sprint("H-", books.Next(t.Tx, books.Actions)))
}

func (t *txn) replay(use store.KeyUse, r *request, digest string) (prepared, error) {
	earlier, _ := store.Actions.Get(t.Tx, use.Action)
	first, ok := trail.Unseal[store.Evidence](t.Tx, earlier.Customer, use.Evidence)
	// Erasing takes the digest with it. A retry must still get its answer, and not the advice to ask under a new key.
	retry := !ok && earlier.Customer == r.Customer && earlier.Kind == r.Kind && facts.Erased(t.Tx, r.Customer)
	if first.Digest != digest && !retry {
		return prepared{}, fmt.Errorf("this key was used for a different proposal (%s): give this one a new key", earlier.ID)
	}
	return prepared{earlier: books.Current(earlier, t.now), replayed: true}, nil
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
	answers := earlier.Status == store.Applied && !earlier.Edited() && r.Kind != store.PlanChange
	lapsed := r.limits.Hold && t.now.Sub(earlier.DecidedAt) > 24*time.Hour // an outside client has one thread for good
	if earlier.Status == store.Held || answers && !lapsed {
		return key, earlier
	}
	return key, store.Action{}
}

// terms reads the amounts, which can't be done until the store has said what the currency is.
func (t *txn) terms(r *request, c facts.Case) (terms store.Terms, ceiling *store.Cents, err error) {
	terms = store.Terms{
		Kind: r.Kind, Invoice: c.Balance.ID, Lines: r.Lines, Units: r.Units, Plan: r.Plan,
		Currency: orders.Scale(t.Tx, cmp.Or(c.Currency(), r.Currency, t.policy.Currency)),
	}
	// A script's own kind keeps its meaning: one that the policy declares, or that names no invoice.
	ours := r.inHouse() || r.Invoice != "" && !t.policy.Declares(r.Kind)
	terms.OnOrder = r.Kind.ChangesOrder() && ours
	if r.Currency != "" && r.Currency.Code() != terms.Currency.Code() {
		return terms, nil, fmt.Errorf("the proposal is in %s and the customer pays in %s: convert it", r.Currency.Code(), terms.Currency.Code())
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
		Confidence: r.Confidence, VerificationScore: r.VerificationScore,
		References: len(r.evidence.References), Supervised: r.limits.Hold || r.origin.RaisedBy != "",
	}
	if setup, _ := store.Settings.Get(t.Tx, store.SetupKey); setup.LossIn > 0 && r.origin.Key != "" {
		_, f.KeyLost = store.LostKeys.Get(t.Tx, r.origin.Key)
	}
	for _, reference := range r.evidence.References {
		if a, err := t.action(store.ActionID(reference)); err != nil || a.Customer != r.Customer {
			f.UnknownReferences++
		}
	}
	if r.inHouse() {
		t.findGrants(r.Customer, &f)
	} else {
		t.checkGrants(r.Customer, r.OverrideToken, r.ExceptionTicket, &f)
	}
	return f
}
