package plan

import (
	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/understand"
	"countersign/store"
)

const (
	moreWords     cue = "more, else, other*, another, different"
	additionWords cue = "also, too, as well, and, plus, same for, meant, mean, instead, actually, sorry"
)

// fragment continues the topic with the detail that the message gives, as in "and 2024?". It reports false if the
// message gives none.
func (d *dialog) fragment() bool {
	text, topic := d.turn.Message, d.before.Topic
	intent := understand.Intent{Label: topic, Text: text, Confidence: certain}
	years, allTime := d.years(text)
	_, hasGenre := resolve.Genre(text, d.genres())
	_, hasRequest := resolve.RequestID(text)
	plan, hasPlan := resolve.Plan(text, d.offer.Plans, d.account.CurrentPlan.ID)
	amount, hasAmount := d.amount(text, false)
	match := d.find(text)
	names := match.Outcome != resolve.Nothing && (match.Outcome != resolve.NotTheirs || !match.Guess)
	switch {
	case hasRequest:
		intent.Label = classify.RefundStatus
	case topic == classify.Spend && (years != nil || allTime || hasGenre):
	case topic == classify.Recommend && (hasGenre || says(text, moreWords)):
	case topic == classify.CreditRequest && hasAmount:
		d.ask(question{About: topic, Need: needConsent, Amount: amount}, "Shall I ask for a credit of %s?",
			store.Money{Amount: amount, Currency: d.account.Currency})
		return true
	case (topic == classify.PlanChange || topic == classify.Account) && hasPlan:
		d.offerPlan(plan, 0)
		return true
	case topic == classify.RefundRequest && names && !match.Implied && says(text, additionWords):
		// A fragment never raises money by itself.
		match.Guess = true
		d.refundMatch(intent, match)
		return true
	case topic == classify.RefundStatus && names && !match.Implied:
	case names || years != nil:
		intent.Label = classify.InvoiceDetail
	default:
		return false
	}
	d.handle(intent)
	return true
}

const (
	earlierWords cue = "year before, previous year, year prior, one before"
	laterWords   cue = "year after, next year, following year, one after"
)

// years are the years that the text names, also by way of the last one that the thread spoke of.
func (d *dialog) years(text string) (years []int, allTime bool) {
	switch last := d.before.Year; {
	case last != 0 && says(text, earlierWords) && !says(text, "before last"):
		years = []int{last - 1}
	case last != 0 && says(text, laterWords):
		years = []int{last + 1}
	case last != 0 && says(text, "that year, same year"):
		years = []int{last}
	default:
		years, allTime = resolve.Years(text, d.turn.Now())
	}
	if years != nil {
		d.next.Year = years[len(years)-1]
	}
	return years, allTime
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
