package dialog

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"countersign/agent/internal/planner"
	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/text"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

// dialog is one turn in progress. Its first error sticks, and later steps do nothing.
type dialog struct {
	ctx     context.Context //nolint:containedctx // it lives for one call of Plan
	turn    *planner.Turn
	intents []*intent
	err     error

	account guard.Account
	orders  []guard.Invoice
	offer   guard.Offer
	shop    word.Shop
	records *resolve.Records

	// message is without any card number, and words are also without the postal address.
	message, address string
	words            text.Words
	hadCard          bool
	requests         []read.Reading

	before, next memory
	// interrupted is the request whose question the customer left, to look something up.
	interrupted *task
	// closing is the wording of the one question that ends the reply.
	closing string
}

func begin(ctx context.Context, turn *planner.Turn) (d *dialog, err error) {
	d = &dialog{ctx: ctx, turn: turn, intents: intents(), before: recall(turn.Recall())}
	d.next = memory{Topic: d.before.Topic, Focus: d.before.Focus, Year: d.before.Year}
	if d.account, err = turn.Records.Account(); err != nil {
		return nil, err
	}
	if d.orders, err = turn.Records.Invoices(); err != nil {
		return nil, err
	}
	if d.offer, d.shop, err = turn.Tools.Shop(); err != nil {
		return nil, err
	}
	d.records = resolve.New(d.orders, turn.Now())
	d.message, d.hadCard = withoutCards(turn.Message)
	rest := d.message
	if from, to := resolve.Address(rest); to > 0 && d.ships() {
		// Its numbers and commas would read as orders and clauses. What replaces it is as long, so that offsets hold.
		d.address, rest = rest[from:to], rest[:from]+fmt.Sprintf("%-*.*s", to-from, to-from, "address")+rest[to:]
	}
	d.words = d.split(rest)
	return d, nil
}

func (d *dialog) split(message string) text.Words {
	ws := text.Split(message)
	d.records.Mark(ws)
	return ws.English()
}

var (
	// cardMask is what stands where the guard has taken a card number out.
	cardMask = guard.Redact("4111 1111 1111 1111")
	// cardDetails are an expiry date and a security code, which would read as a purchase's date and number.
	cardDetails = regexp.MustCompile(`(?i)\b\d\d?/\d{2,4}\b|\b(?:cvv|cvc|security code)\W*\d{3,4}\b`)
)

// withoutCards drops the masks, which would read as talk of removing a card.
func withoutCards(message string) (rest string, hadCard bool) {
	if !strings.Contains(message, cardMask) {
		return message, false
	}
	return cardDetails.ReplaceAllString(strings.ReplaceAll(message, cardMask, ""), ""), true
}

// follow does what one request asks, or asks what was meant.
func (d *dialog) follow(r read.Reading) {
	best := r.Guesses[0]
	switch {
	case !r.Understood, !r.Sure && d.intent(best.Name).turnsAway() && d.rivals(r) != nil:
		d.clarify(r)
	case r.TopicOnly:
		d.quote(r.Topic.Name)
	default:
		if r.Topic != nil {
			d.quote(r.Topic.Name)
		}
		t := d.task(best.Name, r.Text, r.Words)
		t.Confidence, t.Faulty = best.P, r.Reason
		t.Unsure = !r.Sure || r.Hedged || best.Writes && !d.plainlyAsks(r.Words, d.intent(best.Name))
		t.Others = d.rivals(r)
		d.start(t)
	}
	if r.Understood && !r.Sure && len(d.requests) == 1 && d.next.Pending == nil {
		d.offerOthers(r)
	}
}

// plainlyAsks says whether the words ask for a change in its own verbs, and don't also speak of the other remedy.
func (d *dialog) plainlyAsks(ws text.Words, in *intent) bool {
	asked := func(verbs string) bool {
		for i := range ws {
			if ws.Is(i, verbs) && !ws.Refused(i) {
				return true
			}
		}
		return false
	}
	eitherRemedy := (in.kind == store.Refund || in.kind == store.Replacement) && d.ships() && asked("REFUND MONEY") && asked("REPLACE")
	return asked(in.verbs) && !eitherRemedy
}

// finish takes up a request that was left waiting, and ends the reply with its question.
func (d *dialog) finish() {
	if d.hadCard {
		d.say("For your safety I removed the card number from your message. Please don't send it here: refunds always go " +
			"back to your original payment method.")
	}
	if t := d.interrupted; t != nil {
		if d.next.Fresh && d.before.Pending.About == store.AboutOrder && d.before.Pending.offers(d.next.Focus.Invoice) {
			t.Picks, t.Either, t.Guess = []resolve.Pick{d.next.Focus}, false, true
		}
		d.advance(t)
	}
	for _, t := range d.before.Waiting {
		d.advance(&t)
	}
	d.say("%s", d.closing)
	if q := d.next.Pending; q != nil {
		d.turn.Reading.Asks = q.asks()
	}
	d.turn.Trace.Plan = strings.TrimSpace(d.turn.Trace.Plan)
}

func (d *dialog) trace(format string, args ...any) {
	d.turn.Trace.Plan += fmt.Sprintf(format+"\n", args...)
}

// note adds to what the turn reports that the message was read as.
func (d *dialog) note(name store.Intent) {
	if !slices.Contains(d.turn.Reading.Intents, name) {
		d.turn.Reading.Intents = append(d.turn.Reading.Intents, name)
	}
}

func (d *dialog) say(format string, args ...any) {
	if d.err == nil {
		d.turn.Say(fmt.Sprintf(format, args...))
	}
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
	return result
}

// furtherUnits tell a second broken mug from a second request for the first.
const furtherUnits = "a_second a_third REFUND_another another_one_has another_BROKEN another_of one_more two_more one_too that_too as_well " +
	"REFUND_the_other"

// raise puts a task to the gate. If that is refused, or can't be put at all, a person is offered.
func (d *dialog) raise(t *task, name tools.Name, args tools.Args) tools.Result {
	d.turn.Tools.Confidence = &t.Confidence
	d.turn.Tools.Another = text.Split(t.Said).Has(furtherUnits)
	result := d.tell(name, args)
	switch raised := result.Raised; {
	case raised == nil && result.Text == "":
		d.say("Sorry, I can't put that through from here.")
		d.offerPerson(t.Said)
	case raised == nil:
	case raised.Action.Status == store.Blocked && !raised.Action.Parked && (raised.Standing == nil || d.turn.Tools.Another):
		d.offerPerson(t.Said)
	default:
		d.next.Raised = true
	}
	return result
}

// quote gives the owner's paragraph for a topic.
func (d *dialog) quote(heading string) {
	d.note("answer")
	if d.tell(tools.SearchAnswers, tools.Args{Query: heading}).Found > 0 && d.turn.Reading.Answer == "" {
		d.turn.Reading.Answer = heading
	}
}

// keepThread keeps what the conversation was about through a turn that adds nothing to it.
func (d *dialog) keepThread() {
	if len(d.requests) <= 1 {
		d.next = d.before
		d.next.Pending, d.next.Waiting = nil, nil
	}
}
