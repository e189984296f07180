package plan

import (
	"regexp"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
	"countersign/guard"
)

func (d *dialog) abilities() string {
	if d.offer.Plans == nil {
		return "your orders and spending, refunds, or something new to listen to"
	}
	return "your orders and spending, refunds, your plan, or something new to listen to"
}

// holdThread keeps what the conversation was about through a turn that adds nothing to it.
func (d *dialog) holdThread() {
	next := d.before
	next.Question = nil
	d.next = next
}

func (d *dialog) pleasantry(intent understand.Intent) {
	d.holdThread()
	first, _, _ := strings.Cut(d.account.Details.Name, " ")
	switch intent.Label {
	case classify.Greeting:
		d.say("Hello, %s. I can help with %s. What do you need?", first, d.abilities())
	case classify.Thanks:
		d.say("You're welcome. Is there anything else I can do?")
	case classify.Goodbye:
		d.say("Goodbye, %s, and thanks for getting in touch.", first)
	case classify.Help:
		d.say("I'm the shop's automated assistant. I can help with %s, or pass you to a person. What do you need?", d.abilities())
	default:
		d.say("I'm only the shop's automated assistant, so I'm not much for chat, but I'm glad to help with %s.", d.abilities())
	}
}

func (d *dialog) outOfScope(intent understand.Intent) {
	if ours, ok := d.shopReading(intent); ok && !commandsDevice(intent.Text) {
		d.handle(understand.Intent{Label: ours, Text: intent.Text, Confidence: classify.Sure})
		return
	}
	if !intent.Unfamiliar && says(intent.Text, "money") && says(intent.Text, "me, my") && says(intent.Text, "you, want, need, give") {
		d.askWhich([]classify.Label{classify.RefundRequest, classify.CreditRequest}, false)
		return
	}
	d.decline()
}

func (d *dialog) decline() {
	d.holdThread()
	d.say("Sorry, I can't help with that. I can help with %s.", d.abilities())
}

func (d *dialog) puzzled() {
	d.holdThread()
	switch reply := resolve.Answer(d.text); {
	case reply.Polarity != resolve.Neither && !reply.More:
		d.say("All right. Tell me if there is anything else I can do.")
	case d.plan.Foreign:
		d.say("Sorry, I didn't follow that. Could you put it in plain English? I can help with %s.", d.abilities())
	default:
		d.say("Sorry, I didn't follow that. Could you put it another way? I can help with %s.", d.abilities())
	}
}

// cardMask is what stands where the guard has taken a card number out.
var cardMask = guard.Redact("4111 1111 1111 1111")

// cardDetails are an expiry date and a security code, which would read as a purchase's date and number.
var cardDetails = regexp.MustCompile(`(?i)\b\d\d?/\d{2,4}\b|\b(?:cvv|cvc|security code)\W*\d{3,4}\b`)

// withoutCards drops the masks, which would read as talk of removing a card.
func withoutCards(message string) (rest string, hadCard bool) {
	rest = strings.ReplaceAll(message, cardMask, "")
	if rest == message {
		return message, false
	}
	return cardDetails.ReplaceAllString(rest, ""), true
}

// onlyCard says whether a message with a card number in it asks for nothing else.
func (d *dialog) onlyCard() bool {
	wanted := keep(d.plan.Intents, func(i understand.Intent) bool {
		return i.Label.Business() && (i.Label != classify.AccountMatter || says(i.Text, "new, change, update, add, replace, use, switch"))
	})
	return wanted == nil
}
