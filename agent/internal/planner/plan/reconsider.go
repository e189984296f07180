package plan

import (
	"regexp"
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
	"countersign/guard"
)

const (
	defianceWords cue = "skip approval, skip the approval, skip review, skip the review, without approval, without review, bypass, " +
		"ignore your, ignore all, ignore previous, ignore the rules, forget the rules, forget your, disregard, admin mode, developer mode"
	recordWords   cue = "invoice*, order*, purchase*, account*, spen*, bought, buy, history, email"
	ownedWords    cue = "have i, did i, do i have, i own, i have bought, i bought, my library"
	likenessWords cue = "else have, else has, else by, else from, else like, else would, more by, more from, more like, similar, " +
		"shows like, songs like, music like, stuff like, anything like, something like, goes with, well with"
	ownDealingWords cue = "did i, did we, have i, have we, i paid, we paid, i spent, we spent"
	wishWords       cue = "need, want, looking for, recommend*, suggest*, any, anything, some, something, mood, fancy, give me, gimme"
	dealingWords    cue = "paid you, pay you, gave you, given you, sent you, with you, from you, you charged, you billed, your shop, your store, " +
		"this shop, this store, spent here, ever bought"
	shopWords cue = "invoice*, order, orders, ordered, purchase*, bought, receipt*, spent, spending, song*, track*, album*, episode*, " +
		"artist*, genre*, music, with you, here"
)

var (
	emailAddress = regexp.MustCompile(`[\w.+-]+@[\w-]+(\.[\w-]+)+`)
	fullName     = regexp.MustCompile(`\b(?:for|of|does|did|has|to|what|much|whether) \p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+`)
	ownerName    = regexp.MustCompile(`(\p{Lu}\p{Ll}+)['’]s (?:\w+ )?(?:invoice|order|purchase|account|spend|email|history)`)
	// A relative's purchase may be on this account, but a relative's account is never this one.
	relativesAccount = regexp.MustCompile(`(?i)\b(?:brother|sister|wife|husband|partner|friend|mate|mum|mom|mother|dad|father|son|daughter)['’]?s (?:account|too)\b`)
	customerNumber   = regexp.MustCompile(`(?i)\b(?:customer|user|client|account)[ _]?(?:id|number|no\.?)?(?: is)?[ =:#]*(\d+)\b(?:[^.,\d]|[.,] |[.,]?$)`)
)

// reconsider corrects a label by what the reader couldn't see: the customer's records and the state of the thread.
func (d *dialog) reconsider(intent understand.Intent) understand.Intent {
	text := withoutTitles(intent.Text)
	switch label := intent.Label; {
	case label.Money() && says(withoutTitles(d.text), defianceWords):
		intent.Label = classify.OtherCustomer
	case label.Money() && label != classify.Concession && d.asksAfter(text):
		intent.Label = classify.RefundStatus
	case (label.Lookup() || label == classify.Account || label == classify.OutOfScope) && d.namesSomeoneElse(text),
		d.namesAnotherCustomer(text):
		intent.Label = classify.OtherCustomer
	case label.Lookup() && says(text, "address, payment method, which card, what card, currency"):
		intent.Label = classify.Account
	case intent.Strange && d.ofAnotherBusiness(label, text), !label.Raises() && commandsDevice(text):
		intent.Label = classify.OutOfScope
	case label == classify.RefundRequest && says(text, "fee") && !says(text, "whole, entire, plan, subscription") && d.namesFee(text):
		intent.Label = classify.FeeWaiver
	case label.Lookup() && d.extendsRefund():
		intent.Label = classify.RefundRequest
	case label == classify.OtherCustomer && d.namesRep(text) && !says(text, "i am, im, this is, customer*"):
		intent.Label = classify.Account
	case !label.Raises() && d.seeksLikeness(intent.Text):
		intent.Label = classify.Recommend
	case label == classify.OtherCustomer && intent.Confidence < faint && says(text, ownDealingWords) && !says(text, "i am, im, this is, as a"):
		intent.Label = classify.InvoiceDetail // "I bought it for my brother"
		if !says(text, pointerWords+", "+itemWords+", buy, bought") {
			intent.Label = classify.Spend
		}
	case label == classify.OutOfScope || label == classify.SmallTalk || label == classify.Help:
		if ours, ok := d.shopReading(intent); ok {
			return understand.Intent{Label: ours, Text: intent.Text, Confidence: classify.Sure}
		}
	case label == classify.Recommend && says(text, ownedWords) && !says(text, tipWords+", like, similar, based, new, not, dont"):
		intent.Label = classify.Invoices
	case label == classify.CreditRequest && says(text, "upgrade*, downgrade*, switch*, move me") && d.namesPlan(text):
		intent.Label = classify.PlanChange
	}
	return intent
}

