package guard

import (
	"context"

	"countersign/store"
)

// Judge answers a rule's plain-English question about a session.
type Judge interface {
	// Judge is called outside any transaction, and may be slow. It returns the answer and the name of the model that
	// gave it, or an error if it has none. The question's text has no card numbers.
	Judge(ctx context.Context, question Question) (yes bool, model string, err error)
}

// Question is a rule's yes-or-no question, with the session that it is about.
type Question struct {
	Text     string
	Terms    store.Terms
	Evidence store.Evidence
}

// askJudge gets the answers that the requests will need, before the transaction so that no writer waits on a model.
func (g *Gate) askJudge(ctx context.Context, requests []*request) error {
	if g.config.Judge == nil {
		return nil
	}
	// A hold that is past its time would pass for the answer to a repeat, and its question would go unasked.
	if err := g.Sweep(); err != nil {
		return err
	}
	subjects := make([]prepared, len(requests))
	err := g.read(func(t *txn) error {
		for i, r := range requests {
			if w, err := t.prepare(r); err == nil && w.earlier.ID == "" && t.policy.Asks() {
				subjects[i], r.answers = w, t.policy.Evaluate(w.Input).Questions
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, r := range requests {
		for j := range r.answers {
			answer := &r.answers[j]
			question := Question{Text: answer.Question, Terms: subjects[i].Terms, Evidence: subjects[i].Evidence}
			if yes, model, err := g.config.Judge.Judge(ctx, question); err != nil {
				answer.Failure = Redact(err.Error())
			} else {
				answer.Yes, answer.Model = &yes, Redact(model)
			}
		}
	}
	return nil
}
