package guard

import (
	"iter"
	"slices"

	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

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
			Action: current(a, now), Was: record.Ruling.Verdict, Would: outcome.Verdict, Findings: outcome.Findings,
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
