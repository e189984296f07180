package guard

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"countersign/fixtures"
	"countersign/guard/internal/books"
	"countersign/guard/internal/clean"
	"countersign/guard/internal/orders"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// MaxPolicy is the most bytes in a policy file.
const MaxPolicy = policy.MaxSize

// Policy is the policy in force, with how it has fared.
type Policy struct {
	Text     string
	Hash     store.PolicyHash
	By       store.Name
	At       time.Time
	External bool
	Rules    []Rule
	Budgets  []Budget
}

// Rule is a rule in words.
type Rule struct {
	ID   store.RuleID
	Says string
	When string
	Ask  string
	Then store.Status
	// Fixed rules come with the gate, and no policy can remove them.
	Fixed bool
	// Fired counts the actions that it held or blocked, and Overruled those of them that a person then approved.
	Fired, Overruled int64
}

// Budget is today's spending in one currency.
type Budget struct {
	Currency    store.Currency
	Paid, Limit store.Cents
}

// Policy returns the policy in force.
func (g *Gate) Policy() (p Policy, err error) {
	err = g.read(func(t *txn) error {
		setup, _ := store.Settings.Get(t.Tx, store.SetupKey)
		p = Policy{Text: t.policy.Text, Hash: t.policy.Hash, By: setup.PolicyBy, At: setup.PolicyAt, External: t.policy.External}
		for _, r := range t.policy.Rules {
			p.Rules = append(p.Rules, Rule{
				ID: r.ID, Says: r.Says, When: strings.Join(strings.Fields(r.When), " "), Ask: r.Ask, Then: r.Then, Fixed: r.Fixed,
				Fired:     books.Count(t.Tx, store.CountFired, string(r.ID)),
				Overruled: books.Count(t.Tx, store.CountOverruled, string(r.ID)),
			})
		}
		shared, _ := store.Contexts.Get(t.Tx, "")
		for _, currency := range slices.Sorted(maps.Keys(t.policy.Limits)) {
			currency = orders.Scale(t.Tx, currency)
			p.Budgets = append(p.Budgets, Budget{currency, books.Paid(t.Tx, t.now, currency, ""), *t.policy.Budget(shared, currency)})
		}
		return nil
	})
	return p, err
}

func parsePolicy(text string) (*policy.Policy, error) {
	if len(text) <= MaxPolicy && Redact(text) != strings.ToValidUTF8(text, "\ufffd") {
		return nil, errors.New("the policy has what looks like a card number, which is never stored: remove it")
	}
	return policy.Parse(strings.ToValidUTF8(text, "\ufffd"))
}

// CheckPolicy finds a policy's mistakes, each on a line of the error with its place. It warns of what is allowed but
// may not be meant, by comparing with the policy in force, or with the default one if inForce is empty.
func CheckPolicy(text, inForce string) (warnings []string, err error) {
	draft, err := parsePolicy(text)
	if err != nil {
		return nil, err
	}
	old, err := policy.Parse(cmp.Or(inForce, fixtures.Policy))
	if err != nil {
		return nil, err
	}
	return draft.Warnings(old), nil
}

// ApplyPolicy puts a policy in force for every process that uses the store, and returns CheckPolicy's warnings.
func (g *Gate) ApplyPolicy(by store.Name, text string) (warnings []string, err error) {
	draft, err := parsePolicy(text)
	if err != nil {
		return nil, err
	}
	err = g.writeAs(by, lead("change the policy"), func(t *txn) error {
		if warnings = draft.Warnings(t.policy); draft.Hash != t.policy.Hash {
			t.recordPolicy(draft)
		}
		return nil
	})
	return warnings, err
}

func (t *txn) recordPolicy(p *policy.Policy) {
	t.record(store.Record{Type: store.EventPolicyApplied, Policy: p.Hash, Text: trail.SealNote(t.Tx, "", p.Text)})
}

// Field is a name that a rule's condition can read.
type Field struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Means string `json:"means"`
}

// PolicyFields lists what conditions can read.
func PolicyFields() []Field {
	var fields []Field
	for _, f := range policy.Fields {
		fields = append(fields, Field{f.Name, f.Sort(), f.Means})
	}
	return append(fields,
		Field{"context.KEY", "text", "a key declared under [context], such as context.shift"},
		Field{"evidence.KEY", "any", "the proposal's free-form evidence, such as evidence.order.region"})
}

