package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

type trialJSON struct {
	ID       store.ActionID   `json:"id"`
	Kind     store.Kind       `json:"kind"`
	Customer store.CustomerID `json:"customer"`
	store.Money
	Was      store.Status   `json:"was"`
	Would    store.Status   `json:"would"`
	Rules    []store.RuleID `json:"rules"`
	Decision string         `json:"decision"`
}

// change sums the proposals whose verdict would go from one status to another.
type change struct {
	Was       store.Status   `json:"was"`
	Would     store.Status   `json:"would"`
	Count     int            `json:"count"`
	Money     store.Sums     `json:"money"`
	Decisions map[string]int `json:"decisions"`
	// Refused is the part of Money that reviewers rejected or took off.
	Refused store.Sums `json:"refused,omitempty"`
}

type trialSummary struct {
	Replayed int       `json:"replayed"`
	Changed  int       `json:"changed"`
	Unasked  int       `json:"unasked"`
	Changes  []*change `json:"changes"`
	// Newly has the rules that would fire where they didn't, and Ceased those that wouldn't where they did.
	Newly  ruleChanges `json:"newly_firing"`
	Ceased ruleChanges `json:"no_longer_firing"`
}

// ruleChange sums the proposals on which one rule would start or stop firing, whether or not their verdicts would change.
type ruleChange struct {
	Rule  store.RuleID `json:"rule"`
	Count int          `json:"count"`
	Money store.Sums   `json:"money"`
	// Examples are the first few.
	Examples []store.ActionID `json:"examples"`
}

type ruleChanges []ruleChange

func (r *ruleChanges) add(rules []store.RuleID, a store.Action) {
	const examples = 3
	for _, rule := range rules {
		i := slices.IndexFunc(*r, func(c ruleChange) bool { return c.Rule == rule })
		if i < 0 {
			i, *r = len(*r), append(*r, ruleChange{Rule: rule})
		}
		c := &(*r)[i]
		c.Money.Add(a.Asked.Amount, a.Currency)
		if c.Count++; c.Count <= examples {
			c.Examples = append(c.Examples, a.ID)
		}
	}
}

func (r ruleChanges) sentences(would string) (lines []string) {
	for _, c := range r {
		examples := fmt.Sprint(c.Examples)
		examples = strings.ReplaceAll(examples[1:len(examples)-1], " ", ", ")
		if c.Count > len(c.Examples) {
			examples += ", …"
		}
		lines = append(lines, fmt.Sprintf("The rule %s would %s on %s, for %s (%s).", c.Rule, would, view.Count(c.Count, "proposal"), c.Money, examples))
	}
	return lines
}

func (s *trialSummary) note(trial guard.Trial) {
	s.Replayed++
	s.Newly.add(trial.Newly, trial.Action)
	s.Ceased.add(trial.Ceased, trial.Action)
	if trial.Was != trial.Would {
		s.add(trial)
	}
}

func (s *trialSummary) String() string {
	lines := []string{fmt.Sprintf("Replayed %s: %d would change. Nothing was written.", view.Count(s.Replayed, "proposal"), s.Changed)}
	for _, group := range s.Changes {
		lines = append(lines, group.String())
	}
	if s.Unasked > 0 {
		lines = append(lines, fmt.Sprintf("%d of them met a question that no model was asked at the time, which counts as unanswered.", s.Unasked))
	}
	return strings.Join(slices.Concat(lines, s.Newly.sentences("newly fire"), s.Ceased.sentences("no longer fire")), "\n")
}

// useCodes readies its sums for JSON.
func (s *trialSummary) useCodes() {
	for _, c := range s.Changes {
		c.Money, c.Refused = byCode(c.Money), byCode(c.Refused)
	}
	for _, rules := range []ruleChanges{s.Newly, s.Ceased} {
		for i := range rules {
			rules[i].Money = byCode(rules[i].Money)
		}
	}
}

