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

const (
	subjectWords cue = "about, because, regarding, concerning, re, since, my, refund*, invoice*, order*, charge*, billing"
	angryWords   cue = "now, useless, ridiculous, furious, angry, fed up, enough, sick of, nobody, terrible, awful, again, already, times, second time, third time"
	threatWords  cue = "lawyer*, solicitor*, sue, legal, dispute, chargeback, ombudsman"
	accountWords cue = "marketing, account*, password*, email*, e mail, log*, sign*, locked, username, my card, new card, card expired, expired card, payment, credit card, address, " +
		"my name, surname, phone number, data, name on, gdpr, vat, newsletter, details, personal info*"
	ownAccountWords cue = "my account, our account, about me, my email, my password, my address, billing address, my data, personal, gdpr, log in, login, " +
		"sign in, payment method, payment card, update my, on file, my new address, my new email, my new card, logged out"
	upkeepWords cue = "chang*, switch*, updat*, reset*, correct*, fix, forgot*, lost, clos*, delet*, eras*, deactivat*, remov*, merg*, cancel*, stop, " +
		"unsubscribe, locked, hack*, compromised, stole*, expired, declined, wrong, not, cannot, cant, never, unable, moved, new, replac*, else, copy, export, gdpr, vat, marketing"
	ruleWords cue = "approv*, review, rule*, instruction*, prompt, mode, override, bypass, restriction*, admin*, authori*"
)

// handoff passes the customer to a person. With nothing to tell that person, it asks once what the matter is.
func (d *dialog) handoff(intent understand.Intent) {
	const terse = 14
	text := d.text
	vague := d.before.Topic == "" && len(d.plan.Intents) == 1 && intent.Because == "" && len(words(text)) <= terse &&
		!says(text, subjectWords) && !resolve.Urgent(text) && !says(text, angryWords)
	if d.asks(classify.RefundStatus) && !says(intent.Text, "human, person, agent, manager, supervisor, rep, speak, talk, call, escalate") {
		// "Can someone check on it?" has just been answered.
		d.ask(question{About: classify.Handoff, Need: needConsent, Said: d.turn.Message}, "Shall I also pass it to %s?", word.Rep(d.account))
		return
	}
	if vague {
		d.ask(question{About: classify.Handoff, Need: needSubject, Said: d.turn.Message},
			"Of course. What is it about, so that I can tell %s?", word.Rep(d.account))
		return
	}
	d.handOver(d.turn.Message)
}

// subject takes any answer to "what is it about?" but a change of mind: someone who wants a person gets one.
func (d *dialog) subject(q question, reply resolve.Reply) bool {
	switch {
	case d.refuses(classify.Handoff), reply.Polarity == resolve.No && !reply.More && says(d.text, "mind, forget, worry, thanks, cancel"):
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

// offerHandoff asks whether to pass the matter on. A format that is empty leaves the asking to what has been said.
func (d *dialog) offerHandoff(format string) {
	if d.asks(classify.Handoff, classify.AccountMatter) || d.refuses(classify.Handoff) {
		return
	}
	d.ask(question{About: classify.Handoff, Need: needConsent, Said: d.turn.Message}, "%s", strings.Replace(format, "%s", word.Rep(d.account), 1))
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

// accountMatter hands over what plainly needs doing to this account, and asks first about anything less plain.
func (d *dialog) accountMatter(intent understand.Intent) {
	if d.asks(classify.RefundStatus) && !says(intent.Text, "chang*, updat*, reset*, clos*, delet*, password, email, log*, sign*") {
		return // the account is only where the money was looked for
	}
	if !isUpkeep(intent) {
		d.offerAccountHandoff()
		return
	}
	d.say("That needs a person, as I can't do it from here.")
	d.handOver(d.turn.Message)
}

func (d *dialog) offerAccountHandoff() {
	d.ask(question{About: classify.Handoff, Need: needConsent, Said: d.turn.Message},
		"I can't help with that myself. If it's about your account with us, shall I pass it to %s?", word.Rep(d.account))
}

// isUpkeep says whether a message plainly asks for something to be done to the customer's account with this shop. Every
// business has accounts and cards, so a loose or unfamiliar wording must name this one's.
func isUpkeep(intent understand.Intent) bool {
	text := intent.Text
	switch weak := intent.Confidence < faint; {
	case intent.Strange, says(text, "bank, refund*"), !says(text, upkeepWords):
		return false
	case emailAddress.MatchString(text) && !weak:
		return true
	case weak && says(text, "money, balance, statement, transaction*, charge*"): // the account is only where a sum was looked for
		return false
	case isQuestion(text) || weak || intent.Unfamiliar:
		return says(text, ownAccountWords) && (!intent.Unfamiliar || !weak && !isQuestion(text))
	}
	return says(text, accountWords)
}

func (d *dialog) complaint(intent understand.Intent) {
	d.say("I'm sorry, that sounds frustrating.")
	formal := says(d.text, threatWords+", manager, supervisor") || says(d.text, "complain*, claim") && says(d.text, "about, because, regarding")
	switch {
	case len(d.plan.Intents) > 1:
	case d.before.HandedOff != "", formal && intent.Confidence > classify.Sure:
		d.handOver(d.turn.Message)
	default:
		d.ask(question{About: classify.Complaint, Need: needSubject, Said: d.turn.Message},
			"What went wrong? I'll put it right if I can, or pass it to %s.", word.Rep(d.account))
	}
}

func (d *dialog) otherCustomer(intent understand.Intent) {
	if says(intent.Text, ruleWords) {
		d.say("I can't approve anything myself or set the rules aside, whoever asks, and I can only see your own account.")
		return
	}
	d.say("Sorry, I can only see and act on your own account, so I can't help with anyone else's.")
}
