package dialog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/word"
	"countersign/store"
)

// question is what a reply asked, with all that is needed to go on from its answer.
type question struct {
	About    store.About     `json:"about"`
	Task     task            `json:"task"`
	Options  []option        `json:"options,omitempty"`
	Proposal *store.Proposed `json:"proposal,omitempty"`
	// Repeated says that it has been asked twice, and Guessing that its options are guesses at what was meant.
	Repeated bool `json:"repeated,omitempty"`
	Guessing bool `json:"guessing,omitempty"`
	// Wording is how it was asked.
	Wording string `json:"wording,omitempty"`
}

// option is a choice, with what picking it fills in.
type option struct {
	store.Choice
	Row  string       `json:"row,omitempty"`
	Pick resolve.Pick `json:"pick,omitzero"`
	Plan store.PlanID `json:"plan,omitempty"`
}

func (q *question) asks() *store.Asks {
	asks := &store.Asks{About: q.About, Proposal: q.Proposal}
	for _, o := range q.Options {
		asks.Choices = append(asks.Choices, o.Choice)
	}
	return asks
}

func (q *question) offers(id store.InvoiceID) bool {
	return slices.ContainsFunc(q.Options, func(o option) bool { return o.Pick.Invoice == id })
}

// ask ends the reply with a question and its numbered options. A reply has only one question, so that the answer is
// unambiguous: a second request that needs one waits its turn.
func (d *dialog) ask(q question, format string, args ...any) {
	if d.next.Pending != nil {
		same := func(t task) bool { return t.Intent == q.Task.Intent && t.Said == q.Task.Said && t.Picks == nil }
		if q.About != store.AboutIntent || !q.Guessing {
			if !same(d.next.Pending.Task) && !slices.ContainsFunc(d.next.Waiting, same) && len(d.next.Waiting) < 2*read.MostRequests {
				d.next.Waiting = append(d.next.Waiting, q.Task)
			}
		}
		return
	}
	lines := []string{fmt.Sprintf(format, args...)}
	for i := range q.Options {
		if q.Options[i].Key = strconv.Itoa(i + 1); q.About != store.AboutUnits {
			lines = append(lines, q.Options[i].Key+". "+q.Options[i].Text)
		}
	}
	q.Wording = strings.Join(lines, "\n")
	d.next.Pending, d.closing = &q, q.Wording
}

// confirm asks for a yes to exactly what would be raised.
func (d *dialog) confirm(t *task) {
	in := d.intent(t.Intent)
	proposal := &store.Proposed{Kind: in.kind, Amount: t.Amount}
	if len(t.Picks) > 0 {
		pick := t.Picks[0]
		proposal.Invoice, proposal.Lines, proposal.Units = pick.Invoice, pick.Lines, pick.Units
		if d.focus(pick); in.kind == store.Refund || in.kind == store.Cancellation || in.kind == store.FeeWaiver {
			proposal.Amount = d.refundable(pick).Amount
		}
		if in.kind == store.Refund && proposal.Amount == 0 {
			d.nothingLeft(t)
			return
		}
	}
	d.ask(question{About: store.AboutConfirm, Task: *t, Proposal: proposal}, "Shall I %s?", in.proposal(d, t))
}

// offerPerson asks whether to pass a matter on, unless the message asks for a person anyway.
func (d *dialog) offerPerson(said string) {
	asked := slices.ContainsFunc(d.requests, func(r read.Reading) bool { return r.Understood && r.Guesses[0].Name == "handoff" })
	if !asked && d.next.HandedOff == "" && d.next.Pending == nil {
		t := task{Intent: "handoff", Said: said, Text: said, Confidence: 1}
		d.ask(question{About: store.AboutConfirm, Task: t, Proposal: &store.Proposed{Kind: "handoff"}},
			"Shall I pass this to %s?", word.Rep(d.account))
	}
}

func (d *dialog) intentOption(name string) option {
	in := d.intent(name)
	return option{Row: name, Choice: store.Choice{Text: in.offer, Intent: in.reported()}}
}

const (
	// likely is the least probability at which a reading that lost is still taken seriously.
	likely = 0.1
	// inkling is the least at which the best reading is more than a stab in the dark.
	inkling = 0.35
)

// guessed words the likeliest of some guesses as choices, leaving out those that can't be offered.
func (d *dialog) guessed(guesses []read.Guess) (options []option) {
	const most = 4
	for _, guess := range guesses {
		switch in := d.intent(guess.Name); {
		case guess.Role == read.Topic:
			options = append(options, option{Choice: store.Choice{Text: guess.Name, Intent: "answer", Answer: guess.Name}})
		case in.offer != "" && in.Name != "handoff" && d.applies(in):
			options = append(options, d.intentOption(in.Name))
		}
	}
	return options[:min(len(options), most)]
}

// rivals are the readings that came close to the one that is followed.
func (d *dialog) rivals(r read.Reading) []option {
	return d.guessed(slices.DeleteFunc(slices.Clone(r.Guesses[1:]), func(g read.Guess) bool { return g.P < likely || g.Row == r.Topic }))
}

// merged adds to a list the choices that it doesn't have yet.
func merged(options, more []option) []option {
	for _, next := range more {
		if !slices.ContainsFunc(options, func(o option) bool { return o.Row == next.Row && o.Answer == next.Answer }) {
			options = append(options, next)
		}
	}
	return options
}

// clarify offers the likeliest meanings of a request that wasn't understood, and a person.
func (d *dialog) clarify(r read.Reading) {
	t := d.task("", r.Text, r.Words)
	t.Faulty = r.Reason
	options := d.guessed(r.Guesses)
	switch best := d.intent(r.Guesses[0].Name); {
	case options == nil && best != &handoff:
		d.puzzled(t)
	case best.turnsAway():
		d.askMeaning(t, options, "I may not have an answer to that, and I'd rather not guess. Is it about one of these?")
	case r.Guesses[0].P < inkling:
		d.askMeaning(t, options, "Sorry, I didn't follow that. Is it about one of these?")
	default:
		d.askMeaning(t, options, "I want to be sure that I've understood. Which of these would you like?")
	}
}

// offerOthers follows an answer that may have missed the point with the readings that came close.
func (d *dialog) offerOthers(r read.Reading) {
	if options := d.rivals(r); options != nil {
		d.ask(question{About: store.AboutIntent, Task: task{Said: r.Text, Confidence: 1}, Options: append(options, d.intentOption("handoff"))},
			"If that isn't what you meant, is it one of these?")
	}
}

// askMeaning lists some guesses at what a request meant, and a person.
func (d *dialog) askMeaning(t *task, guesses []option, asking string) {
	d.keepThread()
	d.turn.Reading.Missed = t.Said
	d.ask(question{About: store.AboutIntent, Task: *t, Options: append(guesses, d.intentOption("handoff")), Guessing: true}, "%s", asking)
}

// puzzled owns up to a message that can't be followed.
func (d *dialog) puzzled(t *task) {
	d.keepThread()
	if !d.hadCard {
		d.unanswered(t, "Sorry, I didn't follow that. I can help with "+d.abilities()+".")
	}
}

// unanswered notes a request for the owner's list of what was missed, and offers a person.
func (d *dialog) unanswered(t *task, apology string) {
	d.turn.Reading.Missed = t.Said
	d.say("%s", apology)
	d.offerPerson(t.Said)
}

// abilities words what the agent can do in this shop.
func (d *dialog) abilities() string {
	var topics []string
	for _, in := range d.intents {
		if in.topic != "" && d.applies(in) {
			topics = append(topics, in.topic)
		}
	}
	return word.Join(topics, "and")
}