// decisionOn is what people really did with an action.
func decisionOn(a store.Action) string {
	switch {
	case a.Status == store.Rejected:
		return "rejected"
	case a.Status == store.Applied && a.Edited():
		return "lowered"
	case a.DecidedBy != "":
		return "approved"
	case a.Status == store.Held:
		return "waiting"
	case a.Status == store.Expired:
		return "expired"
	}
	return "none"
}

func (s *trialSummary) add(trial guard.Trial) {
	i := slices.IndexFunc(s.Changes, func(c *change) bool { return c.Was == trial.Was && c.Would == trial.Would })
	if i < 0 {
		i, s.Changes = len(s.Changes), append(s.Changes, &change{Was: trial.Was, Would: trial.Would, Decisions: map[string]int{}})
	}
	a, group := trial.Action, s.Changes[i]
	if s.Changed++; trial.Unasked {
		s.Unasked++
	}
	group.Count++
	group.Money.Add(a.Asked.Amount, a.Currency)
	group.Decisions[decisionOn(a)]++
	switch decisionOn(a) {
	case "rejected":
		group.Refused.Add(a.Asked.Amount, a.Currency)
	case "lowered":
		group.Refused.Add(a.Asked.Amount-a.Amount, a.Currency)
	}
}

func (c *change) String() string {
	nouns := map[store.Status]string{store.Held: "hold", store.Applied: "applied action", store.Blocked: "blocked action"}
	text := fmt.Sprintf("Would have %s %s, for %s", c.Would, view.Count(c.Count, nouns[c.Was]), c.Money)
	if c.Decisions["none"] == c.Count {
		return text + "."
	}
	parts := []string{fmt.Sprintf("reviewers rejected %d of them", c.Decisions["rejected"])}
	for _, decision := range [][2]string{
		{"lowered", "lowered %d"}, {"approved", "approved %d"}, {"expired", "let %d expire"}, {"waiting", "have yet to decide %d"},
	} {
		if n := c.Decisions[decision[0]]; n > 0 {
			parts = append(parts, fmt.Sprintf(decision[1], n))
		}
	}
	if text += "; " + strings.Join(parts, ", "); c.Refused != nil {
		text += fmt.Sprintf(" (%s refused in all)", c.Refused)
	}
	return text + "."
}

func trialOf(t guard.Trial) trialJSON {
	a := t.Action
	out := trialJSON{a.ID, a.Kind, a.Customer, byCode(store.Sums{a.Asked.Money()})[0], t.Was, t.Would, []store.RuleID{}, decisionOn(a)}
	for _, f := range t.Findings {
		out.Rules = append(out.Rules, f.Rule)
	}
	return out
}

// tryPolicy opens the store by itself, because even recording an expiry would be a write.
func (c *console) tryPolicy(_ *cobra.Command, args []string) error {
	text, _, err := c.readPolicy(args[0], "")
	if err != nil {
		return err
	}
	a, err := app.Open(c.options)
	if err != nil {
		return err
	}
	trials, err := a.Gate.TryPolicy(text)
	if err != nil {
		return err
	}
	summary := trialSummary{Changes: []*change{}, Newly: ruleChanges{}, Ceased: ruleChanges{}}
	changed := func(yield func(guard.Trial, error) bool) {
		for trial, err := range trials {
			summary.note(trial)
			if (err != nil || trial.Was != trial.Would) && !yield(trial, err) {
				return
			}
		}
	}
	list := listing[guard.Trial, trialJSON]{
		header: "ID,WHAT,WAS,WOULD BE,REVIEWERS,RULES", json: trialOf, empty: "No verdict would change.",
		cells: func(t guard.Trial) []string {
			return []string{
				string(t.Action.ID), view.Terms(t.Action.Asked), string(t.Was), string(t.Would), decisionOn(t.Action),
				view.Flags(store.Action{Findings: t.Findings}),
			}
		},
	}
	if err := list.print(&c.printer, changed); err != nil {
		return err
	}
	text = summary.String()
	summary.useCodes()
	c.result(map[string]trialSummary{"summary": summary}, "%s", text)
	return nil
}
