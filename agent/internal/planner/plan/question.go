package plan

import (
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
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
	// Said is the message that led to the question.
	Said string `json:"said,omitempty"`
}

// certain is the confidence of what the customer has confirmed.
const certain = 1.0

func (d *dialog) resume(q question, text string) understand.Intent {
	return understand.Intent{Label: q.About, Text: text, Because: q.Because, Confidence: certain}
}

// answer takes the message as the answer to a question, and reports false if it is about something else.
func (d *dialog) answer(q question) bool {
	reply := resolve.Answer(d.turn.Message)
	switch {
	case reply.Polarity == resolve.No && !reply.More && q.Need != needSubject:
		d.say("All right, I'll leave that. Is there anything else I can do?")
		return true
	case reply.Polarity == resolve.Yes && !reply.More && q.Need == needConsent:
		d.consent(q)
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
			return isQuestion(intent.Text) || q.Need == needConsent && q.Picks == nil
		}
		return true
	})
}

// detail handles an answer that supplies or corrects a purchase, an amount or a plan.
func (d *dialog) detail(q question, reply resolve.Reply) bool {
	intent := d.resume(q, d.turn.Message)
	_, hasAmount := d.amount(d.turn.Message, q.Need == needAmount)
	_, hasPlan := resolve.Plan(d.turn.Message, d.offer.Plans, d.account.CurrentPlan.ID)
	aboutPurchase := q.Need == needPurchase || q.Picks != nil
	switch match := d.find(d.turn.Message); {
	case q.About == classify.CreditRequest && hasAmount, q.About == classify.PlanChange && hasPlan:
	case aboutPurchase && match.Outcome != resolve.Nothing && !match.Implied:
	case q.Need == needConsent && reply.Polarity != resolve.No && d.asks(q.About) && !isQuestion(d.turn.Message):
		d.consent(q) // "refund it" is a yes
		return true
	case q.Need == needPurchase && reply.Polarity == resolve.Yes && len(q.Offered) == 1:
		intent.Text = "invoice " + string(q.Offered[0].Invoice)
	case aboutPurchase && match.Implied && reply.Polarity != resolve.No && q.Need == needPurchase:
	case reply.Polarity == resolve.Yes && q.Need != needConsent, d.asks(q.About):
		// It is still on the subject, without what was asked for, so the handler asks again.
	default:
		return false
	}
	d.answering = &q
	d.handle(intent)
	return true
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

// wishes words each label as something that a customer might want.
var wishes = map[classify.Label]string{
	classify.Invoices: "see your invoices", classify.InvoiceDetail: "look up a purchase",
	classify.Spend: "know how much you've spent", classify.Recommend: "get a recommendation",
	classify.Account: "check your account", classify.RefundRequest: "ask for a refund",
	classify.RefundStatus: "check on a request you've made", classify.RefundPolicy: "know how refunds work",
	classify.CreditRequest: "ask for store credit", classify.PlanChange: "change your plan",
	classify.FeeWaiver: "have a fee waived", classify.DuplicateCharge: "report a double charge",
	classify.UnrecognisedCharge: "query a charge", classify.ItemProblem: "report something that won't play",
	classify.Handoff: "talk to a person", classify.AccountMatter: "have a person help with your account",
	classify.Complaint: "make a complaint",
}

// doubt asks which of the likeliest readings was meant, unless the thread settles it.
func (d *dialog) doubt(guesses []classify.Label, partly bool) {
	if !partly && d.leansOnThread(guesses) && d.fragment() {
		return
	}
	var options []classify.Label
	var words []string
	for _, label := range guesses {
		if wish := wishes[label]; wish != "" && len(options) < 2 && !d.asks(label) {
			options, words = append(options, label), append(words, wish)
		}
	}
	q := question{Need: needChoice, Options: options, Said: d.turn.Message}
	switch {
	case options != nil && partly:
		d.ask(q, "Did you also want to %s?", word.Join(words, "or"))
	case options != nil:
		d.ask(q, "I want to get this right. Would you like to %s?", word.Join(words, "or"))
	case !partly:
		d.puzzled()
	}
}

// leansOnThread says whether an unclear message is short enough to be a follow-up, or a purchase named by itself.
func (d *dialog) leansOnThread(guesses []classify.Label) bool {
	const short = 7
	return len(strings.Fields(d.turn.Message)) <= short && (!guesses[0].Money() || guesses[0] == d.before.Topic)
}

// choose takes the answer to "this or that?", and goes on with the message that was in doubt.
func (d *dialog) choose(q question, reply resolve.Reply) bool {
	chosen := classify.Label("")
	switch {
	case len(q.Options) == 1 && reply.Polarity == resolve.Yes, says(d.turn.Message, firstWords):
		chosen = q.Options[0]
	case says(d.turn.Message, lastWords):
		chosen = q.Options[len(q.Options)-1]
	case reply.Polarity == resolve.Yes && !reply.More:
		d.ask(q, "Which one: to %s, or to %s?", wishes[q.Options[0]], wishes[q.Options[1]])
		return true
	}
	for _, option := range q.Options {
		if len(d.plan.Intents) == 1 && d.asks(option) || chosen == "" && len(d.plan.Doubt) > 0 && d.plan.Doubt[0] == option && !option.Money() {
			chosen = option
		}
	}
	if chosen == "" {
		return false
	}
	q.About = chosen
	text := q.Said
	if d.asks(chosen) {
		text += ". " + d.turn.Message
	}
	d.handle(d.resume(q, text))
	return true
}
