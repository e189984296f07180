package policy

import (
	"slices"
	"strings"

	"countersign/store"
)

// Overridden is how a finding says that a lead's token softened it.
const Overridden = "overridden by a lead"

// Outcome is what a policy makes of one action.
type Outcome struct {
	Verdict  store.Status
	Findings []store.Finding // blocks first
	// Overridden says that the verdict rests on the override token.
	Overridden bool
	// Questions are those whose conditions hold and that no model has been asked.
	Questions []store.Answer
}

// Evaluate applies every rule, and lets the strictest win.
func (p *Policy) Evaluate(in Input) Outcome {
	var out Outcome
	var blocks, holds []store.Finding
	s := &scope{Input: &in, policy: p}
	for i := range p.Rules {
		rule := &p.Rules[i]
		s.figures, s.unlimited = s.figures[:0], false
		result := rule.condition(s)
		if result.doubt == "" && !result.truth {
			continue
		}
		finding := store.Finding{Rule: rule.ID, Effect: rule.Then}
		if result.doubt != "" {
			finding.Effect, finding.Doubt = store.Held, result.doubt
		} else if rule.Ask != "" && !rule.applyAnswer(in.Evidence.Answers, &finding) {
			out.Questions = append(out.Questions, store.Answer{Rule: rule.ID, Question: rule.Ask})
		}
		if finding.Effect == store.Blocked && rule.override && in.Facts.Override != "" {
			finding.Effect, finding.Softened, out.Overridden = store.Held, Overridden, true
		}
		finding.Text = rule.describe(s, result.doubt != "")
		finding.Figures = append(finding.Figures, s.figures...)
		switch finding.Effect {
		case store.Blocked:
			finding.Temporary = rule.temporary
			blocks = append(blocks, finding)
		case store.Held:
			holds = append(holds, finding)
		}
	}
	out.Findings = slices.Concat(blocks, holds)
	switch {
	case blocks != nil:
		out.Verdict, out.Overridden = store.Blocked, false
	case holds != nil:
		out.Verdict = store.Held
	default:
		out.Verdict = store.Applied
	}
	return out
}

// applyAnswer sets a finding's effect by the answer to the rule's question, and says whether a model was asked. At most, an
// answer takes away this one finding: it never touches what another rule found.
func (r *Rule) applyAnswer(answers []store.Answer, finding *store.Finding) (asked bool) {
	i := slices.IndexFunc(answers, func(a store.Answer) bool { return sameWords(a.Question, r.Ask) })
	switch {
	case i < 0:
		finding.Effect, finding.Doubt = r.ifUnanswered, "no language model was asked this rule's question"
	case answers[i].Yes == nil:
		finding.Effect, finding.Doubt = r.ifUnanswered, "no language model answered this rule's question"
	case !*answers[i].Yes:
		finding.Effect, finding.Softened = r.ifNo, "a model answered no to this rule's question"
	}
	return i >= 0
}

const noLimits = " (the currency has no limits, so each counts as zero)"

func (r *Rule) describe(s *scope, inDoubt bool) string {
	if r.card == "" || inDoubt {
		return strings.TrimSuffix(r.Says, ".")
	} else if s.unlimited {
		return strings.TrimSuffix(r.Says, ".") + noLimits
	}
	return placeholder.ReplaceAllStringFunc(r.card, func(name string) string {
		f, _ := s.policy.lookup(strings.Trim(name, "{}"))
		s.read(f)
		i := slices.IndexFunc(s.figures, func(figure store.Figure) bool { return figure.Name == f.Name })
		return s.figures[i].Value
	})
}

// Asks says whether any rule has a question for a model.
func (p *Policy) Asks() bool {
	return slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.Ask != "" })
}
