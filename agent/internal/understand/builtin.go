package understand

import (
	"context"
	"slices"

	"countersign/agent/internal/classify"
)

// Builtin returns a reader that needs no language model. It reads each message by itself, in English.
func Builtin() Reader { return builtin{classify.Builtin()} }

type builtin struct{ classifier *classify.Classifier }

func (b builtin) Read(ctx context.Context, _ []Exchange, message string) (Plan, error) {
	if err := ctx.Err(); err != nil {
		return Plan{}, err
	}
	reading := b.classifier.Read(message)
	plan := Plan{Declined: reading.Declined}
	for _, clause := range reading.Clauses {
		plan.follow(clause)
	}
	return plan, nil
}

// follow adds what the classifier makes of a clause.
func (p *Plan) follow(clause classify.Clause) {
	switch chat := chatShare(clause); {
	case clause.Foreign:
		p.doubt(classify.OutOfScope)
	case clause.Sure():
		p.intend(clause, clause.Best().Label, clause.Best().Probability)
	case !clause.Best().Label.Business() && chat >= classify.Sure:
		// Which kind of chat it is hardly matters, and is not worth a question.
		p.intend(clause, clause.Best().Label, chat)
	default:
		p.doubt(candidates(clause)...)
	}
}

func (p *Plan) intend(clause classify.Clause, label classify.Label, confidence float64) {
	if label != classify.Fragment {
		p.Intents = append(p.Intents, Intent{Label: label, Text: clause.Text, Confidence: min(confidence, 1), Because: clause.Because})
	}
}

func (p *Plan) doubt(labels ...classify.Label) {
	for _, label := range labels {
		if label != classify.Fragment && !slices.Contains(p.Doubt, label) {
			p.Doubt = append(p.Doubt, label)
		}
	}
}

// chatShare is the probability that a clause asks nothing of the shop.
func chatShare(clause classify.Clause) float64 {
	var share float64
	for _, guess := range clause.Guesses {
		if !guess.Label.Business() {
			share += guess.Probability
		}
	}
	return share
}

// candidates are the few labels worth putting to the customer.
func candidates(clause classify.Clause) []classify.Label {
	const most = 3
	var labels []classify.Label
	for _, guess := range clause.Guesses[:most] {
		if guess.Probability >= clause.Best().Probability/3 {
			labels = append(labels, guess.Label)
		}
	}
	return labels
}
