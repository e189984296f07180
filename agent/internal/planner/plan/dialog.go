package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/planner"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/guard"
	"countersign/store"
)

// memory is where a conversation stands. It is kept with the thread, so a question survives a restart.
type memory struct {
	Topic classify.Label `json:"topic,omitempty"`
	// Focus is the purchase last spoken of, and Offered what the last reply listed.
	Focus    resolve.Pick   `json:"focus,omitzero"`
	Offered  []resolve.Pick `json:"offered,omitempty"`
	Question *question      `json:"question,omitempty"`
	Year     int            `json:"year,omitempty"`
	// Genre and Shown are those of the last recommendation.
	Genre string `json:"genre,omitempty"`
	Shown int    `json:"shown,omitempty"`
	// HandedOff is the handoff that the last turn made or spoke of.
	HandedOff store.HandoffID `json:"handed_off,omitempty"`
	// Inquiry is the wording of the last figure asked for, and Plan the plan last asked about.
	Inquiry string       `json:"inquiry,omitempty"`
	Plan    store.PlanID `json:"plan,omitempty"`
	// Raised says that the last turn put a request to the gate, or spoke of one that the turn before did.
	Raised bool `json:"raised,omitempty"`
	// Fresh says that the last turn was about the focus, so "it" is safe to act on.
	Fresh bool `json:"fresh,omitempty"`
}

// dialog is one turn in progress. Its first error sticks, and later steps do nothing.
type dialog struct {
	ctx  context.Context //nolint:containedctx // it lives for one call of Plan
	turn *planner.Turn
	plan understand.Plan
	// text is the message as it was read: titles in quotation marks, and in English if it could be glossed.
	text     string
	handlers map[classify.Label]func(*dialog, understand.Intent)
	err      error

	account  guard.Account
	invoices []guard.Invoice
	offer    guard.Offer

	before, next memory
	// answering is the question that this message answers, if it does.
	answering *question
	// continuing says that the message only carries on the last request.
	continuing bool
	// closing is the wording of the one question that ends the reply.
	closing string
}

func begin(ctx context.Context, turn *planner.Turn) (d *dialog, err error) {
	d = &dialog{ctx: ctx, turn: turn, handlers: handlers}
	_ = json.Unmarshal(turn.Recall(), &d.before) // a new thread has no note
	d.next = memory{Topic: d.before.Topic, Focus: d.before.Focus, Year: d.before.Year}
	if d.account, err = turn.Records.Account(); err != nil {
		return nil, err
	}
	if d.invoices, err = turn.Records.Invoices(); err != nil {
		return nil, err
	}
	d.offer, err = turn.Records.Offer()
	return d, err
}

func (d *dialog) say(format string, args ...any) {
	if d.err == nil {
		d.turn.Say(fmt.Sprintf(format, args...))
	}
}

// ask ends the reply with a question. A reply has only one, so that the answer is unambiguous: the first wins.
func (d *dialog) ask(q question, format string, args ...any) {
	if d.next.Question == nil {
		d.next.Question, d.closing = &q, fmt.Sprintf(format, args...)
		if q.Offered != nil {
			d.next.Offered = q.Offered
		}
	}
}

// finish ends the reply, and keeps "which purchase?" open across one look-up, since that is how people find the answer.
func (d *dialog) finish() {
	if q := d.before.Question; q != nil && q.Need == needPurchase && !q.Aside && d.answering == nil && d.next.Question == nil && d.next.Topic.Lookup() {
		d.next.Question = &question{About: q.About, Need: q.Need, Because: q.Because, Aside: true}
	}
	d.say("%s", d.closing)
}

// call runs a tool and leaves the wording to the caller.
func (d *dialog) call(name tools.Name, args tools.Args) (result tools.Result) {
	if d.err == nil {
		result, d.err = d.turn.Tools.Call(d.ctx, name, args.JSON())
	}
	return result
}

// tell runs a tool and says its outcome.
func (d *dialog) tell(name tools.Name, args tools.Args) tools.Result {
	result := d.call(name, args)
	d.say("%s", result.Text)
	if raised := result.Raised; raised != nil {
		d.next.Raised = true
		if raised.Action.Status == store.Blocked && says(result.Text, "a person") { // the gate's wording offers one
			d.offerHandoff("")
		}
	}
	return result
}

// find resolves words against the customer's own invoices.
func (d *dialog) find(text string) resolve.Match {
	match := resolve.Purchase(text, d.context())
	if d.answering == nil || says(text, wholeWords) {
		return match
	}
	// An invoice named in answer to a question stands for the lines that the question showed on it.
	shown := slices.Concat(d.answering.Offered, d.answering.Picks)
	for i, pick := range match.Picks {
		options := keep(shown, func(p resolve.Pick) bool { return p.Invoice == pick.Invoice && p.Lines != nil })
		switch {
		case pick.Lines != nil || options == nil:
		case len(options) > 1:
			return resolve.Match{Outcome: resolve.WhichLines, Picks: options}
		default:
			if match.Picks[i] = options[0]; match.Outcome == resolve.Whole {
				match.Outcome = resolve.Lines
			}
		}
	}
	return match
}

func (d *dialog) context() resolve.Context {
	c := resolve.Context{Now: d.turn.Now(), Focus: d.next.Focus, Offered: d.before.Offered}
	if d.next.Offered != nil { // listed earlier in this turn
		c.Offered = d.next.Offered
	}
	for _, invoice := range d.invoices {
		c.Invoices = append(c.Invoices, invoice.Invoice)
	}
	return c
}

// findFor is find on an intent's own clause, or on the whole message if that clause names nothing.
func (d *dialog) findFor(intent understand.Intent) resolve.Match {
	match := d.find(intent.Text)
	if (match.Outcome == resolve.Nothing || match.Implied && !d.next.Fresh) && intent.Text != d.text {
		if whole := d.find(d.text); whole.Outcome != resolve.Nothing && !whole.Implied {
			whole.Guess = whole.Guess || len(d.plan.Intents) > 1 // it may belong to another request
			return whole
		}
	}
	return match
}

func (d *dialog) focus(pick resolve.Pick) { d.next.Focus, d.next.Fresh = pick, true }

func (d *dialog) invoice(id store.InvoiceID) guard.Invoice {
	for _, invoice := range d.invoices {
		if invoice.ID == id {
			return invoice
		}
	}
	return guard.Invoice{}
}

// lines are the lines that a pick stands for, with their total.
func (d *dialog) lines(pick resolve.Pick) (lines []store.Line, total store.Money) {
	invoice := d.invoice(pick.Invoice)
	total.Currency = invoice.Currency
	for _, line := range invoice.Lines {
		if pick.Lines == nil || slices.Contains(pick.Lines, line.ID) {
			lines, total.Amount = append(lines, line), total.Amount+line.Amount
		}
	}
	return lines, total
}

func wholes(invoices []guard.Invoice) (picks []resolve.Pick) {
	for _, invoice := range invoices {
		picks = append(picks, resolve.Pick{Invoice: invoice.ID})
	}
	return picks
}

// asks says whether the message also has an intent with one of these labels.
func (d *dialog) asks(labels ...classify.Label) bool {
	return slices.ContainsFunc(d.plan.Intents, func(i understand.Intent) bool { return slices.Contains(labels, i.Label) })
}

func (d *dialog) refuses(label classify.Label) bool { return slices.Contains(d.plan.Declined, label) }
