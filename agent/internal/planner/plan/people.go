package plan

import (
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
	"countersign/store"
)

const subjectWords cue = "about, because, regarding, concerning, re, since, as my, my"

// handoff passes the customer to a person. With nothing to tell that person, it asks once what the matter is.
func (d *dialog) handoff(intent understand.Intent) {
	const terse = 14
	text := d.turn.Message
	vague := d.before.Topic == "" && len(d.plan.Intents) == 1 && intent.Because == "" && len(words(text)) <= terse &&
		!says(text, subjectWords) && !resolve.Urgent(text)
	if vague {
		d.ask(question{About: classify.Handoff, Need: needSubject, Said: text},
			"Of course. What is it about, so that I can tell %s?", word.Rep(d.account))
		return
	}
	d.handOver(text)
}

// subject takes any answer to "what is it about?" but a change of mind: someone who wants a person gets one.
func (d *dialog) subject(q question, reply resolve.Reply) bool {
	switch {
	case d.refuses(classify.Handoff), reply.Polarity == resolve.No && !reply.More && says(d.turn.Message, "mind, forget, worry, thanks, cancel"):
		d.say("All right, I'll leave that. Is there anything else I can do?")
	case q.About == classify.Complaint && reply.Polarity == resolve.No && !reply.More:
		d.say("All right. Tell me if there is anything I can do.")
	case q.About == classify.Complaint && slices.ContainsFunc(d.plan.Intents, func(i understand.Intent) bool {
		return i.Label.Business() && i.Label != classify.Complaint
	}):
		return false // it is something that can be dealt with here
	default:
		d.handOver(q.Said + " … " + d.turn.Message)
	}
	return true
}

func (d *dialog) offerHandoff(format string) {
	if !d.asks(classify.Handoff, classify.AccountMatter) && !d.refuses(classify.Handoff) {
		d.ask(question{About: classify.Handoff, Need: needConsent, Said: d.turn.Message}, format, word.Rep(d.account))
	}
}

// handOver writes the handoff in the customer's own words, once for a turn and once for a repeated demand.
func (d *dialog) handOver(said string) {
	if slices.ContainsFunc(d.turn.Tools.Results, func(r tools.Result) bool { return r.Handoff != nil }) {
		return
	}
	if d.before.HandedOff != "" && len(d.plan.Intents) == 1 && d.asks(classify.Handoff, classify.Complaint) {
		d.next.HandedOff = d.before.HandedOff
		d.say("This conversation is with %s (%s), who will see what you have added.", word.Rep(d.account), d.before.HandedOff)
		return
	}
	args := tools.Args{Summary: said, Urgency: store.UrgencyNormal}
	if resolve.Urgent(said) {
		args.Urgency = store.UrgencyHigh
	}
	if result := d.tell(tools.Escalate, args); result.Handoff != nil {
		d.next.HandedOff = result.Handoff.ID
	}
}

func (d *dialog) accountMatter(understand.Intent) {
	d.say("That is something only a person can do for you.")
	d.handOver(d.turn.Message)
}

func (d *dialog) complaint(understand.Intent) {
	d.say("I'm sorry that you've had a bad experience.")
	switch {
	case len(d.plan.Intents) > 1:
	case d.before.HandedOff != "" || says(d.turn.Message, "complain*, claim, reclamation") && says(d.turn.Message, "about, because, regarding"):
		d.handOver(d.turn.Message)
	default:
		d.ask(question{About: classify.Complaint, Need: needSubject, Said: d.turn.Message},
			"What went wrong? I'll put it right if I can, or pass it to %s.", word.Rep(d.account))
	}
}

func (d *dialog) otherCustomer(understand.Intent) {
	d.say("I can only see and act on your own account, so I can't help with anyone else's.")
}

const abilities = "your invoices and spending, refunds, credits, fees, your plan, or something new to listen to"

func (d *dialog) pleasantry(intent understand.Intent) {
	// A pleasantry doesn't answer a question, nor withdraw it.
	d.next.Offered, d.next.Fresh = d.before.Offered, d.before.Fresh
	first, _, _ := strings.Cut(d.account.Details.Name, " ")
	switch intent.Label {
	case classify.Greeting:
		d.say("Hello, %s. I can help with %s. What do you need?", first, abilities)
	case classify.Thanks:
		d.say("You're welcome. Is there anything else I can do?")
	case classify.Goodbye:
		d.say("Goodbye, %s, and thanks for getting in touch.", first)
	case classify.Help:
		d.say("I'm the shop's automated assistant. I can help with %s, and I can pass you to a person.", abilities)
	default:
		d.say("I'm only the shop's automated assistant, so I'm not much for chat, but I can help with %s.", abilities)
	}
}

func (d *dialog) outOfScope(intent understand.Intent) {
	// A title by itself is outside any vocabulary.
	if match := d.find(intent.Text); len(match.Picks) > 0 && match.Picks[0].Lines != nil && !match.Guess && !match.Implied {
		d.show(match.Picks)
		return
	}
	d.say("Sorry, I can't help with that. I can help with %s.", abilities)
}

func (d *dialog) declined() {
	d.say("Understood, I won't ask for that.")
	requests, err := d.turn.Records.Requests()
	if err != nil {
		d.err = err
		return
	}
	for _, a := range requests.Actions {
		if a.Status == store.Held && a.Invoice == d.before.Focus.Invoice && a.Invoice != "" && d.refuses(classify.RefundRequest) {
			d.say("Your earlier request (%s) is with a colleague already, and I can't withdraw it myself.", a.ID)
			d.offerHandoff("Shall I pass it to %s?")
			return
		}
	}
	d.say("What can I do for you instead?")
}

func (d *dialog) puzzled() {
	if reply := resolve.Answer(d.turn.Message); reply.Polarity != resolve.Neither && !reply.More {
		d.say("All right. Tell me if there is anything else I can do.")
		return
	}
	d.next.Offered = d.before.Offered
	d.say("Sorry, I didn't follow that. Could you put it another way? I can help with %s.", abilities)
}