// Context returns the runtime context: the shared one with the policy's defaults filled in, under the name "", and
// what is set for each named agent.
func (g *Gate) Context() (all map[store.Name]store.Context, err error) {
	err = g.read(func(t *txn) error {
		all = maps.Collect(store.Contexts.All(t.Tx))
		shared := t.policy.Defaults()
		maps.Copy(shared, all[""])
		all[""] = shared
		return nil
	})
	return all, err
}

// ChangeContext merges a change into the context, which the next ruling in any process reads. It warns of keys that no
// rule reads.
func (g *Gate) ChangeContext(by store.Name, change store.ContextChange) (warnings []string, err error) {
	err = g.writeAs(by, lead("change the context"), func(t *txn) error {
		checked := store.ContextChange{Set: store.Context{}}
		if checked.Agent, err = checkID("agent's name", change.Agent.Folded()); err != nil {
			return err
		}
		for _, key := range slices.Sorted(maps.Keys(change.Set)) {
			key, value, err := t.setting(key, change.Set[key])
			if err != nil {
				return err
			}
			if checked.Set[key] = value; !t.policy.Reads(key) && (checked.Agent == "" || !strings.HasPrefix(key, "daily_budget")) {
				warnings = append(warnings, fmt.Sprintf("no rule in force reads %s, so it changes nothing yet", key))
			}
		}
		before, _ := store.Contexts.Get(t.Tx, checked.Agent)
		for _, key := range change.Unset {
			if key = clean.Lower(key); before[key] == "" && t.policy.Defaults()[key] == "" {
				return fmt.Errorf("%q is not set: `console context show` lists what is", key)
			}
			checked.Unset = append(checked.Unset, key)
		}
		t.record(store.Record{Type: store.EventContextChanged, Context: &checked})
		return nil
	})
	return warnings, err
}

func (t *txn) setting(key, value string) (string, string, error) {
	_, keyErr := checkName("context key", store.Name(key))
	_, valueErr := checkName("context value", store.Name(value))
	if err := cmp.Or(keyErr, valueErr); err != nil {
		return "", "", err
	}
	return t.policy.Setting(key, value)
}

// Trial is one past proposal under a draft policy.
type Trial struct {
	// Action is where it stands today, which shows what reviewers made of it.
	Action     store.Action
	Was, Would store.Status
	Findings   []store.Finding
	// Unasked says that the draft has a question that no model was asked at the time, so it counts as unanswered.
	Unasked bool
	// Newly are the rules that would fire and didn't. Ceased are those that did, would today, and wouldn't under the draft.
	Newly, Ceased []store.RuleID
}

// TryPolicy replays every recorded proposal under a draft, and writes nothing. Each is judged alone, on the facts
// recorded at the time: a payment that the draft would have made doesn't count against the next one's budget.
func (g *Gate) TryPolicy(text string) (iter.Seq2[Trial, error], error) {
	draft, err := parsePolicy(text)
	if err != nil {
		return nil, err
	}
	var inForce *policy.Policy
	if err := g.read(func(t *txn) error { inForce = t.policy; return nil }); err != nil {
		return nil, err
	}
	now := g.Now()
	return paged(g, store.Actions, func(tx *store.Tx, _ store.ActionID, a store.Action) (Trial, bool) {
		record, _ := trail.Read(tx, a.ProposedIn)
		if record.Ruling == nil || a.Reopens != "" { // a person, not the policy, put a reopened one in the queue
			return Trial{}, false
		}
		evidence, _ := trail.Unseal[store.Evidence](tx, a.Customer, a.Evidence)
		input := policy.Input{Customer: a.Customer, Action: a.ID, Terms: a.Asked, Facts: record.Ruling.Facts, Evidence: evidence}
		outcome, fired := draft.Evaluate(input), record.Ruling.Findings
		trial := Trial{
			Action: books.Current(a, now), Was: record.Ruling.Verdict, Would: outcome.Verdict, Findings: outcome.Findings,
			Unasked: len(outcome.Questions) > 0, Newly: rulesOnlyIn(outcome.Findings, fired),
		}
		if gone := rulesOnlyIn(fired, outcome.Findings); gone != nil {
			trial.Ceased = slices.DeleteFunc(rulesOnlyIn(inForce.Evaluate(input).Findings, outcome.Findings),
				func(rule store.RuleID) bool { return !slices.Contains(gone, rule) })
		}
		return trial, true
	}), nil
}

func rulesOnlyIn(these, notThese []store.Finding) (rules []store.RuleID) {
	for _, f := range these {
		if !slices.ContainsFunc(notThese, func(other store.Finding) bool { return other.Rule == f.Rule }) {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}
