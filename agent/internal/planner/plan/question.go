package plan

import (
	"slices"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
	"countersign/store"
)

// need is what a question is waiting for.
type need string

const (
	needConsent  need = "consent"  // yes or no, to exactly what the question holds
	needPurchase need = "purchase" // which invoice or lines
	needAmount   need = "amount"
	needPlan     need = "plan"
	needSubject  need = "subject" // what a person is wanted for
	needChoice   need = "choice"  // which of Options was meant
)

// question is what the last reply asked.
type question struct {
	About   classify.Label   `json:"about"`
	Need    need             `json:"need"`
	Because classify.Label   `json:"because,omitempty"`
	Picks   []resolve.Pick   `json:"picks,omitempty"`
	Offered []resolve.Pick   `json:"offered,omitempty"`
	Plan    store.PlanID     `json:"plan,omitempty"`
	Amount  store.Cents      `json:"amount_cents,omitempty"`
	Options []classify.Label `json:"options,omitempty"`
	// Aside says that the customer has looked something up since it was asked.
	Aside bool `json:"aside,omitempty"`
	// Said is the message that led to the question.
	Said string `json:"said,omitempty"`
}

const (
	certain = 1.0 // the confidence of what the customer has confirmed
	faint   = 0.8 // below this, a label needs the words to bear it out
)

func (d *dialog) resume(q question, text string) understand.Intent {
	return understand.Intent{Label: q.About, Text: text, Because: q.Because, Confidence: certain}
}

// answer takes the message as the answer to a question, and reports false if it is about something else.
func (d *dialog) answer(q question) bool {
	reply := resolve.Answer(d.text)
	switch {
	case q.Aside && (reply.Polarity == resolve.No || len(d.plan.Intents) > 0 || isQuestion(d.text)):
		return false
	case reply.Polarity == resolve.No && !reply.More && q.Need != needSubject:
		d.say("All right, I'll leave that. Is there anything else I can do?")
		return true
	case reply.Polarity == resolve.Yes && !reply.More && q.Need == needConsent:
		d.consent(q)
		return true
	case q.Because == classify.ItemProblem && d.refuses(classify.RefundRequest) && keep(d.plan.Intents, isBusiness) == nil:
		d.say("Understood, no refund. I can't repair it myself.")
		d.offerHandoff("Shall I pass it to %s?")
		return true
	case q.Need == needChoice:
		return d.choose(q, reply)
	case q.Need == needSubject:
		return d.subject(q, reply)
	case d.changesSubject(q) || d.refuses(q.About):
		return false
	}
	return d.detail(q, reply)
}

// changesSubject says whether the message clearly asks for something other than what the question is about.
func (d *dialog) changesSubject(q question) bool {
	return slices.ContainsFunc(d.plan.Intents, func(intent understand.Intent) bool {
		switch label := intent.Label; {
		case label == q.About || !label.Business() || label.Problem():
			return false
		case label == classify.InvoiceDetail || label == classify.Invoices || label == classify.Account:
			// "Invoice 404" and "Premium" read as look-ups, but after a question they are its answer.
			return isQuestion(withoutTitles(intent.Text)) || q.Need == needConsent && q.Picks == nil
		}
		return true
	})
}

// detail handles an answer that supplies or corrects a purchase, an amount or a plan.
func (d *dialog) detail(q question, reply resolve.Reply) bool {
	intent := d.resume(q, d.text)
	agrees := reply.Polarity != resolve.No && !isQuestion(d.text) && !d.unsure(intent)
	switch {
	case d.supplies(q, reply):
	case q.Need == needConsent && agrees && d.asks(q.About): // "refund it" is a yes
		d.consent(q)
		return true
	case q.Need == needPurchase && reply.Polarity == resolve.Yes && len(q.Offered) == 1:
		intent.Text = "invoice " + string(q.Offered[0].Invoice)
	case q.Need == needAmount && agrees && !d.asks(classify.Thanks, classify.Goodbye):
	case reply.Polarity == resolve.Yes && q.Need != needConsent, d.asks(q.About):
		// It is still on the subject, without what was asked for, so the handler asks again.
	default:
		return false
	}
	d.answering = &q
	d.handle(intent)
	return true
}

// supplies says whether the message names the sort of thing that the question is about.
func (d *dialog) supplies(q question, reply resolve.Reply) bool {
	switch {
	case q.About == classify.CreditRequest:
		_, ok := d.amount(d.text, q.Need == needAmount)
		return ok
	case q.About == classify.PlanChange:
		return d.namesPlan(d.text)
	case q.Need != needPurchase && q.Picks == nil, q.Need == needConsent && isQuestion(withoutTitles(d.text)) && !d.asks(q.About):
		return false
	}
	match := d.find(d.text)
	if match.Implied { // "all of it" and "that one" answer "which?", and "the whole order" widens an offer
		return reply.Polarity != resolve.No && q.Need == needPurchase || says(d.text, wholeWords)
	}
	return match.Outcome != resolve.Nothing
}

func (d *dialog) consent(q question) {
	d.next.Topic, d.turn.Tools.Confidence = q.About, new(float64(certain))
	switch q.About {
	case classify.RefundRequest:
		d.raiseRefunds(q.Picks, q.Because)
	case classify.FeeWaiver:
		d.raiseWaivers(q.Picks)
	case classify.CreditRequest:
		d.raiseCredit(q.Amount)
	case classify.PlanChange:
		d.raisePlanChange(q.Plan, q.Amount)
	case classify.Handoff:
		d.handOver(q.Said)
	default:
		d.handle(d.resume(q, q.Said))
	}
}