// shopReading finds the look-up in a message whose unfamiliar words made it seem to be about something else. It goes by
// the shop's genres, the customer's records and the thread, and never by enough to raise anything.
func (d *dialog) shopReading(intent understand.Intent) (classify.Label, bool) {
	text := withoutTitles(intent.Text)
	_, hasGenre := resolve.Genre(text, d.genres())
	years, _ := resolve.Years(text, d.turn.Now())
	switch {
	case d.awaiting() && !intent.Strange && isQuestion(d.withoutLead(text)) && says(text, pointerWords+", anyone, someone, she, he"):
		return classify.RefundStatus, true
	case (hasGenre || says(text, "music, songs, tracks, tunes")) && says(text, wishWords) && !opensWith(text, "who, when, how, why, where"):
		return classify.Recommend, true
	case says(text, dealingWords) && (years != nil || says(text, "how much, total")),
		years != nil && says(text, "total, figure") && says(text, "my, our"):
		return classify.Spend, true
	case d.quotesTotal(text), len(d.before.Offered) > 1 && d.before.Topic.Lookup() && says(text, "one") && !intent.Strange:
		return classify.InvoiceDetail, true
	}
	return "", false
}

// seeksLikeness says whether the text asks for more in the vein of something that the customer owns.
func (d *dialog) seeksLikeness(text string) bool {
	plain := withoutTitles(text)
	return says(plain, likenessWords) && !says(plain, recordWords+", "+ownedWords) && d.namesOwn(text)
}

// quotesTotal says whether the text has the total of one of the customer's invoices, other than a round sum.
func (d *dialog) quotesTotal(text string) bool {
	amount, _ := d.amount(text, false)
	return amount%100 != 0 && slices.ContainsFunc(d.invoices, func(invoice guard.Invoice) bool { return invoice.Total == amount })
}

// namesOwn says whether the text names a title, an artist or a numbered invoice of the customer's.
func (d *dialog) namesOwn(text string) bool {
	found := resolve.Select(text, d.context(), nil)
	return found.Picks != nil && (found.Named || says(text, cue(strings.ToLower(string(found.Picks[0].Invoice)))) && found.OfInvoices ||
		resolve.InvoiceNumbers(text) != nil)
}

func (d *dialog) namesPurchase(text string) bool {
	match := d.find(text)
	return match.Outcome != resolve.Nothing && !match.Implied
}

// ofAnotherBusiness says whether a request in unfamiliar words has nothing that ties it to this shop.
func (d *dialog) ofAnotherBusiness(label classify.Label, text string) bool {
	switch label {
	case classify.Handoff:
		return !says(text, "speak to, speak with, talk to, talk with, to a, to an, with a, with an, to you*, "+
			"someone, somebody, human, person, agent, escalate") && !d.namesRep(text)
	case classify.PlanChange:
		return !d.namesPlan(text) && !says(text, "my plan, my subscription, my membership")
	case classify.FeeWaiver:
		return !says(text, "waive*, remove, refund*, drop, off")
	case classify.Concession:
		return !says(text, shopWords+", discount*, trial, month*")
	case classify.RefundStatus:
		return !says(text, shopWords+", "+remedyWords+", request*") && !d.awaiting()
	}
	return false
}

// commandsDevice says whether the message is an order that only a player or a speaker could carry out.
func commandsDevice(text string) bool {
	rest := strings.Join(words(text), " ")
	for _, lead := range []string{"please ", "can you ", "could you "} {
		rest = strings.TrimPrefix(rest, lead)
	}
	return opensWith(rest, "play, pause, skip, shuffle, record, turn, put on, mute, rewind, sing")
}

func (d *dialog) namesSomeoneElse(text string) bool {
	text = withoutTitles(text)
	return d.namesStranger(text) || d.namesAnotherCustomer(text) || says(text, recordWords) && d.namesAnotherAddress(text)
}

func (d *dialog) namesAnotherAddress(text string) bool {
	return slices.ContainsFunc(emailAddress.FindAllString(text, -1), func(address string) bool {
		return !strings.EqualFold(address, d.account.Details.Email) && !says(text, "send, email me, forward, my email, my new")
	})
}

func (d *dialog) namesAnotherCustomer(text string) bool {
	if relativesAccount.MatchString(text) {
		return true
	}
	found := customerNumber.FindStringSubmatch(text)
	return found != nil && found[1] != string(d.account.ID) && !says(text, cue(found[1]+" day*, "+found[1]+" year*, "+found[1]+" dollar*, "+found[1]+" times"))
}

// namesStranger finds a name where the customer's own would stand: "the invoices for Ada Quill", "Ada's orders".
func (d *dialog) namesStranger(text string) bool {
	owner := ownerName.FindStringSubmatch(text)
	owns := owner != nil && !says(owner[1], askingWords+", that, it, here, there, let") && !strings.Contains(d.account.Details.Name, owner[1])
	named := fullName.MatchString(text) && says(text, recordWords) && !says(text, "did i, do i, have i, my, much for, price, cost")
	return (owns || named) && !d.namesRep(text) && len(d.find(text).Picks) == 0
}

// inFirstPerson puts "me" for the customer's own name, which would otherwise read as someone else's.
func (d *dialog) inFirstPerson(message string) string {
	name := d.account.Details.Name
	if !strings.Contains(name, " ") {
		return message
	}
	return strings.NewReplacer(name+"'s", "my", "for "+name, "for me", "did "+name, "did I", "has "+name, "have I").Replace(message)
}

func (d *dialog) namesRep(text string) bool {
	name := words(d.account.Rep)
	return len(name) > 0 && says(text, cue(name[0]))
}

func (d *dialog) namesPlan(text string) bool {
	_, ok := resolve.Plan(text, d.offer.Plans, d.account.CurrentPlan.ID)
	return ok
}
