package plan

import (
	"fmt"
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

const (
	eachYearWords cue = "each year, per year, by year, every year, year by year, yearly, which year, what year"
	periodWords   cue = "month, week, yesterday, today, days, jan*, feb*, march, apr*, in may, jun*, jul*, aug*, sep*, oct*, nov*, dec*"
)

func (d *dialog) spend(intent understand.Intent) {
	if d.statistic(intent.Text) {
		return
	}
	years, allTime := d.years(intent.Text)
	match := d.find(intent.Text)
	ofItems := slices.ContainsFunc(match.Picks, func(p resolve.Pick) bool { return p.Lines != nil })
	_, ofGenre := resolve.Genre(intent.Text, d.genres())
	switch {
	case says(intent.Text, eachYearWords):
		years = nil
		for _, invoice := range slices.Backward(d.invoices) {
			years = append(years, invoice.Date.Year())
		}
		years = slices.Compact(years)
	case match.Outcome == resolve.NotTheirs && (!match.Guess || ofGenre || says(intent.Text, periodWords)):
		d.notTheirs(match)
		return
	case len(match.Picks) > 0 && !match.Implied && (ofItems || ofGenre || years == nil && !allTime || says(intent.Text, periodWords)):
		d.spendOn(match.Picks)
		return
	}
	for _, year := range years[:min(len(years), tools.Limit-1)] {
		d.tell(tools.GetSpend, tools.Args{Year: year})
	}
	if years == nil {
		d.tell(tools.GetSpend, tools.Args{})
	}
}

func (d *dialog) spendOn(picks []resolve.Pick) {
	var sums store.Sums
	for _, pick := range picks {
		_, total := d.lines(pick)
		sums.Add(total.Amount, total.Currency)
	}
	d.call(tools.GetInvoices, tools.Args{})
	d.say("%s", word.List(fmt.Sprintf("You spent %s on that:", sums), d.briefs(picks)))
	if d.next.Offered = picks; len(picks) == 1 {
		d.focus(picks[0])
	}
}

func (d *dialog) recommend(intent understand.Intent) {
	genre, named := resolve.Genre(intent.Text, d.genres())
	limit, _ := resolve.Count(intent.Text)
	if again := d.before.Topic == classify.Recommend && says(intent.Text, moreWords) && !named; again {
		// The ranking is fixed, so "more" is a longer list.
		genre, limit = d.before.Genre, max(limit, d.before.Shown+3)
	} else if match := d.find(intent.Text); !named && says(intent.Text, "like, similar") && len(match.Picks) > 0 && !match.Guess {
		lines, _ := d.lines(match.Picks[0])
		genre = lines[0].Genre
	}
	result := d.tell(tools.Recommend, tools.Args{Genre: genre, Limit: limit})
	d.next.Genre, d.next.Shown = genre, strings.Count(result.Text, "\n")
}

func (d *dialog) aboutAccount(intent understand.Intent) {
	a, text := d.account, intent.Text
	plan := "Your account has no subscription plan."
	if current := a.CurrentPlan; current.Currency != "" {
		plan = fmt.Sprintf("You are on the %s plan, at %s a month.", current.Name, current.Currency.Format(current.Monthly))
	} else if current.ID != "" {
		plan = fmt.Sprintf("You are on the %s plan.", current.Name)
	}
	credit := "You have no store credit."
	if len(a.Credit) > 0 {
		credit = fmt.Sprintf("You have %s in store credit.", a.Credit)
	}
	rep := "Your account is looked after by " + word.Rep(a) + "."
	since := "You have been a customer since " + word.Date(a.Since) + "."
	_, namesPlan := resolve.Plan(text, d.offer.Plans, a.CurrentPlan.ID)
	answered := false
	for _, part := range []struct {
		asked  bool
		answer string
	}{
		{says(text, "plan, plans, subscription*, tier*, membership, subscribed") || namesPlan, plan},
		{(says(text, "plans, tiers, options, offer, price*, cost*") || namesPlan) && d.offer.Plans != nil, d.planList()},
		{says(text, "credit*, balance"), credit},
		{says(text, "rep, representative, manager, contact, looks after, assigned"), rep},
		{says(text, "since, how long, join*, sign* up, signed up, open*, creat*") && !a.Since.IsZero(), since},
		{says(text, "dispute*, chargeback*"), "You have " + word.Count(len(a.Disputes), "open dispute") + "."},
		{says(text, "email, e mail") && a.Details.Email != "", "Your email address is " + a.Details.Email + "."},
		{says(text, "my name, who am i, country"), fmt.Sprintf("This is the account of %s, %s.", a.Details.Name, a.Details.Country)},
	} {
		if part.asked {
			d.say("%s", part.answer)
			answered = true
		}
	}
	if !answered {
		d.say("%s %s %s", plan, credit, rep)
	}
}

func (d *dialog) planList() string {
	var plans []string
	for _, plan := range d.offer.Plans {
		plans = append(plans, fmt.Sprintf("%s (%s a month)", plan.Name, plan.Currency.Format(plan.Monthly)))
	}
	return "Our plans are " + word.Join(plans, "and") + "."
}

// status answers from the books, and never raises anything: asking after a request is not a new one.
func (d *dialog) status(intent understand.Intent) {
	result := d.call(tools.GetRequests, tools.Args{})
	requests, err := d.turn.Records.Requests()
	if err != nil {
		d.err = err
		return
	}
	id, byID := resolve.RequestID(intent.Text)
	match := d.find(intent.Text)
	byPurchase := len(match.Picks) > 0 && !match.Implied && !match.Guess
	about := func(invoice store.InvoiceID) bool {
		return slices.ContainsFunc(match.Picks, func(p resolve.Pick) bool { return p.Invoice == invoice })
	}
	narrowed := guard.Requests{
		Actions: slices.DeleteFunc(slices.Clone(requests.Actions), func(a store.Action) bool {
			return byID && string(a.ID) != id || !byID && !about(a.Invoice)
		}),
		Earlier: slices.DeleteFunc(slices.Clone(requests.Earlier), func(r store.PastRefund) bool { return byID || !about(r.Invoice) }),
	}
	switch {
	case byID && len(narrowed.Actions) > 0:
		d.say("%s", guard.Tell(narrowed.Actions[0]))
	case byID:
		d.say("I can't find that request on your account.")
	case byPurchase && len(narrowed.Actions)+len(narrowed.Earlier) > 0:
		d.say("%s", word.Requests(narrowed, d.account))
	case byPurchase && len(match.Picks) == 1:
		d.say("There is no request on invoice %s.", match.Picks[0].Invoice)
		d.offerRefund(match.Picks, "")
	default:
		d.say("%s", result.Text)
	}
}

func (d *dialog) policy(intent understand.Intent) {
	d.say("You can ask for a refund on a whole invoice or on single items, normally within %d days of buying. "+
		"A colleague reviews every request, and the money goes back to your original payment method.", d.offer.RefundWindowDays)
	if match := d.find(intent.Text); len(match.Picks) == 1 && !match.Implied && !match.Guess && !d.asks(classify.RefundRequest) {
		d.say("Invoice %s is from %s.", match.Picks[0].Invoice, word.Date(d.invoice(match.Picks[0].Invoice).Date))
		d.offerRefund(match.Picks, "")
	}
}
