package understand

import (
	"slices"

	"countersign/agent/internal/classify"
)

// What the classifier's probabilities mean.
const (
	plausible = 0.03 // the label is possible
	certain   = 0.8  // the classifier is right more often than a small model that differs
)

// What the model's belief in its choice means. A weak model seldom believes much, and so seldom overrules.
const (
	leaning   = 0.3  // enough to confirm the classifier, or to suggest something where it has no idea
	convinced = 0.6  // enough to break a tie, or to be believed about another language
	adamant   = 0.85 // enough to raise a request on the model's word alone, or to contradict a classifier that is unsure
)

// shortlist is what the model may choose from, likeliest first: the plausible labels where the classifier is certain, and
// all of them where it is lost. What the customer declined is offered only if another clause asks for it.
func shortlist(reading classify.Reading) []classify.Label {
	const fewest = 2
	var labels []classify.Label
	for _, clause := range reading.Clauses {
		for rank, guess := range clause.Guesses {
			open := rank < fewest || guess.Probability >= plausible || lost(clause)
			declined := rank > 0 && slices.Contains(reading.Declined, guess.Label)
			if open && !declined && !slices.Contains(labels, guess.Label) {
				labels = append(labels, guess.Label)
			}
		}
	}
	if len(labels) == 0 {
		return []classify.Label{classify.Fragment}
	}
	return labels
}

// lost reports whether the classifier may simply not know the words. That includes finding them off the subject.
func lost(clause classify.Clause) bool {
	return clause.Foreign || clause.Best().Probability < certain || clause.Best().Label == classify.OutOfScope
}

// weigh settles each clause with the model's vote on it.
func (p *Plan) weigh(clauses []classify.Clause, votes []vote) {
	for i, clause := range clauses {
		agreed := slices.IndexFunc(votes, func(v vote) bool { return v.label == clause.Best().Label })
		switch {
		case agreed >= 0:
			p.settle(clause, votes[agreed])
		case len(clauses) == 1 || len(votes) == len(clauses) && !claimed(clauses, votes[i]):
			p.settle(clause, votes[i])
		default: // the model passed over this clause
			p.follow(clause)
		}
	}
}

func claimed(clauses []classify.Clause, v vote) bool {
	return slices.ContainsFunc(clauses, func(c classify.Clause) bool { return c.Best().Label == v.label })
}

// settle decides one clause.
func (p *Plan) settle(clause classify.Clause, v vote) {
	best := clause.Best()
	agreed := v.label == best.Label
	switch {
	case agreed && (clause.Sure() || v.belief >= leaning):
		p.intend(clause, v.label, max(classify.Sure, 1-(1-best.Probability)*(1-v.belief/2)))
	case clause.Foreign:
		p.trust(clause, v)
	case agreed, !heard(clause, v):
		p.follow(clause)
	case best.Label == classify.OutOfScope && clause.Sure() && v.label.Business():
		// Unusual wording and another subject look alike to both: a model finds a recommendation in any request for tips.
		p.doubt(v.label, best.Label)
	case v.label.Money() || best.Label.Money():
		p.disagree(best.Label, v.label)
	case v.label.Business() && lost(clause):
		p.trust(clause, v)
	default:
		p.follow(clause)
	}
}

// heard reports whether the model believes enough in a label that the classifier did not choose for it to count. It
// takes less when the classifier is in two minds and the label is one of them.
func heard(clause classify.Clause, v vote) bool {
	best := clause.Best()
	if best.Label == classify.Fragment && clause.Sure() || !lost(clause) {
		return false
	}
	torn := best.Probability < certain && slices.Contains(candidates(clause), v.label)
	return v.belief >= adamant || torn && v.belief >= convinced
}

// disagree leaves a question of money to the customer. Only labels that they could mean are put to them.
func (p *Plan) disagree(labels ...classify.Label) {
	p.doubt(slices.DeleteFunc(labels, func(l classify.Label) bool { return !l.Business() })...)
}

// trust goes by the model alone, as far as its belief allows.
func (p *Plan) trust(clause classify.Clause, v vote) {
	needed := convinced
	if v.label.Raises() {
		needed = adamant
	}
	switch {
	case v.belief >= needed && v.label != classify.Fragment:
		p.intend(clause, v.label, classify.Sure+v.belief/4)
	case v.belief >= leaning && v.label.Business():
		p.doubt(v.label)
	default:
		p.follow(clause)
	}
}
