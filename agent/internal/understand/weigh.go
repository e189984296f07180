package understand

import (
	"slices"

	"countersign/agent/internal/classify"
)

const (
	// plausible is the probability from which the classifier thinks a label possible.
	plausible = 0.03
	// certain is the probability from which the classifier is right more often than any small model that differs.
	certain = 0.8
	// convinced is the belief from which a model's choice counts for more than a guess.
	convinced = 0.6
)

// shortlist is what the model may choose from, likeliest first: the plausible labels where the classifier is sure, and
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
	return !clause.Sure() || clause.Best().Label == classify.OutOfScope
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

// settle decides one clause. Money is asked for only when both agree; when they disagree about it, the customer is
// asked.
func (p *Plan) settle(clause classify.Clause, v vote) {
	best := clause.Best()
	switch {
	case clause.Foreign && v.belief >= convinced/2:
		p.intend(clause, v.label, classify.Sure+v.belief/4)
	case clause.Foreign:
		p.doubt(v.label)
	case v.label == best.Label && (clause.Sure() || v.belief >= convinced/2):
		p.intend(clause, v.label, max(classify.Sure, 1-(1-best.Probability)*(1-v.belief/2)))
	case v.belief < convinced, clause.Sure() && best.Label == classify.Fragment:
		p.follow(clause)
	case v.label.Money() || best.Label.Money():
		p.doubt(best.Label, v.label)
	case lost(clause):
		p.intend(clause, v.label, classify.Sure+v.belief/4)
	default:
		p.follow(clause)
	}
}
