package understand

import (
	"context"
	"slices"

	"countersign/agent/internal/classify"
)

// Builtin returns a reader that needs no language model. It reads each message by itself.
func Builtin() Reader { return builtin{classify.Builtin()} }

type builtin struct{ classifier *classify.Classifier }

func (b builtin) Read(ctx context.Context, _ []Exchange, message string) (Plan, error) {
	if err := ctx.Err(); err != nil {
		return Plan{}, err
	}
	plan, reading := begin(b.classifier, message)
	for _, clause := range reading.Clauses {
		plan.follow(clause)
	}
	return plan, nil
}

// begin has the classifier read a message, and starts a plan for it.
func begin(classifier *classify.Classifier, message string) (Plan, classify.Reading) {
	text, glossed := classifier.Gloss(message)
	text = classifier.Respell(text)
	reading := classifier.Read(text)
	plan := Plan{Text: text, Glossed: glossed, Declined: reading.Declined}
	for _, clause := range reading.Clauses {
		plan.Foreign, plan.Unfamiliar = plan.Foreign || clause.Foreign, plan.Unfamiliar || clause.Unfamiliar
	}
	return plan, reading
}

// follow adds what the classifier makes of a clause.
func (p *Plan) follow(clause classify.Clause) {
	switch family := familyShare(clause); {
	case clause.Foreign:
		p.doubt(classify.OutOfScope)
	case clause.Sure():
		p.intend(clause, clause.Best().Label, clause.Best().Probability)
	case family >= familySure:
		p.intend(clause, clause.Best().Label, family)
	case clause.Strange && slices.Contains(candidates(clause), classify.OutOfScope):
		p.intend(clause, classify.OutOfScope, classify.Sure)
	default:
		p.doubt(candidates(clause)...)
	}
}

func (p *Plan) intend(clause classify.Clause, label classify.Label, confidence float64) {
	if label != classify.Fragment {
		p.Intents = append(p.Intents, Intent{
			Label: label, Text: clause.Text, Confidence: min(confidence, 1), Because: clause.Because,
			Unfamiliar: clause.Unfamiliar, Strange: clause.Strange,
		})
	}
}

func (p *Plan) doubt(labels ...classify.Label) {
	for _, label := range labels {
		if label != classify.Fragment && !slices.Contains(p.Doubt, label) {
			p.Doubt = append(p.Doubt, label)
		}
	}
}

// familySure is the probability from which a family of labels is fit to act on.
const familySure = 0.55

// familyShare is the probability of the best guess together with the labels whose answer is so alike that choosing
// between them is not worth a question: the kinds of chat, and the ways to look at orders.
func familyShare(clause classify.Clause) float64 {
	best := clause.Best().Label
	var share float64
	for _, guess := range clause.Guesses {
		if !best.Business() && !guess.Label.Business() || best.Lookup() && guess.Label.Lookup() {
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
