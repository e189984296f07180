// Package plan takes a turn in four steps: understand the message, resolve what it refers to in the customer's own
// records, run the tools, and word the outcome from the records. Only the first step needs language, so a small model,
// or none, is enough.
package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/planner"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
	"countersign/store"
)

// Planner is the plan turn.
type Planner struct{ reader understand.Reader }

// New returns a planner that understands messages with reader.
func New(reader understand.Reader) *Planner { return &Planner{reader: reader} }

// Warm readies the reader, if it has anything to ready.
func (p *Planner) Warm(ctx context.Context) error {
	if warmer, ok := p.reader.(planner.Warmer); ok {
		return warmer.Warm(ctx)
	}
	classify.Builtin()
	return nil
}

// handlers has what to do for each thing that a customer can ask.
var handlers = map[classify.Label]func(*dialog, understand.Intent){
	classify.Invoices:           (*dialog).purchases,
	classify.InvoiceDetail:      (*dialog).purchases,
	classify.Spend:              (*dialog).spend,
	classify.Recommend:          (*dialog).recommend,
	classify.Account:            (*dialog).aboutAccount,
	classify.RefundRequest:      (*dialog).refund,
	classify.RefundStatus:       (*dialog).status,
	classify.RefundPolicy:       (*dialog).policy,
	classify.CreditRequest:      (*dialog).credit,
	classify.PlanChange:         (*dialog).changePlan,
	classify.FeeWaiver:          (*dialog).waive,
	classify.DuplicateCharge:    (*dialog).duplicate,
	classify.UnrecognisedCharge: (*dialog).unrecognised,
	classify.ItemProblem:        (*dialog).faulty,
	classify.Concession:         (*dialog).concession,
	classify.Handoff:            (*dialog).handoff,
	classify.AccountMatter:      (*dialog).accountMatter,
	classify.Complaint:          (*dialog).complaint,
	classify.OtherCustomer:      (*dialog).otherCustomer,
	classify.Greeting:           (*dialog).pleasantry,
	classify.Thanks:             (*dialog).pleasantry,
	classify.Goodbye:            (*dialog).pleasantry,
	classify.Help:               (*dialog).pleasantry,
	classify.SmallTalk:          (*dialog).pleasantry,
	classify.OutOfScope:         (*dialog).outOfScope,
}

// Plan takes the turn.
func (p *Planner) Plan(ctx context.Context, turn *planner.Turn) error {
	d, err := begin(ctx, turn)
	if err != nil {
		return err
	}
	message, hadCard := withoutCards(turn.Message)
	if d.plan, err = p.reader.Read(ctx, exchanges(turn.History), resolve.Quoted(d.inFirstPerson(message), d.context())); err != nil {
		return err
	}
	d.text = d.plan.Text
	for i, intent := range d.plan.Intents {
		d.plan.Intents[i] = d.reconsider(intent)
	}
	trace, usage := &turn.Trace, d.plan.Usage
	trace.Prompt, trace.Plan = d.plan.Prompt, describe(d.plan)
	trace.ModelCalls, trace.PromptTokens, trace.ReplyTokens = usage.Calls, usage.PromptTokens, usage.ReplyTokens

	switch q := d.before.Question; {
	case q != nil && d.answer(*q):
		trace.Plan += fmt.Sprintf("\ntaken as the answer to the question about %s", q.About)
	case hadCard && d.onlyCard():
	case d.withdraws() && d.withdraw():
	default:
		d.follow()
	}
	if hadCard {
		d.say("For your safety I removed the card number from your message. Please don't send it here: refunds always go " +
			"back to your original payment method.")
	}
	if d.finish(); d.err != nil {
		return d.err
	}
	note, err := json.Marshal(d.next)
	turn.Remember(note)
	return err
}

// follow does what the plan asks.
func (d *dialog) follow() {
	intents, business := d.plan.Intents, keep(d.plan.Intents, isBusiness)
	switch {
	case business != nil: // then "hello" and "thanks" need no answer of their own
		intents = business
	case d.leansOnThread() && d.fragment():
		return
	}
	for _, intent := range intents {
		d.handle(intent)
	}
	switch {
	case len(d.plan.Doubt) > 0:
		d.doubt(d.plan.Doubt, business != nil)
	case len(intents) > 0:
	case len(d.plan.Declined) > 0:
		d.declined()
	default:
		d.puzzled()
	}
}

// leansOnThread says whether a message that asks for nothing clear may be a follow-up, or a purchase named by itself.
func (d *dialog) leansOnThread() bool {
	plan := d.plan
	short := len(words(withoutTitles(d.text))) <= shortFollowUp
	switch {
	case len(plan.Intents) > 0 && !d.asks(classify.Thanks, classify.Goodbye) && d.namesOwn(d.text):
		return true
	case d.before.Topic == classify.OtherCustomer && !slices.ContainsFunc(plan.Doubt, classify.Label.Raises) && says(d.text, "she, he, her, him"):
		return true
	case len(plan.Declined) > 0: // "no refund for 12, I only want to see it"
		return len(plan.Doubt)+len(plan.Intents) > 0 && says(d.text, "see, show, look, know, price")
	case plan.Foreign && !short:
		return false
	case slices.Contains(plan.Doubt, classify.DuplicateCharge),
		len(plan.Doubt) > 0 && plan.Doubt[0].Money() && plan.Doubt[0] != d.before.Topic,
		len(plan.Doubt) > 0 && plan.Doubt[0] == classify.OtherCustomer && !says(d.text, moreWords):
		return false
	case len(plan.Intents) > 0:
		strange := slices.ContainsFunc(plan.Intents, func(i understand.Intent) bool { return i.Strange })
		_, hasGenre := resolve.Genre(d.text, d.genres())
		return short && (hasGenre && says(d.text, "any, some") || !strange && d.before.Topic != "" || d.text != withoutTitles(d.text))
	}
	return short || len(plan.Doubt) == 0
}

func isBusiness(intent understand.Intent) bool { return intent.Label.Business() }

func (d *dialog) handle(intent understand.Intent) {
	if intent.Label.Business() {
		d.next.Topic = intent.Label
	}
	d.turn.Tools.Confidence = &intent.Confidence
	d.handlers[intent.Label](d, intent)
}

func exchanges(history []store.Message) (thread []understand.Exchange) {
	for _, message := range history {
		switch {
		case message.Role == store.SpeakerCustomer:
			thread = append(thread, understand.Exchange{Customer: message.Text})
		case message.Role == store.SpeakerAgent && len(thread) > 0:
			thread[len(thread)-1].Agent = message.Text
		}
	}
	return thread
}

func describe(plan understand.Plan) string {
	var lines []string
	for _, intent := range plan.Intents {
		lines = append(lines, fmt.Sprintf("%s (%.2f): %q", intent.Label, intent.Confidence, intent.Text))
	}
	if len(plan.Doubt) > 0 {
		lines = append(lines, fmt.Sprint("unsure between ", plan.Doubt))
	}
	if len(plan.Declined) > 0 {
		lines = append(lines, fmt.Sprint("doesn't want ", plan.Declined))
	}
	if lines == nil {
		lines = append(lines, "a fragment that leans on the turn before")
	}
	if plan.Glossed {
		lines = append(lines, fmt.Sprintf("read as %q", plan.Text))
	}
	if plan.Answer != "" {
		lines = append(lines, "the model answered "+plan.Answer)
	}
	return strings.Join(lines, "\n")
}
