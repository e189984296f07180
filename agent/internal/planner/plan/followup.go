package plan

import (
	"fmt"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
	"countersign/store"
)

const (
	moreWords       cue = "more, else, other*, another, different"
	additionWords   cue = "also, too, as well, and, plus, same for, same with"
	correctionWords cue = "meant, mean, instead, actually, sorry, oops, wrong, make that, make it"
	waitingWords    cue = "how long, when, yet, done, news, update*, wait*, status, " +
		"now what, what now, next, happen*, review*, approv*, money, soon"
	detailWords cue = "when, date, how much, how many, cost, price, total, who, whos, artist, album, genre, what else, details, which, on it, in it, on that, in that"
	// shortFollowUp is the most words in a message that is taken to lean on the turn before.
	shortFollowUp = 9
	// bare is the most words in a message that is only a number or a date.
	bare = 4
)

// fragment continues the topic with the detail that the message gives, as in "and 2024?". It reports false if the
// message gives none.
func (d *dialog) fragment() bool {
	label, ok := d.continuation()
	if !ok {
		return d.offerFromFragment()
	}
	d.continuing = true
	d.handle(understand.Intent{Label: label, Text: d.text, Confidence: certain})
	return true
}

// continuation is the request that the message carries on, if it carries one on.
func (d *dialog) continuation() (classify.Label, bool) {
	text, topic := d.text, d.before.Topic
	plain := withoutTitles(text)
	years, allTime := resolve.Years(d.withYears(text), d.turn.Now())
	_, hasGenre := resolve.Genre(text, d.genres())
	_, hasRequest := resolve.RequestID(text)
	match := d.find(text)
	names := match.Outcome != resolve.Nothing && !match.Implied && (match.Outcome != resolve.NotTheirs || !match.Guess)
	switch {
	case topic == classify.OtherCustomer && says(plain, "she, he, her, him, his, they, their, permission, allowed, consent"):
		return topic, true
	case topic == "" && !hasRequest && !hasGenre && plain == text && len(words(text)) > bare && !says(text, shopWords+", "+moneyWords) &&
		!d.quotesTotal(text) && !d.namesOwn(text):
		return "", false // a number or a year in a sentence about something else
	case hasRequest, d.awaiting() && !names && says(plain, waitingWords):
		return classify.RefundStatus, true
	case names && says(plain, "update*, news, status, progress"):
		return classify.RefundStatus, true
	case d.extendsRefund():
		return classify.RefundRequest, true
	case topic == classify.Spend && (years != nil || allTime || hasGenre || names && !isQuestion(d.withoutLead(text))):
		return topic, true
	case d.seeksLikeness(text):
		return classify.Recommend, true
	case topic == classify.Recommend && (hasGenre || says(plain, moreWords+", why")):
		return topic, true
	case (topic == classify.RefundStatus || topic == classify.RefundPolicy || topic == classify.FeeWaiver) && names && says(plain, additionWords+", about"):
		return topic, true
	case hasGenre && !says(plain, "my, own, bought, how much, how many") && !topic.Lookup():
		return classify.Recommend, true
	case (years != nil || names) && says(plain, "how much on"), years != nil && says(plain, "how much, total, "+moneyWords):
		return classify.Spend, true
	case names, years != nil, d.before.Fresh && says(plain, detailWords), hasGenre && d.before.Inquiry != "":
		return classify.InvoiceDetail, true
	}
	return "", false
}

// awaiting says whether the thread is about a request that has been made.
func (d *dialog) awaiting() bool {
	topic := d.before.Topic
	return d.before.Raised || topic == classify.RefundStatus || d.before.HandedOff != ""
}

// extendsRefund says whether the message adds a purchase to the refund just raised, or corrects it: "and 393 too".
func (d *dialog) extendsRefund() bool {
	plain := withoutTitles(d.text)
	return d.before.Topic == classify.RefundRequest && d.before.Raised && len(d.plan.Declined) == 0 &&
		says(plain, additionWords+", "+correctionWords) &&
		!isQuestion(d.withoutLead(plain)) && !says(plain, "show, see, list, tell, about, fine, keep") &&
		len(words(plain)) <= shortFollowUp && d.find(d.text).Outcome != resolve.Nothing
}

// offerFromFragment takes a bare amount or plan as a wish, and checks it before any money moves.
func (d *dialog) offerFromFragment() bool {
	plan, hasPlan := resolve.Plan(d.text, d.offer.Plans, d.account.CurrentPlan.ID)
	amount, hasAmount := d.amount(d.text, false)
	switch topic := d.before.Topic; {
	case topic == classify.CreditRequest && hasAmount:
		d.offerCredit(amount)
	case (topic == classify.PlanChange || topic == classify.Account) && hasPlan:
		d.offerPlan(plan, 0)
	default:
		return false
	}
	return true
}

// withoutLead drops the words with which a follow-up starts, to show whether the rest is a question of its own.
func (d *dialog) withoutLead(text string) string {
	rest := strings.Join(words(text), " ")
	for _, lead := range []string{"ok ", "and ", "what about ", "how about "} {
		rest = strings.TrimPrefix(rest, lead)
	}
	return rest
}

// withYears spells out a year that the text gives by way of the last one in the thread, and notes the year for the next.
func (d *dialog) withYears(text string) string {
	switch last := d.before.Year; {
	case last == 0:
	case says(text, "year before, previous year, year prior") && !says(text, "before last"):
		text = fmt.Sprint(strings.ReplaceAll(text, "previous year", ""), " in ", last-1)
	case says(text, "year after, next year, following year"):
		text = fmt.Sprint(text, " in ", last+1)
	case says(text, "that year, same year"):
		text = fmt.Sprint(text, " in ", last)
	}
	if years, _ := resolve.Years(text, d.turn.Now()); years != nil {
		d.next.Year = years[len(years)-1]
	}
	return text
}

// amount finds a sum of money. A bare number is one only in answer to "how much?".
func (d *dialog) amount(text string, askedFor bool) (store.Cents, bool) {
	amount, ok := resolve.Amount(text, d.account.Currency)
	if !ok && askedFor {
		amount, ok = resolve.Amount(text+" credit", d.account.Currency)
	}
	return amount, ok && amount > 0
}

func (d *dialog) genres() (names []string) {
	for _, genre := range d.offer.Genres {
		names = append(names, genre.Name)
	}
	return names
}
